package follow

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
)

// progressPause is how often a run that is going on is loaded, at most, while none of its tests fails.
const progressPause = 200 * time.Millisecond

// runs is the part of a Follower that paces the loads while a run is going on. Each is a whole load, and the tests
// need the processor more, so a large project is loaded less often.
type runs struct {
	timer      *time.Timer
	restUntil  time.Time // a failure that comes before then waits for it
	hasFailure bool      // since the last load
}

// followRuns sets the time of the next load, if a run is going on. That load also notices a run that has died.
func (f *Follower) followRuns(loaded *snapshot.Snapshot, took time.Duration) {
	if loaded.Summary.Running.Runs > 0 && f.workspace.Tracker.AutoRefresh() {
		f.runs.restUntil = clock.Now().Add(2 * took)
		f.loadIn(max(progressPause, 9*took))
	}
}

func (f *Follower) loadIn(wait time.Duration) {
	if f.runs.timer != nil {
		f.runs.timer.Stop()
	}
	f.runs.timer = time.AfterFunc(wait, f.loadSoon)
}

// loadSoon asks for a load whose snapshot is shown only if it is news. Any goroutine may call it.
func (f *Follower) loadSoon() {
	f.loop.Do(func() bool {
		f.due = true
		return false
	})
}

// grown takes the growing logs out of some changed paths, and reports whether a run has ended.
func (f *Follower) grown(paths []string) (others []string, ended bool) {
	others = slices.DeleteFunc(slices.Clone(paths), f.workspace.IsGrowing)
	if len(others) == len(paths) || !f.workspace.Tracker.AutoRefresh() {
		return others, false
	}
	failed, ended := f.workspace.ReadLogs()
	if failed && !f.runs.hasFailure {
		f.runs.hasFailure = true
		f.loadIn(clock.Until(f.runs.restUntil))
	}
	return others, ended
}
