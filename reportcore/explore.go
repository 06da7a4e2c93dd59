package reportcore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/fault"
)

func (w *Workspace) exploration(root roots.Root) *snapshot.Exploration {
	if _, known := w.explorations[root.Path]; !known {
		kept := w.storeOf(root.Path)
		exploration := roots.Decode(kept.Kept(explorationName), root)
		if exploration == nil {
			exploration = roots.Decode(kept.OldExploration(root.Path), root)
			if exploration != nil {
				kept.Keep(explorationName, exploration.Encode())
				kept.RetireOldExploration(root.Path)
			}
		}
		w.explorations[root.Path] = lookUp(exploration, w.folders)
	}
	return w.explorations[root.Path]
}

// explorationName is what a root's last exploration is kept under, in the root's own store.
const explorationName = "exploration"

// Exploring says which roots outside the workspace to explore. Empty means all.
type Exploring struct {
	Root, Category string
	// Asked are further roots that the user has named. One that only the project's own settings lead to is not explored otherwise.
	Asked []string
}

// Progress is told how many of a root's files have been read.
type Progress func(label string, done, total int)

func (w *Workspace) toExplore(which Exploring) (chosen []roots.Root) {
	for _, folder := range w.folders {
		for _, root := range roots.Plan(folder.Settings, folder.Path) {
			if !root.Live && !root.Missing && (which.Root == "" && (!root.Unasked || slices.Contains(which.Asked, root.Path)) || which.Root == root.Path) &&
				(which.Category == "" || which.Category == root.Category) &&
				!slices.ContainsFunc(chosen, func(r roots.Root) bool { return r.Path == root.Path }) {
				chosen = append(chosen, root)
			}
		}
	}
	return chosen
}

func (w *Workspace) hasRoot(path string) bool {
	return slices.ContainsFunc(w.folders, func(folder snapshot.Folder) bool {
		return slices.ContainsFunc(roots.Plan(folder.Settings, folder.Path), func(root roots.Root) bool { return root.Path == path })
	})
}

// Explore reads the roots outside the workspace, one at a time, for the next load to show.
func (w *Workspace) Explore(ctx context.Context, which Exploring, progress Progress) error {
	w.readSettings()
	var failures error
	for _, root := range w.toExplore(which) {
		exploration, err := explore(ctx, root, w.exploration(root), w.storeOf(root.Path), w.folders, progress)
		if err == nil {
			w.explorations[root.Path] = exploration
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func explore(ctx context.Context, root roots.Root, last *snapshot.Exploration, kept *store.Store, folders []snapshot.Folder, progress Progress) (_ *snapshot.Exploration, err error) {
	var previous, exploration *roots.Exploration
	if last != nil {
		previous = last.Exploration
	}
	failure := fault.Contain(func() {
		exploration, err = roots.Explore(ctx, root, previous, func(done, total int) { progress(root.Label, done, total) })
	})
	if err = errors.Join(err, failure); err != nil {
		return nil, fmt.Errorf("%s: %w", result.Line(root.Path), err)
	}
	kept.Keep(explorationName, exploration.Encode())
	return lookUp(exploration, folders), nil
}

// explorer works through roots one at a time, beside the loads.
type explorer struct {
	queue  []roots.Root
	cancel context.CancelFunc // nil when none is being explored
}

// Explore reads roots outside the workspace in the background.
func (f *Follower) Explore(which Exploring) {
	f.loop.Do(func() bool {
		f.workspace.readSettings()
		if which.Root != "" && !f.workspace.hasRoot(which.Root) {
			f.listener.Failed(result.Line(which.Root) + " is not one of test_roots")
		}
		for _, root := range f.workspace.toExplore(which) {
			if !slices.ContainsFunc(f.explorer.queue, func(r roots.Root) bool { return r.Path == root.Path }) {
				f.explorer.queue = append(f.explorer.queue, root)
			}
		}
		return f.exploreNext()
	})
}

// StopExploring leaves each root with the results that it had.
func (f *Follower) StopExploring() {
	f.loop.Do(func() bool {
		f.explorer.queue = nil
		if f.explorer.cancel != nil {
			f.explorer.cancel()
		}
		return false
	})
}

func (f *Follower) exploreNext() (started bool) {
	if f.explorer.cancel != nil || len(f.explorer.queue) == 0 {
		return false
	}
	w, root := f.workspace, f.explorer.queue[0]
	ctx, cancel := context.WithCancel(f.ctx)
	f.explorer.queue, f.explorer.cancel, w.scanning = f.explorer.queue[1:], cancel, root.Path
	previous, kept, folders := w.exploration(root), w.storeOf(root.Path), w.folders
	go func() {
		task := f.listener.Began("Exploring "+root.Label, f.StopExploring)
		exploration, err := explore(ctx, root, previous, kept, folders, func(_ string, done, total int) { task.Progress(done, total) })
		cancel()
		task.End()
		f.loop.Change(func() {
			if err == nil {
				w.explorations[root.Path] = exploration
			} else if !errors.Is(err, context.Canceled) {
				f.listener.Failed(err.Error())
			}
			f.explorer.cancel, w.scanning = nil, ""
			f.exploreNext()
		})
	}()
	return true
}
