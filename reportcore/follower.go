package reportcore

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/store"
	"pytest-report-lsp/reportcore/watch"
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

	mu    sync.Mutex
	queue []func() (reload bool)
	wake  chan struct{}

	// The rest belongs to the goroutine of run.
	ctx       context.Context
	workspace *Workspace
	watcher   *watch.Watcher
	survey    surveyor
	explorer  explorer
	shown     *snapshot.Snapshot // the last that the listener got
	listening map[*store.Store]bool
	overtaken bool
	reading   sync.WaitGroup // of code
	idleLoads int
	lastFault string
}

// Follow starts to follow a workspace.
func Follow(config Config, listener Listener) *Follower {
	f := &Follower{listener: listener, workspace: Open(config), listening: map[*store.Store]bool{}, wake: make(chan struct{}, 1), ended: make(chan struct{})}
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
		return f.workspace.Close()
	case <-time.After(flushPatience):
		return errors.New("a load did not end in time")
	}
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
		f.workspace.release()
		f.survey.next, f.survey.asked = time.Time{}, true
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

// Saved is a hint that the editor saved a file.
func (f *Follower) Saved(path string) {
	f.do(func() bool {
		if f.workspace.automatic() {
			f.startSurvey()
		}
		return f.matters([]string{path})
	})
}

// Changed takes file events from the editor.
func (f *Follower) Changed(paths []string) { f.do(func() bool { return f.changed(paths, true) }) }
