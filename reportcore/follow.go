package reportcore

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/follow"
	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/past/store"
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

// A Follower keeps a Workspace loaded as its files change. Its methods return at once.
type Follower struct {
	listener Listener
	stop     context.CancelFunc
	ended    chan struct{}

	loop *follow.Loop

	// The rest belongs to the goroutine of run.
	ctx          context.Context
	workspace    *Workspace
	watcher      *watch.Watcher
	walker       *follow.Repeater
	refreshAsked bool // the next walk is for a refresh that the user asked for
	explorer     explorer
	code         codeFollower
	runs         runFollower
	shown        *snapshot.Snapshot // the last that the listener got
	listening    map[*store.Store]bool
	overtaken    bool // another process has stored a run since the last load
	// codeNews is set when a reading of the code or a blame calls for a load, and onlyCode when nothing else does.
	codeNews, onlyCode bool
}

// Follow starts to follow a workspace.
func Follow(config Config, listener Listener) *Follower {
	f := &Follower{listener: listener, workspace: Open(config), listening: map[*store.Store]bool{}, ended: make(chan struct{})}
	f.ctx, f.stop = context.WithCancel(context.Background())
	f.workspace.tracker.Following = true
	f.loop = follow.New(follow.Work{
		Matters: func(paths []string) bool {
			f.onlyCode = !f.changed(paths, false) && (!f.overtaken || !f.workspace.tracker.AutoRefresh())
			return !f.onlyCode || f.codeNews
		},
		IsReport: f.workspace.tracker.IsReport,
		Load:     f.load,
		Deadline: func() time.Time { return f.workspace.tracker.Deadline(f.workspace.cacheDue) },
		Failed:   f.failed,
	})
	f.walker = follow.NewRepeater(f.loop, f.nextWalk, f.workspace.tracker.AutoRefresh)
	go f.run()
	return f
}

// firstWalkWait is how long the first load waits for the walk, so that a small workspace is shown whole, once.
const firstWalkWait = 10 * time.Millisecond

func (f *Follower) run() {
	defer close(f.ended)
	f.watcher = watch.New()
	defer f.watcher.Close()
	f.loop.Guard(f.workspace.readSettings)
	f.walker.Start()
	f.walker.Wait(firstWalkWait)
	f.loop.Run(f.ctx, f.watcher)
	f.loop.Guard(f.workspace.save)
}

// failed drops the memory of the reports, which a fault may have left half changed.
func (f *Follower) failed(err error, repeated bool) {
	f.workspace.tracker.DropReports()
	clear(f.workspace.projects)
	f.workspace.last = nil
	f.workspace.overlays = nil
	if !repeated {
		f.listener.Failed("Loading failed with an " + err.Error())
	}
}

