package reportcore

import (
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"sync"
	"time"

	"github.com/tliron/commonlog"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/watch"
)

// surveyPatience is how long the first load waits for the walk, so that a small
// workspace is shown whole, once.
const surveyPatience = 10 * time.Millisecond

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

	mu    sync.Mutex
	queue []func() (reload bool)
	wake  chan struct{}

	// The rest belongs to the goroutine of run.
	ctx       context.Context
	workspace *Workspace
	watcher   *watch.Watcher
	survey    surveyor
	explorer  explorer
}

// Follow starts to follow a workspace.
func Follow(config Config, listener Listener) *Follower {
	f := &Follower{listener: listener, workspace: Open(config), wake: make(chan struct{}, 1), ended: make(chan struct{})}
	f.ctx, f.stop = context.WithCancel(context.Background())
	f.workspace.patient = true
	go f.run()
	return f
}

// Close stops following, and waits for history to be saved.
func (f *Follower) Close() error {
	f.stop()
	select {
	case <-f.ended:
	case <-time.After(flushPatience):
	}
	return f.workspace.store.Flush(flushPatience)
}

// do has the Follower's goroutine run an action, and load if it asks.
func (f *Follower) do(action func() (reload bool)) {
	f.mu.Lock()
	f.queue = append(f.queue, action)
	f.mu.Unlock()
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *Follower) change(apply func()) {
	f.do(func() bool {
		apply()
		return true
	})
}

// Configure replaces the folders and the editor's settings.
func (f *Follower) Configure(config Config) {
	f.do(func() bool {
		before := f.workspace.folders
		f.workspace.Configure(config)
		f.workspace.readSettings()
		if !f.surveyed() {
			f.startSurvey()
		}
		return !reflect.DeepEqual(before, f.workspace.folders)
	})
}

// Select narrows the view to one report or root, or with an empty path, widens it again.
func (f *Follower) Select(path string) { f.change(func() { f.workspace.Select(path) }) }

// Forget clears history.
func (f *Follower) Forget(what Forgetting) { f.change(func() { f.workspace.Forget(what) }) }

// Refresh looks for reports again, and loads.
func (f *Follower) Refresh() {
	f.change(func() {
		f.workspace.lookAgain()
		f.survey.next = time.Time{}
		f.startSurvey()
	})
}

// Opened is a hint that the user has moved, perhaps to a project with a report of its own.
func (f *Follower) Opened() {
	f.do(func() bool {
		if f.workspace.automatic() {
			f.startSurvey()
		}
		return false
	})
}

// Saved records that the editor saved a file.
func (f *Follower) Saved(path string) {
	at := time.Now()
	f.do(func() bool {
		if !f.workspace.isReport(path) {
			f.workspace.noteSave(path, at)
		}
		if f.workspace.automatic() {
			f.startSurvey()
		}
		return f.matters([]string{path})
	})
}

// Changed takes file events from the editor.
func (f *Follower) Changed(paths []string) { f.do(func() bool { return f.changed(paths, true) }) }

func (f *Follower) run() {
	defer close(f.ended)
	f.watcher = watch.New()
	defer f.watcher.Close()
	f.workspace.readSettings()
	f.startSurvey()
	select {
	case <-f.survey.ended:
	case <-time.After(surveyPatience):
	}

	for reload := true; f.ctx.Err() == nil; {
		f.mu.Lock()
		actions := f.queue
		f.queue = nil
		f.mu.Unlock()
		f.guarded(func() {
			for _, action := range actions {
				reload = action() || reload
			}
			// Events that come during a load wait in the watcher, so the last write always wins.
			if f.changed(f.watcher.Drain(), false) || reload {
				f.load()
			}
		})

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

// guarded keeps the Follower alive through a fault, with its memory of the reports dropped.
func (f *Follower) guarded(work func()) {
	defer func() {
		if fault := recover(); fault != nil {
			commonlog.GetLogger("load").Errorf("%v\n%s", fault, debug.Stack())
			clear(f.workspace.reports)
			f.listener.Failed(fmt.Sprintf("Loading failed with an internal error: %v", fault))
		}
	}()
	work()
}

func (f *Follower) load() {
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	defer f.listener.Began("Reading test reports", cancel).End()

	if loaded, err := f.workspace.Load(ctx, f.listener.Loaded); err == nil {
		// "No report" is not said, nor pytest's cache shown, while the walk may yet find one.
		if !f.surveyed() && (len(loaded.Reports) == 0 || loaded.Reports[0].Fallback()) {
			loaded = &snapshot.Snapshot{Folders: loaded.Folders, Roots: loaded.Roots, Sources: loaded.Sources, Partial: true}
		}
		// Watching comes first, so that whoever sees this load can rely on the next change being seen.
		f.watch()
		f.listener.Loaded(loaded)
		f.workspace.save()
	} else if f.ctx.Err() == nil {
		f.watch()
		f.listener.Cancelled()
	}
}
