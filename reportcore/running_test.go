package reportcore

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
)

func TestLogWithNoEnd(t *testing.T) {
	host, _ := os.Hostname()
	for name, c := range map[string]struct {
		host          string
		age           time.Duration
		running, says bool
	}{
		"its process is alive":        {host: host, running: true},
		"its id has been given again": {host: host, age: time.Hour},
		"from elsewhere, and growing": {host: "elsewhere", running: true},
		"from elsewhere, and quiet":   {host: "elsewhere", age: 2 * time.Minute, says: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("XDG_STATE_HOME", t.TempDir())
			dir, written := t.TempDir(), clock.Now().Add(-c.age)
			log := filepath.Join(dir, ".tox/py312/.pytest_cache/d/report-lsp/20270102-030405-000006-py312.jsonl")
			lines := fmt.Sprintf(`{"$report_type":"SessionStart","start":%d,"host":%q,"pid":%d}
{"$report_type":"TestReport","nodeid":"test_a.py::test_a","when":"call","outcome":"failed","longrepr":"E   no"}
`, written.Unix()-1, c.host, os.Getpid())
			workspace := Open(Config{Folders: []string{dir}})
			defer workspace.Close()
			load := func(text string, at time.Time) *snapshot.Snapshot {
				for _, err := range []error{
					os.MkdirAll(filepath.Dir(log), 0o700), os.WriteFile(log, []byte(text), 0o600), clock.SetFileTime(log, at),
					os.WriteFile(filepath.Join(dir, "test_a.py"), []byte("def test_a(): pass\n"), 0o600),
				} {
					if err != nil {
						t.Fatal(err)
					}
				}
				loaded, err := workspace.Load(t.Context(), nil)
				if err != nil || len(loaded.Tests) != 1 || loaded.Summary.Failed != 1 || filepath.Base(loaded.Tests[0].Target.File) != "test_a.py" {
					t.Fatalf("%v: %+v", err, loaded)
				}
				return loaded
			}
			s := load(lines, written)
			if s.Summary.Running.Runs > 0 != c.running || s.Summary.Interrupted == c.running || strings.Contains(fmt.Sprint(s.Problems), "60 seconds") != c.says {
				t.Errorf("%+v %q", s.Summary, s.Problems)
			}
			s = load(lines+`{"$report_type":"SessionFinish","exitstatus":1}`+"\n", written.Add(time.Second))
			if s.Summary.Running.Runs > 0 || s.Summary.Interrupted || len(s.Reports[0].Runs) != 1 || len(s.Problems) > 0 {
				t.Errorf("after its end: %+v %q, %d runs", s.Summary, s.Problems, len(s.Reports[0].Runs))
			}
		})
	}
}