// nextWalk returns the work of walking the folders for reports in unusual places.
func (f *Follower) nextWalk() follow.Job {
	tracker, folders, asked := f.workspace.tracker, f.workspace.config.Folders, f.refreshAsked
	f.refreshAsked = false
	return func() func() bool {
		walks := walk(f.ctx, folders)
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
	return !slices.ContainsFunc(f.workspace.config.Folders, func(folder string) bool {
		_, done := f.workspace.tracker.Walks[folder]
		return !done
	})
}

// Close stops following, and waits for history to be saved.
func (f *Follower) Close() error {
	f.stop()
	select {
	case <-f.ended:
		return f.workspace.Close()
	case <-time.After(closeTimeout):
		return errors.New("a load did not end in time")
	}
}

// Configure replaces the folders and the editor's settings.
func (f *Follower) Configure(config Config) {
	f.loop.Do(func() bool {
		before := f.workspace.folders
		f.workspace.Configure(config)
		f.workspace.readSettings()
		if !f.walked() {
			f.walker.Start()
		}
		return !reflect.DeepEqual(before, f.workspace.folders)
	})
}

// Select narrows the view to one report or root, or with an empty path, widens it again.
func (f *Follower) Select(path string) { f.loop.Change(func() { f.workspace.Select(path) }) }

// Forget clears history.
func (f *Follower) Forget(what Forgetting) { f.loop.Change(func() { f.workspace.Forget(what) }) }

// Refresh looks for reports again, and loads.
func (f *Follower) Refresh() {
	f.loop.Change(func() {
		f.workspace.tracker.DropListings()
		f.workspace.tracker.Distrust()
		f.workspace.tracker.Resume()
		f.refreshAsked = true
		for _, p := range f.workspace.projects {
			p.read.due = p.read.tree != nil
		}
		f.walker.StartNow()
	})
}

// Opened is a hint that the user has moved, perhaps to a project with a report of its own.
func (f *Follower) Opened() {
	f.loop.Do(func() bool {
		if f.workspace.tracker.AutoRefresh() {
			f.walker.Start()
		}
		return false
	})
}

// Saved is a hint that the editor saved a file.
func (f *Follower) Saved(path string) {
	f.loop.Do(func() bool {
		if f.workspace.tracker.AutoRefresh() {
			f.walker.Start()
		}
		f.codeChanged([]string{path})
		return f.matters([]string{path})
	})
}

// Changed takes file events from the editor.
func (f *Follower) Changed(paths []string) { f.loop.Do(func() bool { return f.changed(paths, true) }) }

// quickWatches are set in about a millisecond.
const quickWatches = 100

// load tells the listener of a snapshot that was asked for or differs from the last, and reports whether it did.
func (f *Follower) load(asked bool) (news bool) {
	waiting := !f.workspace.tracker.Deadline(f.workspace.cacheDue).IsZero()
	inFull := asked || waiting || !f.codeNews || !f.onlyCode || f.workspace.last == nil
	asked, f.codeNews, f.overtaken = asked || f.codeNews, false, f.overtaken && !inFull
	loaded, err := f.loadSnapshot(inFull)
	// Watches come first, so that no change after the results are shown is missed. Only a great many would be felt.
	if folders := f.foldersToWatch(); len(folders) <= quickWatches {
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
	news = asked || !f.alreadyShown(loaded)
	if news {
		f.show(loaded)
	}
	f.workspace.save()
	f.readCode()
	f.tick()
	for _, p := range f.workspace.projects {
		f.blame(p)
		f.listenTo(p.store)
	}
	return news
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
				f.loop.Do(func() bool {
					f.overtaken = true
					return false
				})
			case <-f.ctx.Done():
			}
		}
	}()
}

func (f *Follower) loadSnapshot(inFull bool) (*snapshot.Snapshot, error) {
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	defer f.listener.Began("Reading test reports", cancel).End()
	if !inFull {
		return f.workspace.judgeAgain(ctx)
	}
	f.workspace.importing = f.listCode
	defer f.dropListings()
	began := clock.Now()
	f.workspace.imported = func() { f.readCodeFirst(began) }
	return f.workspace.Load(ctx, f.show)
}

func (f *Follower) show(loaded *snapshot.Snapshot) {
	// At first "no report" is not said, nor pytest's cache shown, while the walk may yet find one, or one is being written.
	undecided := !f.walked() || !f.workspace.tracker.Deadline(f.workspace.cacheDue).IsZero()
	if (f.shown == nil || f.shown.Partial) && undecided && !hasReport(loaded) {
		loaded = &snapshot.Snapshot{Folders: loaded.Folders, Roots: loaded.Roots, Sources: loaded.Sources, Partial: true}
	}
	f.shown = loaded
	f.workspace.answered = f.workspace.answered || !loaded.Partial
	f.listener.Loaded(loaded)
}

func hasReport(s *snapshot.Snapshot) bool { return len(s.Reports) > 0 && !s.Reports[0].Fallback() }

// alreadyShown compares Reports by pointer: a project makes new ones whenever its runs or sources change.
func (f *Follower) alreadyShown(now *snapshot.Snapshot) bool {
	was := f.shown
	return was != nil && !was.Partial && was.Overlay == nil && slices.Equal(was.Reports, now.Reports) && slices.Equal(was.Problems, now.Problems) &&
		was.Selected == now.Selected && was.ReadingCode == now.ReadingCode && was.Summary == now.Summary &&
		reflect.DeepEqual(was.Folders, now.Folders) && reflect.DeepEqual(was.Roots, now.Roots)
}
