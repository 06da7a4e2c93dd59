package collate_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/view"
)

// step is the time between two writes. Two runs are never closer.
const step = 150 * time.Millisecond

// project is a workspace with a clock of its own, which each write moves on. It starts in the
// past, so that no test waits, and the code of those runs is unknown. edit brings it to the present.
type project struct {
	testing.TB
	dir       string
	now       time.Time
	collected []string // the node ids that pytest's cache has seen
}

func newProject(t testing.TB, files ...string) *project {
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	p := &project{TB: t, dir: dir, now: clock.Now().Add(-90 * 24 * time.Hour).Truncate(time.Second).Add(time.Millisecond)}
	p.must(err)
	p.write(append([]string{".git/HEAD", ""}, files...)...)
	return p
}

// edit changes the project's code between two runs.
func (p *project) edit() {
	p.now = clock.Now().Add(step)
	p.write("edited.py", fmt.Sprint("stamp = ", p.now.UnixNano()))
}

// sameRun makes the next write part of the last one's run.
func (p *project) sameRun() { p.now = p.now.Add(-step) }

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// write takes paths and their texts in turn.
func (p *project) write(files ...string) {
	// After edit, the project's clock is ahead of the real one, and no file may be dated in the future.
	time.Sleep(clock.Until(p.now))
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(p.dir, files[i])
		p.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(files[i+1]), 0o600), clock.SetFileTime(path, p.now)))
	}
	p.now = p.now.Add(step)
}

// parse splits "FAIL suite name the message".
func parse(record string) (status, suite, name, message string) {
	parts := append(strings.SplitN(record, " ", 4), "")
	return parts[0], parts[1], strings.Replace(parts[2], "(collection)", "(collection error)", 1), parts[3]
}

// plugin writes a run as pytest-html-reporter does, and archives the one before.
func (p *project) plugin(folder string, records ...string) {
	type suite struct {
		Name  string                       `json:"suite_name"`
		Tests map[string]map[string]string `json:"tests"`
	}
	suites := map[string]*suite{}
	var last *suite
	for _, record := range records {
		status, path, name, message := parse(record)
		if last == nil || last.Name != path {
			last = &suite{path, map[string]map[string]string{}}
			suites[strconv.Itoa(len(suites))] = last
		}
		last.Tests[strconv.Itoa(len(last.Tests))] = map[string]string{"status": status, "test_name": name, "message": message, "rerun": "0"}
	}
	data, err := json.Marshal(map[string]any{"content": map[string]any{"suites": suites}, "start_time": float64(p.now.UnixMicro()) / 1e6})
	p.must(err)
	if before, err := os.ReadFile(filepath.Join(p.dir, folder, "output.json")); err == nil {
		p.write(fmt.Sprintf("%s/archive/output_%.6f.json", folder, float64(p.now.UnixMicro())/1e6), string(before))
		p.sameRun()
	}
	p.write(filepath.Join(folder, "output.json"), string(data))
}

// junit writes a run as pytest --junitxml does.
func (p *project) junit(path string, records ...string) {
	var text strings.Builder
	fmt.Fprintf(&text, `<testsuites><testsuite name="pytest" timestamp="%s">`, p.now.Format(time.RFC3339Nano))
	for _, record := range records {
		status, class, name, message := parse(record)
		fmt.Fprintf(&text, `<testcase classname=%q name=%q>`, class, name)
		if element := map[string]string{"FAIL": "failure", "ERROR": "error"}[status]; element != "" {
			text.WriteString("<" + element + ">")
			p.must(xml.EscapeText(&text, []byte(message)))
			text.WriteString("</" + element + ">")
		}
		text.WriteString("</testcase>")
	}
	p.write(path, text.String()+"</testsuite></testsuites>")
}

// lastFailed writes pytest's cache as the next run does.
func (p *project) lastFailed(ids ...string) {
	failed := map[string]bool{}
	for _, id := range ids {
		failed[id] = true
	}
	data, err := json.Marshal(failed)
	p.must(err)
	p.collected = append(p.collected, ids...)
	collected, err := json.Marshal(p.collected)
	p.must(err)
	p.write(".pytest_cache/v/cache/lastfailed", string(data), ".pytest_cache/v/cache/nodeids", string(collected))
	p.sameRun()
}

// session loads as a new process would, and then after act, if there is one.
func (p *project) session(act func(*reportcore.Workspace, *snapshot.Snapshot)) *view.View {
	workspace := reportcore.Open(reportcore.Config{Folders: []string{p.dir}})
	workspace.Survey(p.Context())
	loaded, err := workspace.Load(p.Context(), nil)
	if p.must(err); act != nil {
		act(workspace, loaded)
		loaded, err = workspace.Load(p.Context(), nil)
	}
	p.must(errors.Join(err, workspace.Close()))
	return view.New(loaded)
}

func (p *project) load() *view.View { return p.session(nil) }

// expect compares the notable tests, each as "file:line name", then whatever is
// unusual: its placement, "passed" or "carried", and its verdict and outcomes.
func (p *project) expect(want ...string) {
	p.Helper()
	shown := p.load()
	var got []string
	for _, test := range shown.Notable {
		row := shown.Row(test)
		line := fmt.Sprintf("%s:%d %s", row.File, row.Line, row.Name)
		add := func(when bool, words ...any) {
			if when {
				line += " " + strings.TrimSpace(fmt.Sprintln(words...))
			}
		}
		add(row.Placement != "exact", row.Placement)
		add(len(row.Candidates) > 1, row.Candidates)
		add(!test.Status.Failing(), row.Status)
		add(row.Carried, "carried")
		add(row.Verdict != "", row.Verdict, test.History.Letters(6))
		got = append(got, line)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("-want +got:\n%s", diff)
	}
}
