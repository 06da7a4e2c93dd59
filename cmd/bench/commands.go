package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"pytest-report-lsp/cmd/bench/workload"
	"pytest-report-lsp/server/fakeeditor"
)

// command is a use of the command line, with a check of what it prints or exports.
type command struct {
	line  string
	check func(w *workspace, output []byte) error
}

var (
	statusText     = command{"status", namesAFailure}
	statusJSON     = command{"status --format json", hasTheSummary}
	flaky          = command{"flaky", namesAFailure}
	tree           = command{"tree", namesAFailure}
	exportHTML     = command{"export -o report.html", namesAFailure}
	exportMarkdown = command{"export -o report.md", namesAFailure}
	doctor         = command{"doctor", namesTheReport}
)

// brokenTest names the last test that always fails.
func (w *workspace) brokenTest() (name string) {
	for _, file := range w.projects[len(w.projects)-1].Files {
		for _, test := range file.Cases {
			if test.FailureRate == 1 {
				name, _, _ = strings.Cut(test.Name, "[")
			}
		}
	}
	return name
}

func namesAFailure(w *workspace, output []byte) error {
	name := w.brokenTest()
	if name == "" {
		return errNoBrokenTest
	}
	// Markdown may escape the underscores.
	if !bytes.Contains(output, []byte(name)) && !bytes.Contains(output, []byte(strings.ReplaceAll(name, "_", `\_`))) {
		return fmt.Errorf("the output does not name %s", name)
	}
	return nil
}

func namesTheReport(w *workspace, output []byte) error {
	if name := filepath.Base(w.projects[0].ReportPath()); !bytes.Contains(output, []byte(name)) {
		return fmt.Errorf("the output does not name %s", name)
	}
	return nil
}

func hasTheSummary(w *workspace, output []byte) error {
	var status struct{ Summary fakeeditor.Summary }
	if err := json.Unmarshal(output, &status); err != nil {
		return err
	}
	if want := w.summary(); status.Summary != want {
		return fmt.Errorf("the summary is %+v, want %+v", status.Summary, want)
	}
	return nil
}

func (b *bench) explain(w *workspace) error {
	took, err := sample(b.runs, func() (time.Duration, error) {
		return b.timeCommand(w, command{"explain " + w.brokenTest(), namesAFailure})
	})
	if err == nil {
		w.printTime("`explain`", took, baseline{})
	}
	return err
}

// commands times each command from start to exit, with no store.
func (b *bench) commands(w *workspace, commands ...command) (err error) {
	var base baseline
	if w.projects[0].Shape.Format == workload.Plugin {
		if base, err = b.baseline(w); err != nil {
			return err
		}
	}
	for _, c := range commands {
		took, err := sample(b.runs, func() (time.Duration, error) { return b.timeCommand(w, c) })
		if err != nil {
			return fmt.Errorf("%s: %w", c.line, err)
		}
		w.printTime("`"+c.line+"`", took, base)
	}
	return nil
}

func (b *bench) timeCommand(w *workspace, c command) (time.Duration, error) {
	home, err := b.newHome()
	if err != nil {
		return 0, err
	}
	return b.timeCommandIn(home, w, c)
}

func (b *bench) timeCommandIn(home []string, w *workspace, c command) (time.Duration, error) {
	return b.watchCommand(home, w, c, func(int) {})
}

// watchCommand calls watch while the command runs.
func (b *bench) watchCommand(home []string, w *workspace, c command, watch func(pid int)) (time.Duration, error) {
	ctx, cancel := b.deadline()
	defer cancel()
	process := exec.CommandContext(ctx, b.binary, append(strings.Fields(c.line), w.dir)...)
	process.Dir, process.Stderr = b.scratch, os.Stderr
	process.Env = append(process.Environ(), home...)
	var printed bytes.Buffer
	process.Stdout = &printed
	began := time.Now()
	if err := process.Start(); err != nil {
		return 0, err
	}
	watch(process.Process.Pid)
	err := process.Wait()
	took, output := time.Since(began), printed.Bytes()
	if _, file, exports := strings.Cut(c.line, " -o "); exports && err == nil {
		path := filepath.Join(b.scratch, file)
		defer os.Remove(path)
		output, err = os.ReadFile(path)
	}
	if err != nil {
		return 0, err
	}
	return took, c.check(w, output)
}
