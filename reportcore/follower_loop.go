package reportcore

import (
	"context"
	"reflect"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/code"
	"pytest-report-lsp/reportcore/fault"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/store"
	"pytest-report-lsp/reportcore/watch"
)

// surveyPatience is how long the first load waits for the walk, so that a small
// workspace is shown whole, once.
const surveyPatience = 10 * time.Millisecond

// A file that is no report, written without pause beside one, must not keep the
// process busy. After maxIdleLoads for nothing, each waits for idlePause.
const (
	maxIdleLoads = 10
	idlePause    = 100 * time.Millisecond
)

func (f *Follower) run() {
	defer close(f.ended)
	f.watcher = watch.New()
	defer f.watcher.Close()
	f.guarded(f.workspace.readSettings)
	f.startSurvey()
	select {
	case <-f.survey.ended:
	case <-time.After(surveyPatience):
	}

	// What the editor asked for just before it left is still recorded.
	defer f.guarded(f.workspace.save)
	defer f.runActions()
	defer f.reading.Wait()

	for reload := true; f.ctx.Err() == nil; {
		asked := f.runActions()
		f.guarded(func() {
			// Events that come during a load wait in the watcher, so the last write always wins.
			paths := f.watcher.Drain()
			if f.changed(paths, false) || asked || reload || f.overtaken && f.workspace.automatic() {
				f.overtaken = false
				f.idleLoads++
				if news := f.load(asked); news || slices.ContainsFunc(paths, f.workspace.isReport) {
					f.idleLoads = 0
				}
			}
		})
		if f.idleLoads > maxIdleLoads {
			f.idleLoads = maxIdleLoads
			time.Sleep(idlePause)
		}

		var deadline <-chan time.Time
		if at := f.workspace.deadline(); !at.IsZero() {
			deadline = time.After(max(time.Until(at), 50*time.Millisecond))
		}
		reload = false
		select {
		case <-f.wake:
		case <-f.watcher.Changed():
		case <-deadline:
			reload = true
		case <-f.ctx.Done():
		}
	}
}

func (f *Follower) runActions() (reload bool) {
	f.mu.Lock()
	actions := f.queue
	f.queue = nil
	f.mu.Unlock()
	for _, action := range actions {
		f.guarded(func() { reload = action() || reload })
	}
	return reload
}

// guarded keeps the Follower alive through a fault, with its memory of the reports dropped.
func (f *Follower) guarded(work func()) {
	err := fault.Contain(work)
	if err == nil {
		return
	}
	clear(f.workspace.reports)
	clear(f.workspace.projects)
	if err.Error() != f.lastFault {
		f.lastFault = err.Error()
		f.listener.Failed("Loading failed with an " + f.lastFault)
	}
}

// load tells the listener of a snapshot that was asked for or differs from the last, and reports whether it did.
func (f *Follower) load(asked bool) (news bool) {
	loaded, err := f.loadAndWatch()
	if err != nil {
		if f.ctx.Err() == nil {
			f.listener.Cancelled()
		}
		return true
	}
	if news = asked || !f.alreadyShown(loaded); news {
		f.show(loaded)
	}
	f.workspace.save()
	for _, p := range f.workspace.projects {
		f.readCode(p)
		f.listenTo(p.store)
	}
	return news
}

// readCode finds, beside the loads, the code that a project's new runs saw.
func (f *Follower) readCode(p *project) {
	read := f.workspace.codeReading(p)
	if read == nil || p.readingCode {
		return
	}
	p.readingCode = true
	f.reading.Go(func() {
		var marks map[uint64]code.Mark
		_ = fault.Contain(func() { marks = read(f.ctx) })
		f.change(func() {
			p.history.SetCode(marks)
			p.readingCode = marks == nil // A fault would only come again.
		})
	})
}

// listenTo loads again when another process has stored a run first, whose facts then count.
func (f *Follower) listenTo(kept *store.Store) {
	if kept == nil || f.listening[kept] {
		return
	}
	f.listening[kept] = true
	go func() {
		for f.ctx.Err() == nil {
			select {
			case <-kept.Overtaken():
				f.do(func() bool {
					f.overtaken = true
					return false
				})
			case <-f.ctx.Done():
			}
		}
	}()
}

// loadAndWatch watches before anyone sees the load, who can so rely on the next change being seen.
func (f *Follower) loadAndWatch() (*snapshot.Snapshot, error) {
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	defer f.listener.Began("Reading test reports", cancel).End()
	defer f.watch()
	return f.workspace.Load(ctx, f.show)
}

func (f *Follower) show(loaded *snapshot.Snapshot) {
	// At first "no report" is not said, nor pytest's cache shown, while the walk may yet find one, or one is being written.
	undecided := !f.surveyed() || !f.workspace.deadline().IsZero()
	if (f.shown == nil || f.shown.Partial) && undecided && !hasReport(loaded) {
		loaded = &snapshot.Snapshot{Folders: loaded.Folders, Roots: loaded.Roots, Sources: loaded.Sources, Partial: true}
	}
	f.shown = loaded
	f.workspace.answered = f.workspace.answered || !loaded.Partial
	f.listener.Loaded(loaded)
}

func hasReport(s *snapshot.Snapshot) bool { return len(s.Reports) > 0 && !s.Reports[0].Fallback() }

// alreadyShown relies on a Report being the same value only while its sources are the same too.
func (f *Follower) alreadyShown(now *snapshot.Snapshot) bool {
	was := f.shown
	return was != nil && !was.Partial && slices.Equal(was.Reports, now.Reports) && slices.Equal(was.Problems, now.Problems) &&
		was.Selected == now.Selected && was.Unsettled == now.Unsettled && reflect.DeepEqual(was.Folders, now.Folders) && reflect.DeepEqual(was.Roots, now.Roots)
}
