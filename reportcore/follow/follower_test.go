package follow

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// fakeWatcher reports only the changes that a test names. With it, a Follower waits on nothing outside its bubble.
type fakeWatcher struct {
	mu             sync.Mutex
	folders, paths []string
	changed        chan struct{}
}

func (w *fakeWatcher) Changed() <-chan struct{} { return w.changed }
func (w *fakeWatcher) Close()                   {}

func (w *fakeWatcher) Set(folders []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.folders = folders
}

func (w *fakeWatcher) Drain() (paths []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths, w.paths = w.paths, nil
	return paths
}

func (w *fakeWatcher) tell(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.Contains(w.folders, filepath.Dir(path)) {
		w.paths = append(w.paths, path)
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}

// followed is a workspace with a Follower, on the bubble's clock.
type followed struct {
	*testing.T
	*Follower
	folder   string
	watchers [2]*fakeWatcher
	shown    []*snapshot.Snapshot
}

func follow(t *testing.T, settings string, test func(*followed)) {
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	folder := disk.Real(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		f := &followed{T: t, folder: folder}
		for i := range f.watchers {
			f.watchers[i] = &fakeWatcher{changed: make(chan struct{}, 1)}
		}
		f.write("pytest-report-lsp.toml", settings)
		f.write("test_a.py", "def test_a():\n    pass\ndef test_b():\n    pass\n")
		f.write("junit.xml", junit("<failure>no</failure>"))
		listener := Listener{
			Loaded:    func(s *snapshot.Snapshot) { f.shown = append(f.shown, s) },
			Began:     func(string, func()) Task { return Task{Progress: func(int, int) {}, End: func() {}} },
			Cancelled: func() { t.Error("a load was cancelled") },
			Failed:    func(message string) { t.Error(message) },
		}
		f.Follower = startWith(reportcore.Config{Folders: []string{folder}}, listener, func(polled bool) watcher {
			return map[bool]*fakeWatcher{true: f.watchers[0], false: f.watchers[1]}[polled]
		})
		f.after(time.Minute)
		test(f)
		if err := f.Close(); err != nil {
			t.Error(err)
		}
		time.Sleep(time.Minute) // The bubble's clock, for the last timers.
	})
}

func junit(inside string) string {
	return `<testsuite name="pytest"><testcase classname="test_a" name="test_a">` + inside + `</testcase></testsuite>`
}

func (f *followed) write(name, text string) {
	path := filepath.Join(f.folder, name)
	if err := errors.Join(os.WriteFile(path, []byte(text), 0o600), clock.SetFileTime(path, clock.Now())); err != nil {
		f.Fatal(err)
	}
	for _, w := range f.watchers {
		w.tell(path)
	}
}

// after lets time pass on the bubble's clock, and returns the snapshot that is then on show.
func (f *followed) after(wait time.Duration) *snapshot.Snapshot {
	time.Sleep(wait)
	synctest.Wait()
	return f.shown[len(f.shown)-1]
}

func TestANewRunIsShownAtOnceAndThenNothingIsLoaded(t *testing.T) {
	follow(t, "", func(f *followed) {
		f.write("junit.xml", junit(""))
		if s := f.after(0); s.Summary.Passed != 1 || s.ReadingCode {
			t.Errorf("got %+v", s.Summary)
		}
		count := len(f.shown)
		f.write("junit.xml", junit(""))
		if f.after(time.Hour); len(f.shown) != count {
			t.Errorf("%d snapshots with no news", len(f.shown)-count)
		}
	})
}

func TestAHalfWrittenReportIsGivenTime(t *testing.T) {
	follow(t, "", func(f *followed) {
		f.write("junit.xml", "<testsuite><testc")
		if s := f.after(time.Second); len(s.Problems) > 0 || s.Summary.Failed != 1 {
			t.Errorf("within its time: %q", s.Problems)
		}
		if s := f.after(2 * time.Second); len(s.Problems) != 1 || s.Summary.Failed != 1 {
			t.Errorf("after its time: %q", s.Problems)
		}
	})
}

func TestWithoutAutoRefreshOnlyARequestReadsARun(t *testing.T) {
	follow(t, "autoRefresh = false", func(f *followed) {
		f.write("junit.xml", junit(""))
		f.Saved(filepath.Join(f.folder, "test_a.py"))
		if s := f.after(time.Minute); s.Summary.Failed != 1 {
			t.Errorf("it followed: %+v", s.Summary)
		}
		if f.Refresh(); f.after(0).Summary.Passed != 1 {
			t.Error("a refresh did not read the run")
		}
	})
}

func TestALiveFailureIsShownAtOnceAndPassesAfterAPause(t *testing.T) {
	follow(t, "", func(f *followed) {
		log := `{"$report_type":"SessionStart"}` + "\n"
		add := func(name, outcome string) {
			log += fmt.Sprintf(`{"$report_type":"TestReport","nodeid":"test_a.py::%s","when":"call","outcome":%q}`+"\n", name, outcome)
			f.write("log.jsonl", log)
		}
		add("test_c", "passed")
		f.after(time.Second + progressPause/2)
		add("test_d", "passed")
		if done := f.after(0).Summary.Running.Done; done != 1 {
			t.Errorf("a pass was loaded at once: %d", done)
		}
		if done := f.after(progressPause).Summary.Running.Done; done != 2 {
			t.Errorf("%d done after the pause", done)
		}
		if add("test_b", "failed"); f.after(time.Nanosecond).Summary.Running.Done != 3 {
			t.Error("a failure had to wait")
		}
		// It names no process, so only its silence shows that it has died.
		if s := f.after(2 * time.Minute); s.Summary.Running.Runs != 0 || !s.Summary.Interrupted {
			t.Errorf("after its silence: %+v", s.Summary)
		}
	})
}
