package reportcore

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/input/track"
)

// progressPause is how often a run that is going on has its count shown, and its process looked for.
const progressPause = 200 * time.Millisecond

// runFollower is the part of a Follower that follows the runs that are going on.
type runFollower struct {
	ticking bool
	interim bool // the snapshot on show is for its failures, and one for the status is still due
}

// grown takes the running logs out of some changed paths, and shows their new failures at once.
func (f *Follower) grown(paths []string) (others []string, reload bool) {
	others = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(f.workspace.found.Running, func(log *track.Log) bool { return log.Path == path })
	})
	return others, len(others) < len(paths) && f.advance(true)
}

// advance shows what the running logs have gained. With interim set, it does so only if a result on show has changed.
func (f *Follower) advance(interim bool) (reload bool) {
	w := f.workspace
	if !w.tracker.AutoRefresh() {
		return false
	}
	news, reload := w.advance()
	if f.shown == nil || f.shown.Overlay == nil || interim && !news {
		return reload
	}
	now := w.withRunning(f.shown.Overlay.Base)
	if now.Overlay != nil && (news || f.runs.interim || now.Summary != f.shown.Summary) {
		now.Overlay.Interim, f.runs.interim, f.shown = interim, interim, now
		f.listener.Loaded(now)
		if !interim {
			f.watcher.Set(f.foldersToWatch()) // the files of the new failures
		}
	}
	return reload
}

// tick keeps a timer going for as long as any run is, and no longer.
func (f *Follower) tick() {
	if f.runs.ticking || len(f.workspace.found.Running) == 0 || !f.workspace.tracker.AutoRefresh() {
		return
	}
	f.runs.ticking = true
	time.AfterFunc(progressPause, func() {
		f.loop.Do(func() bool {
			f.runs.ticking = false
			defer f.tick()
			return f.advance(false)
		})
	})
}
