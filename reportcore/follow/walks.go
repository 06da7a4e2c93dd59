package follow

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/system/disk"
)

// How long walks repeat, to find a report that is about to be written where no watch would see it.
const (
	afterRun      = time.Second      // by when a report has usually been written
	slowestReport = 10 * time.Second // pytest-html-reporter can write seconds after pytest's cache
)

// changed reports whether any of some changed paths calls for a load.
// The editor's events can be from anywhere, even folders that no walk has seen a report in.
func (f *Follower) changed(paths []string, fromEditor bool) bool {
	w := f.workspace
	paths, reload := f.grown(paths)
	look, howLong := false, time.Duration(0)
	for _, path := range paths {
		if !w.IsSource(path) && find.Relevant(path) && !w.Tracker.IsReport(path) {
			name := filepath.Base(path)
			if name == find.SessionEnd || name == find.CacheFolder {
				howLong = slowestReport
			} else if disk.IsFolder(path) {
				howLong = max(howLong, afterRun)
			}
			look = look || fromEditor || howLong > 0 || format.TakesName(name)
			w.Tracker.DropListingOf(path)
		}
	}
	if look && w.Tracker.AutoRefresh() {
		f.walker.RepeatFor(howLong)
	}
	return reload || w.Matters(paths)
}

// nextWalk returns the work of walking the folders for reports in unusual places.
func (f *Follower) nextWalk() Job {
	tracker, folders, asked := f.workspace.Tracker, f.folders(), f.refreshAsked
	f.refreshAsked = false
	return func() func() bool {
		walks := reportcore.Walk(f.ctx, folders)
		return func() bool {
			for folder, now := range walks {
				walks[folder] = now.After(tracker.Walks[folder])
			}
			changed := !maps.EqualFunc(tracker.Walks, walks, find.Listing.Equal)
			if changed {
				tracker.DropListings()
			}
			if changed && asked {
				tracker.Resume()
			}
			tracker.Walks = walks
			return changed
		}
	}
}

func (f *Follower) walked() bool {
	return !slices.ContainsFunc(f.folders(), func(folder string) bool {
		_, done := f.workspace.Tracker.Walks[folder]
		return !done
	})
}

func (f *Follower) folders() (paths []string) {
	for _, folder := range f.workspace.Folders() {
		paths = append(paths, folder.Path)
	}
	return paths
}
