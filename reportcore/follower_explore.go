package reportcore

import (
	"context"
	"errors"
	"slices"

	"pytest-report-lsp/reportcore/roots"
)

// explorer works through roots one at a time, beside the loads.
type explorer struct {
	queue  []roots.Root
	cancel context.CancelFunc // nil when none is being explored
}

// Explore reads roots outside the workspace in the background.
func (f *Follower) Explore(which Exploring) {
	f.do(func() bool {
		f.workspace.readSettings()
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
	f.do(func() bool {
		if f.explorer.queue = nil; f.explorer.cancel != nil {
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
	f.explorer.queue, f.explorer.cancel, w.roots.scanning = f.explorer.queue[1:], cancel, root.Path
	previous, kept := w.exploration(root), w.storeOf(root.Path)
	go func() {
		task := f.listener.Began("Exploring "+root.Label, f.StopExploring)
		exploration, err := explore(ctx, root, previous, kept, func(_ string, done, total int) { task.Progress(done, total) })
		cancel()
		task.End()
		f.change(func() {
			if err == nil {
				w.roots.explorations[root.Path] = exploration
			} else if !errors.Is(err, context.Canceled) {
				f.listener.Failed(err.Error())
			}
			f.explorer.cancel, w.roots.scanning = nil, ""
			f.exploreNext()
		})
	}()
	return true
}
