package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/cmd/bench/workload"
	"pytest-report-lsp/server/fakeeditor"
)

var logged = plan{
	name: "logged", label: "100,000 tests, running", shape: workload.Shape{Tests: 100_000, Builds: 1},
}

// testPace is the time of one test. Real pytest takes several times as long for an empty one.
const testPace = 100 * time.Microsecond

// running times each failure's way from the end of its test to the editor, in a run that follows another.
func (b *bench) running(w *workspace) error {
	project := w.projects[0]
	if err := w.leaveOneLog(); err != nil {
		return err
	}
	return b.withNewSession(w, func(s session) error {
		if err := s.await(fakeeditor.State.Loaded); err != nil {
			return err
		}
		s.ClearHistory()
		failures, err := writeLog(project, 1, testPace)
		if err != nil {
			return err
		}
		ended := time.Now()
		imported, err := s.awaitStatus(func(status fakeeditor.Status) bool {
			return status.State == "results" && status.At.After(ended)
		})
		if err != nil {
			return err
		}
		var delays []time.Duration
		publishes := s.State().Publishes
		for _, f := range failures {
			i := slices.IndexFunc(publishes, func(p fakeeditor.Publish) bool {
				return p.URI == f.uri && slices.ContainsFunc(p.Diagnostics, func(d fakeeditor.Diagnostic) bool {
					return strings.Contains(d.Message, f.text)
				})
			})
			if i < 0 {
				return fmt.Errorf("%s never showed %q", f.uri, f.text)
			}
			delays = append(delays, publishes[i].At.Sub(f.at))
		}
		w.printTime("test ended to diagnostic, median", median(delays), baseline{})
		w.printTime(fmt.Sprintf("test ended to diagnostic, p99 of %d", len(delays)), percentile(delays, 99), baseline{})
		w.printTime("run ended to its final status", imported.Sub(ended), baseline{})
		return nil
	})
}

// leaveOneLog replaces the workspace's reports with the log of its first run.
func (w *workspace) leaveOneLog() error {
	if err := errors.Join(os.RemoveAll(filepath.Join(w.dir, ".pytest_cache")),
		os.RemoveAll(filepath.Join(w.dir, "report"))); err != nil {
		return err
	}
	_, err := writeLog(w.projects[0], 0, 0)
	return err
}

// finishedLog times status on the log of one run that has ended.
func (b *bench) finishedLog(w *workspace) error {
	if err := w.leaveOneLog(); err != nil {
		return err
	}
	w.label = "100,000 tests, report log"
	took, err := sample(b.runs, func() (time.Duration, error) { return b.timeCommand(w, statusJSON) })
	if err == nil {
		w.printTime("`"+statusJSON.line+"`", took, baseline{})
	}
	return err
}

// loggedFailure is when a failure was written, and how to know its diagnostic.
type loggedFailure struct {
	uri, text string
	at        time.Time
}

// writeLog writes a run a line at a time, as the plugin does.
func writeLog(project *workload.Project, number int, pace time.Duration) (failures []loggedFailure, err error) {
	folder, start := filepath.Join(project.Root, ".pytest_cache/d/report-lsp"), time.Now()
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(folder,
		fmt.Sprintf("%s-%06d-py312.jsonl", start.UTC().Format("20060102-150405"), number)))
	if err != nil {
		return nil, err
	}
	write := func(kind, fields string, args ...any) {
		_, failed := fmt.Fprintf(file, `{"$report_type":"`+kind+`",`+fields+"}\n", args...)
		err = errors.Join(err, failed)
	}
	seconds := func() float64 { return float64(time.Now().UnixMicro()) / 1e6 }
	host, _ := os.Hostname()
	write("SessionStart", `"start":%f,"rootdir":%q,"environment":"py312","host":%q,"pid":%d`, seconds(), project.Root,
		host, os.Getpid())
	write("CollectionFinish", `"tests":%d`, project.Shape.Tests)
	done := 0
	for f, results := range project.Build(number).Results {
		source := project.Files[f]
		for c, result := range results {
			done++
			time.Sleep(time.Until(start.Add(time.Duration(done) * pace)))
			test := source.Cases[c]
			id := source.Path + "::TestModule::" + test.Name
			if result.Status != workload.Fail {
				write("TestReport", `"nodeid":%q,"when":"call","outcome":"passed","duration":0.0001`, id)
				continue
			}
			text := fmt.Sprintf("assert %d == %d", done, number)
			failures = append(failures, loggedFailure{
				fakeeditor.URI(filepath.Join(project.Root, source.Path)), text, time.Now(),
			})
			write("TestReport", `"nodeid":%q,"when":"call","outcome":"failed","longrepr":%q`, id,
				fmt.Sprintf("%sE       %s\n\n%s:%d: AssertionError", strings.Repeat("    a line of the test\n", 40), text,
					source.Path, test.Line+4))
		}
	}
	write("SessionFinish", `"exitstatus":1,"stop":%f`, seconds())
	return failures, errors.Join(err, file.Close())
}
