// Package follow keeps a workspace loaded as its files change. It decides when to load, one load at a time,
// and runs the slow jobs beside the loads.
package follow

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/watch"
)

// Listener is told what a Follower does, from the Follower's goroutines.
type Listener struct {
	Loaded func(*snapshot.Snapshot)
	// Began announces work that may be long. The Task is told how it goes.
	Began func(title string, cancel func()) Task
	// Cancelled says that a load ended with no Snapshot.
	Cancelled func()
	Failed    func(message string)
}

// Task follows one piece of work.
type Task struct {
	Progress func(done, total int)
	End      func()
}

// A Follower keeps a Workspace loaded. Its methods return at once.
type Follower struct {
	listener Listener
	stop     context.CancelFunc
	ended    chan struct{}
	loop     *Loop

	// The rest belongs to the goroutine of run.
	ctx          context.Context
	workspace    *reportcore.Workspace
	newWatcher   func(polled bool) watcher
	watcher      watcher
	walker       *Repeater
	refreshAsked bool // the next walk is for a refresh that the user asked for
	explorer     explorer
	jobs         jobs
	runs         runs
	shown        *snapshot.Snapshot // the last that the listener got
	// due is set when something other than a file calls for a load, which is shown only if it is news.
	due bool
	// reportsMayDiffer is set until a load has looked for reports, and ended.
	reportsMayDiffer bool
}

// watcher is told which folders to watch, and collects their changes.
type watcher interface {
	Changes
	Set(folders []string)
	Close()
}

// Start follows a workspace until Close is called.
func Start(config reportcore.Config, listener Listener) *Follower {
	return startWith(config, listener, func(polled bool) watcher {
		if polled {
			return watch.New()
		}
		return watch.NewUnpolled()
	})
}

func startWith(config reportcore.Config, listener Listener, newWatcher func(polled bool) watcher) *Follower {
	f := &Follower{
		listener: listener, workspace: reportcore.Open(config), newWatcher: newWatcher, ended: make(chan struct{}),
	}
	f.ctx, f.stop = context.WithCancel(context.Background())
	f.workspace.Tracker.Following = true
	f.loop = New(Work{
		Matters:  f.matters,
		IsReport: f.isReport,
		Load:     f.load,
		Deadline: f.workspace.Deadline,
		Failed:   f.failed,
	})
	f.walker = NewRepeater(f.loop, f.nextWalk, f.workspace.Tracker.AutoRefresh)
	go f.run()
	return f
}

// firstWalkWait is how long the first load waits for the walk, so that a small workspace is shown whole, once.
const firstWalkWait = 10 * time.Millisecond

func (f *Follower) run() {
	defer close(f.ended)
	f.watcher = f.newWatcher(true)
	defer f.watcher.Close()
	f.loop.Guard(f.workspace.ReadSettings)
	f.walker.Start()
	f.walker.Wait(firstWalkWait)
	f.loop.Run(f.ctx, f.watcher)
	f.loop.Guard(f.workspace.Save)
}

func (f *Follower) matters(paths []string) bool {
	changed := f.changed(paths, false)
	f.reportsMayDiffer = f.reportsMayDiffer || changed
	f.workspace.ExpectsRun = changed && slices.ContainsFunc(paths, f.isReport)
	return changed || f.due
}

func (f *Follower) isReport(path string) bool {
	return f.workspace.Tracker.IsReport(path) || f.workspace.IsGrowing(path)
}

func (f *Follower) failed(err error, repeated bool) {
	f.workspace.Reset()
	if !repeated {
		f.listener.Failed("Loading failed with an " + err.Error())
	}
}

// Close stops following, and waits for history to be saved.
func (f *Follower) Close() error {
	const patience = 5 * time.Second
	f.stop()
	select {
	case <-f.ended:
		return f.workspace.Close()
	case <-time.After(patience):
		return errors.New("a load did not end in time")
	}
}

// Configure replaces the folders and the editor's settings.
func (f *Follower) Configure(config reportcore.Config) {
	f.loop.Do(func() bool {
		before := f.workspace.Folders()
		f.workspace.Configure(config)
		f.workspace.ReadSettings()
		if !f.walked() {
			f.walker.Start()
		}
		return !reflect.DeepEqual(before, f.workspace.Folders())
	})
}

// Select narrows the view to one report or root, or with an empty path, widens it again.
func (f *Follower) Select(path string) { f.loop.Change(func() { f.workspace.Select(path) }) }

