package follow

import (
	"context"
	"errors"
	"slices"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/input/find/roots"
)

// explorer works through roots one at a time, beside the loads.
type explorer struct {
	queue  []roots.Root
	cancel context.CancelFunc // nil when none is being explored
}

// Explore reads roots outside the workspace in the background.
func (f *Follower) Explore(which reportcore.Exploring) {
	f.loop.Do(func() bool {
		chosen, err := f.workspace.ToExplore(which)
		if err != nil {
			f.listener.Failed(err.Error())
		}
		for _, root := range chosen {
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
	root := f.explorer.queue[0]
	ctx, cancel := context.WithCancel(f.ctx)
	f.explorer.queue, f.explorer.cancel = f.explorer.queue[1:], cancel
	task := f.listener.Began("Exploring "+root.Label, f.StopExploring)
	job := f.workspace.ExploreJob(root, func(_ string, done, total int) { task.Progress(done, total) }, func(err error) {
		if !errors.Is(err, context.Canceled) {
			f.listener.Failed(err.Error())
		}
	})
	go func() {
		apply := job(ctx)
		cancel()
		task.End()
		f.loop.Change(func() {
			apply()
			f.explorer.cancel = nil
			f.exploreNext()
		})
	}()
	return true
}
