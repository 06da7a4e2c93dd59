package server_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/clock/clocktest"
)

// project is a workspace folder, and the home of its user.
type project struct {
	t         testing.TB
	dir, home string
	clock     time.Time // when the last run started
	// watched dates each run now, after the sources, so that its code is known. Otherwise runs are half an hour old.
	watched bool
}

// ageOfFirstRun is between two minutes, so that an age in words does not move on during a test.
const ageOfFirstRun = 29*time.Minute + 30*time.Second

// newProject takes pairs of a path and its text.
func newProject(t testing.TB, files ...string) *project {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	p := &project{t: t, dir: filepath.Join(base, "work"), home: filepath.Join(base, "home"), clock: clock.Now().Add(-ageOfFirstRun)}
	must(t, errors.Join(os.Mkdir(p.dir, 0o755), os.Mkdir(p.home, 0o755)))
	for i := 0; i < len(files); i += 2 {
		p.write(files[i], files[i+1])
		p.backdate(files[i])
	}
	return p
}

func (p *project) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.dir, name)
}

// write writes in place, making folders as needed.
func (p *project) write(name, text string) {
	p.t.Helper()
	must(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	must(p.t, os.WriteFile(p.path(name), []byte(text), 0o644))
}

func (p *project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(p.path(name))
	must(p.t, err)
	return string(data)
}

// backdate makes a file older than every run.
func (p *project) backdate(name string) {
	p.t.Helper()
	must(p.t, clock.SetFileTime(p.path(name), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)))
}

// record is one test's result. Its id is "path::name".
type record struct {
	id, status, message string
	reruns              int
}

func pass(id string) record          { return record{id: id, status: "PASS"} }
func fail(id, message string) record { return record{id: id, status: "FAIL", message: message} }

func (p *project) beginRun() {
	if p.clock = p.clock.Add(time.Second); p.watched {
		clocktest.AwaitFileClock()
		p.clock = clock.Now()
	}
}

// report is the plugin's output.json for the next run.
func (p *project) report(records ...record) string {
	p.beginRun()
	var suites, tests []string
	for i, r := range records {
		suite, name, _ := strings.Cut(r.id, "::")
		fields, _ := json.Marshal(object{"status": r.status, "message": r.message, "test_name": name, "rerun": strconv.Itoa(r.reruns), "duration": 0.25})
		tests = append(tests, fmt.Sprintf(`"%d": %s`, len(tests), fields))
		if i+1 == len(records) || !strings.HasPrefix(records[i+1].id, suite+"::") {
			quoted, _ := json.Marshal(suite)
			suites = append(suites, fmt.Sprintf(`"%d": {"suite_name": %s, "tests": {%s}}`, len(suites), quoted, strings.Join(tests, ", ")))
			tests = nil
		}
	}
	return fmt.Sprintf(`{"content": {"suites": {%s}}, "start_time": %.6f, "status": "FAIL"}`, strings.Join(suites, ", "), float64(p.clock.UnixMicro())/1e6)
}

// rotate moves a folder's output.json, if it has one, to the archive.
func (p *project) rotate(folder string) {
	p.t.Helper()
	current := p.path(filepath.Join(folder, "output.json"))
	if _, err := os.Stat(current); !errors.Is(err, fs.ErrNotExist) {
		archive := p.path(filepath.Join(folder, "archive"))
		must(p.t, os.MkdirAll(archive, 0o755))
		p.rename(current, filepath.Join(archive, fmt.Sprintf("output_%d.json", clock.Now().UnixNano())))
	}
}

// junit is pytest's XML for the next run.
func (p *project) junit(records ...record) string {
	p.beginRun()
	var cases strings.Builder
	for _, r := range records {
		suite, name, _ := strings.Cut(r.id, "::")
		fmt.Fprintf(&cases, `<testcase classname="%s" name="%s" time="0.25">`, strings.ReplaceAll(strings.TrimSuffix(suite, ".py"), "/", "."), name)
		if r.status == "FAIL" {
			fmt.Fprintf(&cases, `<failure message="%[1]s">E       %[1]s</failure>`, html.EscapeString(r.message))
		}
		cases.WriteString("</testcase>")
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" timestamp="%s">%s</testsuite></testsuites>`,
		p.clock.Format(time.RFC3339Nano), &cases)
}

func (p *project) remove(name string) {
	p.t.Helper()
	p.insist(func() error { return os.RemoveAll(p.path(name)) })
}

func (p *project) rename(from, to string) {
	p.t.Helper()
	p.insist(func() error { return os.Rename(p.path(from), p.path(to)) })
}

// insist tries a change again on Windows, which can refuse it in the moment that the server reads a file.
func (p *project) insist(change func() error) {
	p.t.Helper()
	err := change()
	for began := time.Now(); err != nil && onWindows && time.Since(began) < patience; err = change() {
		time.Sleep(time.Millisecond)
	}
	must(p.t, err)
}

// run does to the folder "report" what a test run does.
func (p *project) run(records ...record) {
	p.t.Helper()
	p.rotate("report")
	p.write("report/output.json", p.report(records...))
}
