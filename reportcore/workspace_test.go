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

func openIn(t *testing.T) (w *Workspace, write func(name, text string) string) {
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	w = Open(Config{Folders: []string{t.TempDir()}})
	t.Cleanup(func() { _ = w.Close() })
	return w, func(name, text string) string {
		path := filepath.Join(w.config.Folders[0], name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
}

func failureIn(module string) string {
	return `<testsuite name="pytest"><testcase classname="` + module + `" name="test_a"><failure message="no"/></testcase></testsuite>`
}

func mustLoad(t *testing.T, w *Workspace) *snapshot.Snapshot {
	t.Helper()
	loaded, err := w.Load(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestWriteThatTheStampMissesGetsItsGrace(t *testing.T) {
	w, write := openIn(t)
	w.Tracker.Following = true
	path := write("junit.xml", failureIn("test_a"))
	mustLoad(t, w)
	write("junit.xml", strings.Replace(failureIn("test_a"), "</testsuite>", "            ", 1))
	if err := clock.SetFileTime(path, w.found.Reports[0].File.Stamp.Modified); err != nil {
		t.Fatal(err)
	}
	if loaded := mustLoad(t, w); loaded.Summary.Failed != 1 || len(loaded.Problems) != 0 {
		t.Errorf("%+v, %q", loaded.Summary, loaded.Problems)
	}
}

func TestSourcesThatNoResultNeedsAreLetGo(t *testing.T) {
	w, write := openIn(t)
	write("pytest-report-lsp.toml", "history.enabled = false")
	for i := range sourceLifetime + 3 {
		module := fmt.Sprint("test_", min(i, 20))
		write(module+".py", "def test_a(): pass\n")
		write("junit.xml", failureIn(module))
		if loaded := mustLoad(t, w); loaded.Sources.Get(loaded.Tests[0].Target.File) == nil {
			t.Fatalf("load %d has no source", i)
		}
	}
	if held := w.sources.Paths(); len(held) != 1 {
		t.Errorf("the cache holds %q", held)
	}
}

func TestARunThatLeavesTheWindowCostsNoReadingOfTheCode(t *testing.T) {
	w, write := openIn(t)
	write("pytest-report-lsp.toml", "history.maxBuilds = 2")
	write("test_a.py", "def test_a(): pass\n")
	for i := range 5 {
		write("junit.xml", fmt.Sprintf(`<testsuite name="pytest"><testcase classname="test_a" name="test_a" time="0.00%d"/></testsuite>`, i+1))
		loaded := mustLoad(t, w)
		if runs, awaits := len(loaded.Reports[0].Runs), w.projects[0].AwaitsCode(); runs != min(i+1, 2) || awaits {
			t.Errorf("after run %d there are %d runs, and the code is awaited: %t", i+1, runs, awaits)
		}
	}
}

func TestAnArchiveThatComesLaterIsRead(t *testing.T) {
	w, write := openIn(t)
	archive, longAgo := filepath.Join(w.config.Folders[0], "archive"), clock.Now().Add(-time.Hour)
	if err := os.Mkdir(archive, 0o700); err != nil {
		t.Fatal(err)
	}
	build := func(start int) string {
		return fmt.Sprintf(`{"content": {"suites": {"0": {"suite_name": "test_a.py", "tests": {"0": {"status": "PASS", "test_name": "test_a"}}}}}, "start_time": %d}`, start)
	}
	write("output.json", build(1700000900))
	for i := range 3 {
		write(fmt.Sprintf("archive/output_%d.json", i), build(1700000000+i))
		if err := clock.SetFileTime(archive, longAgo.Add(time.Duration(i)*time.Second)); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if runs := len(mustLoad(t, w).Reports[0].Runs); runs != i+2 {
				t.Errorf("%d runs with %d archives", runs, i+1)
			}
		}
	}
}

// So a later CI job has it: a fresh checkout, and a report that was unpacked with its old time.
func TestAReportThatIsUnpackedIntoANewCheckoutIsNotStale(t *testing.T) {
	w, write := openIn(t)
	write("test_a.py", "def test_a(): pass\n")
	ran := time.Now().Add(-time.Hour)
	report := write("junit.xml", `<testsuite name="pytest" timestamp="`+ran.Format(time.RFC3339Nano)+`">`+
		`<testcase classname="test_a" name="test_a"/></testsuite>`)
	if err := os.Chtimes(report, time.Time{}, ran.Add(time.Second)); err != nil {
		t.Fatal(err)
	}
	if summary := mustLoad(t, w).Summary; summary.Stale || summary.Passed != 1 {
		t.Errorf("got %+v", summary)
	}
}
