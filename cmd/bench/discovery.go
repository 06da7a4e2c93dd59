package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pytest-report-lsp/server/fakeeditor"
)

// lastFolder is the last of the folders of 200,000 files.
const lastFolder = "src/package_199/module_19"

// writeFiles writes that many small files, 50 to a folder.
func writeFiles(count int) func(dir string) error {
	return func(dir string) error {
		for i := range count / 50 {
			folder := filepath.Join(dir, fmt.Sprintf("src/package_%03d/module_%02d", i/20, i%20))
			if err := os.MkdirAll(folder, 0o755); err != nil {
				return err
			}
			for file := range 50 {
				path := filepath.Join(folder, fmt.Sprintf("file_%d.py", file))
				if err := os.WriteFile(path, fmt.Appendf(nil, "number = %d\n", 50*i+file), 0o644); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// discovery times a report at a conventional path, and one that only the walk finds.
func (b *bench) discovery(w *workspace) error {
	var first []time.Duration
	all, err := sample(b.runs, func() (took time.Duration, err error) {
		err = b.withNewSession(w, func(s session) error {
			if took, err = s.timeStart(); err == nil {
				first = append(first, s.State().Publishes[0].At.Sub(s.Started))
			}
			return err
		})
		return took, err
	})
	if err != nil {
		return err
	}
	w.printTime("start to the first diagnostic", median(first), baseline{})
	w.printTime("start to the report that the walk finds last", all, baseline{})
	return b.commands(w, doctor)
}

// idle watches a server that has nothing to do.
func (b *bench) idle(w *workspace) error {
	const settling, watching = 2 * time.Second, 10 * time.Second
	return b.withNewSession(w, func(s session) error {
		if _, err := s.awaitResults(); err != nil {
			return err
		}
		var used [2]time.Duration
		for i, pause := range []time.Duration{settling, watching} {
			time.Sleep(pause)
			var err error
			if used[i], err = cpuTime(s.Pid()); err != nil {
				return err
			}
		}
		w.printValue(fmt.Sprintf("CPU time in %s idle, to the nearest 10 ms", watching), milliseconds(used[1]-used[0]))
		watches, err := inotifyWatches(s.Pid())
		if err == nil {
			w.printValue("inotify watches", strconv.Itoa(watches))
		}
		return err
	})
}

// outsideRoot times w's reports as a test root of another, empty, workspace.
func (b *bench) outsideRoot(w *workspace) error {
	outside := *w
	outside.dir, outside.label = filepath.Join(b.scratch, "outside"), w.label+", outside"
	if err := os.MkdirAll(outside.dir, 0o755); err != nil {
		return err
	}
	settings := fmt.Appendf(nil, "[[test_roots]]\npath = %q\n", w.dir)
	if err := os.WriteFile(filepath.Join(outside.dir, "pytest-report-lsp.toml"), settings, 0o644); err != nil {
		return err
	}
	took, err := sample(b.runs, func() (took time.Duration, err error) {
		err = b.withNewSession(&outside, func(s session) error {
			took, err = s.timeExploration(w.dir)
			return err
		})
		return took, err
	})
	if err != nil {
		return fmt.Errorf("exploring: %w", err)
	}
	outside.printTime("refresh to an explored root", took, baseline{})
	// A root that only the project's settings name has to be asked for.
	asking := func(c command) command {
		name, flags, _ := strings.Cut(c.line, " ")
		return command{strings.TrimSpace(name + " --root " + w.dir + " " + flags), c.check}
	}
	return b.commands(&outside, asking(tree), asking(exportHTML))
}

func (s session) timeExploration(root string) (time.Duration, error) {
	if err := s.await(fakeeditor.State.Loaded); err != nil {
		return 0, err
	}
	ctx, cancel := s.bench.deadline()
	defer cancel()
	began := time.Now()
	if err := s.Execute(ctx, "pytestReport.refresh", nil, map[string]string{"root": root}); err != nil {
		return 0, err
	}
	// A refresh reloads the workspace too, so the first status may not be the root's.
	for at := began; ; {
		after := at
		var err error
		at, err = s.awaitStatus(func(status fakeeditor.Status) bool {
			return status.Exploring == "" && status.At.After(after)
		})
		if err != nil {
			return 0, err
		}
		if !s.State().Status.At.Equal(at) {
			continue
		}
		var nodes jsontext.Value
		if err := s.Call(ctx, "pytestReport/tree", struct{}{}, &nodes); err != nil {
			return 0, err
		}
		if namesAFailure(s.workspace, nodes) == nil {
			return at.Sub(began), nil
		}
	}
}