// Forget clears history.
func (f *Follower) Forget(what reportcore.Forgetting) {
	f.loop.Change(func() { f.workspace.Forget(what) })
}

// Refresh looks for reports again, and loads.
func (f *Follower) Refresh() {
	f.loop.Change(func() {
		f.workspace.Tracker.DropListings()
		f.workspace.Tracker.Distrust()
		f.workspace.Tracker.Resume()
		f.workspace.CodeMayHaveChanged(nil)
		f.refreshAsked = true
		f.walker.StartNow()
	})
}

// Opened is a hint that the user has moved, perhaps to a project with a report of its own.
func (f *Follower) Opened() {
	f.loop.Do(func() bool {
		if f.workspace.Tracker.AutoRefresh() {
			f.walker.Start()
		}
		return false
	})
}

// Saved is a hint that the editor saved a file.
func (f *Follower) Saved(path string) {
	f.loop.Do(func() bool {
		if f.workspace.Tracker.AutoRefresh() {
			f.walker.StartIfCheap()
		}
		f.codeChanged([]string{path})
		return f.workspace.Matters([]string{path})
	})
}

// Changed takes file events from the editor.
func (f *Follower) Changed(paths []string) { f.loop.Do(func() bool { return f.changed(paths, true) }) }

// quickWatches are set in about a millisecond.
const quickWatches = 100

// load tells the listener of a snapshot that was asked for or differs from the last, and reports whether it did.
func (f *Follower) load(asked bool) (news bool) {
	began := clock.Now()
	f.reportsMayDiffer = f.reportsMayDiffer || asked || !f.due || !f.workspace.Deadline().IsZero()
	f.due, f.runs.hasFailure = false, false
	loaded, err := f.loadSnapshot()
	// Watches come first, so that no change after the results are shown is missed. Only a great many would be felt.
	if folders := f.workspace.FoldersToWatch(); len(folders) <= quickWatches {
		f.watcher.Set(folders)
	} else {
		defer f.watcher.Set(folders)
	}
	if err != nil {
		if f.ctx.Err() == nil {
			f.listener.Cancelled()
		}
		return true
	}
	if news = asked || !f.alreadyShown(loaded); news {
		f.show(loaded)
	}
	f.workspace.Save()
	f.startJobs()
	f.followRuns(loaded, clock.Since(began))
	return news || loaded.Summary.Running.Runs > 0
}

func (f *Follower) loadSnapshot() (*snapshot.Snapshot, error) {
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	defer f.listener.Began("Reading test reports", cancel).End()
	if !f.reportsMayDiffer {
		return f.workspace.Reload(ctx)
	}
	loaded, err := f.workspace.Load(ctx, f.show)
	f.reportsMayDiffer = err != nil
	return loaded, err
}

func (f *Follower) show(loaded *snapshot.Snapshot) {
	// At first "no report" is not said, nor pytest's cache shown, while the walk may yet find one,
	// or one is being written.
	undecided := !f.walked() || !f.workspace.Deadline().IsZero()
	if (f.shown == nil || f.shown.Partial) && undecided && !hasReport(loaded) {
		loaded = &snapshot.Snapshot{
			Folders: loaded.Folders, Roots: loaded.Roots, Partial: true,
			Text: loaded.Text, Reruns: loaded.Reruns, Sources: loaded.Sources,
		}
	}
	f.shown = loaded
	f.workspace.Answered = f.workspace.Answered || !loaded.Partial
	f.listener.Loaded(loaded)
}

func hasReport(s *snapshot.Snapshot) bool { return len(s.Reports) > 0 && !s.Reports[0].Fallback() }

// alreadyShown compares Reports by pointer: a project makes new ones whenever its runs or sources change.
func (f *Follower) alreadyShown(now *snapshot.Snapshot) bool {
	was := f.shown
	return was != nil && !was.Partial &&
		slices.Equal(was.Reports, now.Reports) && slices.Equal(was.Problems, now.Problems) &&
		was.Selected == now.Selected && was.ReadingCode == now.ReadingCode && was.Summary == now.Summary &&
		slices.Equal(was.FailedRuns, now.FailedRuns) &&
		reflect.DeepEqual(was.Folders, now.Folders) && slices.EqualFunc(was.Roots, now.Roots, sameRoot)
}

func sameRoot(a, b snapshot.Root) bool {
	same := a.Explored == b.Explored
	a.Explored, b.Explored = nil, nil
	return same && reflect.DeepEqual(a, b)
}
