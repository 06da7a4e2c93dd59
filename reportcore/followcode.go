package reportcore

import (
	"slices"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/fault"
	"pytest-report-lsp/reportcore/system/watch"
)

// editPause lets the writes of one save or checkout end before the code is read.
const editPause = 250 * time.Millisecond

// codeFollower is the part of a Follower that reads the projects' code beside the loads.
type codeFollower struct {
	ready   chan func() bool // gets what applies the last reading that was begun
	took    time.Duration    // by the last reading that ended
	watcher *watch.Watcher   // nil until there is code to watch
	setting sync.Mutex       // held while the watcher is given its folders
	busy    bool             // a goroutine has the readers
}

// readCode reads the code of the projects that have new runs or changed files, and watches its folders.
func (f *Follower) readCode() {
	var reads []func() (*code.Tree, func() bool)
	var folders []string
	for _, p := range f.workspace.projects {
		if !f.code.busy && (p.awaitsCode() || p.read.due) {
			read := f.workspace.codeReading(p)
			reads = append(reads, func() (*code.Tree, func() bool) { return read(f.ctx) })
		} else if p.read.tree != nil {
			folders = append(folders, p.read.tree.Folders()...)
		}
	}
	if len(reads) == 0 {
		return
	}
	f.code.busy = true
	watcher, watching := f.codeWatcher(), f.workspace.tracker.AutoRefresh()
	ready, began := make(chan func() bool, 1), clock.Now()
	f.code.ready = ready
	f.loop.Beside(func() func() bool {
		var results []func() bool
		err := fault.Contain(func() {
			for _, read := range reads {
				tree, apply := read()
				folders, results = append(folders, tree.Folders()...), append(results, apply)
			}
		})
		took := clock.Since(began)
		applyOnce := sync.OnceValue(func() bool {
			f.code.took = took
			for _, apply := range results {
				f.codeNews = apply() || f.codeNews
			}
			f.code.busy = err != nil // A fault would only come again, so it ends the readings.
			if !f.codeNews && f.ctx.Err() == nil {
				f.readCode()
			}
			return false
		})
		// The load does not wait for the watches, and the next reading's come after these.
		f.code.setting.Lock()
		defer f.code.setting.Unlock()
		ready <- applyOnce
		f.loop.Do(applyOnce)
		if !watching {
			folders = nil
		}
		_ = fault.Contain(func() { watcher.Set(folders) })
		return applyOnce
	})
}

// listCode has the walk for a new run's code overlap the run's import.
func (f *Follower) listCode() {
	listed := map[*project]bool{}
	for _, t := range f.workspace.tracked {
		p := t.project
		if f.code.busy || listed[p] || p.store == nil || t.File == nil || len(t.File.Run.Cases) == 0 || t.Build != nil {
			continue
		}
		if p.read.tree == nil || t.imported != t.File {
			listed[p], p.read.due = true, true
			p.code.List(f.ctx)
		}
	}
}

// dropListings keeps a walk that a cancelled load began from serving a later reading.
func (f *Follower) dropListings() {
	if !f.code.busy {
		for _, p := range f.workspace.projects {
			p.code.DropListing()
		}
	}
}

// unnoticedWait is less than a screen takes to redraw.
const unnoticedWait = 10 * time.Millisecond

// readCodeFirst waits for the reading only if that is likely to be quicker than judging and wording everything
// twice, which takes about a quarter as long as a load has by now.
func (f *Follower) readCodeFirst(loadBegan time.Time) {
	longestCodeWait := max(unnoticedWait, clock.Since(loadBegan)/4)
	if f.code.busy {
		return
	}
	f.readCode()
	if !f.code.busy || f.code.took > longestCodeWait {
		return
	}
	select {
	case apply := <-f.code.ready:
		apply()
		f.codeNews = false
	case <-time.After(longestCodeWait):
	}
}

func (f *Follower) codeWatcher() *watch.Watcher {
	if f.code.watcher != nil {
		return f.code.watcher
	}
	watcher := watch.NewUnpolled()
	f.code.watcher = watcher
	go func() {
		defer watcher.Close()
		for {
			select {
			case <-f.ctx.Done():
				return
			case <-watcher.Changed():
				time.Sleep(editPause)
				paths := watcher.Drain()
				f.loop.Do(func() bool {
					f.codeChanged(paths)
					return false
				})
			}
		}
	}()
	return watcher
}

// codeChanged has the code read again if any of the paths is part of it.
func (f *Follower) codeChanged(paths []string) {
	for _, p := range f.workspace.projects {
		// Before its first reading ends, a project cannot tell.
		noticed := p.read.tree == nil && f.code.busy || p.read.tree != nil && slices.ContainsFunc(paths, p.read.tree.Notices)
		p.read.due = p.read.due || noticed && p.store != nil && f.workspace.tracker.AutoRefresh()
	}
	if f.shown != nil && f.ctx.Err() == nil {
		f.readCode()
	}
}

// blame finds, beside the loads, what broke a project's new failures.
func (f *Follower) blame(p *project) {
	if p.blames.busy || len(p.blames.pending) == 0 {
		return
	}
	p.blames.busy = true
	work := p.blaming()
	f.loop.Beside(func() func() bool {
		apply := work(f.ctx)
		return func() bool {
			apply()
			p.blames.busy, f.codeNews = false, true
			return false
		}
	})
}
