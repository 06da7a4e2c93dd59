package follow

import (
	"context"
	"slices"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/fault"
)

// A file that is no report, written without pause beside one, must not keep the
// process busy. After maxIdleLoads for nothing, each waits for idlePause.
const (
	maxIdleLoads = 10
	idlePause    = 100 * time.Millisecond
)

// minWait keeps a deadline that has passed from making the loop spin.
const minWait = 50 * time.Millisecond

// Work is what a Loop does. Each function is called on the goroutine of Run.
type Work struct {
	Matters  func(paths []string) bool // whether these changes call for a load
	IsReport func(path string) bool
	Load     func(asked bool) (news bool)
	Deadline func() time.Time // of the next load that needs no change; zero for none
	Failed   func(err error, repeated bool)
}

// Changes collects changed paths until they are drained.
type Changes interface {
	Changed() <-chan struct{}
	Drain() []string
}

// A Job runs on a goroutine of its own, and returns the action that applies its result on the loop's.
type Job func() (apply func() (reload bool))

// Loop runs actions and loads on one goroutine.
type Loop struct {
	work Work
	jobs sync.WaitGroup

	mu    sync.Mutex
	queue []func() (reload bool)
	wake  chan struct{}

	idleLoads int
	lastFault string
}

// New returns a Loop that takes actions, and runs them once Run is called.
func New(work Work) *Loop { return &Loop{work: work, wake: make(chan struct{}, 1)} }

// Do has the loop run an action, and load if it asks. Any goroutine may call it.
func (l *Loop) Do(action func() (reload bool)) {
	l.mu.Lock()
	l.queue = append(l.queue, action)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Change is Do for an action that always needs a load.
func (l *Loop) Change(apply func()) {
	l.Do(func() bool {
		apply()
		return true
	})
}

// Beside runs a job while loads go on. Run waits for it, and applies its result, before it returns.
func (l *Loop) Beside(job Job) { l.jobs.Go(func() { l.Do(job()) }) }

// Run loads once, and then whenever that is called for, until the context ends.
func (l *Loop) Run(ctx context.Context, changes Changes) {
	for due := true; ctx.Err() == nil; due = l.wait(ctx, changes) {
		asked := l.runActions()
		l.Guard(func() {
			// Changes that come during a load wait to be drained, so the last write always wins.
			if paths := changes.Drain(); l.work.Matters(paths) || asked || due {
				l.idleLoads++
				if l.work.Load(asked) || slices.ContainsFunc(paths, l.work.IsReport) {
					l.idleLoads = 0
				}
			}
		})
		if l.idleLoads > maxIdleLoads {
			l.idleLoads = maxIdleLoads
			time.Sleep(idlePause)
		}
	}
	l.jobs.Wait()
	l.runActions() // What the editor asked for just before it left is still recorded.
}

// wait returns when there may be something to do, and reports whether that is the deadline.
func (l *Loop) wait(ctx context.Context, changes Changes) (due bool) {
	var deadline <-chan time.Time
	if at := l.work.Deadline(); !at.IsZero() {
		deadline = time.After(max(clock.Until(at), minWait))
	}
	select {
	case <-l.wake:
	case <-changes.Changed():
	case <-ctx.Done():
	case <-deadline:
		return true
	}
	return false
}

func (l *Loop) runActions() (reload bool) {
	l.mu.Lock()
	actions := l.queue
	l.queue = nil
	l.mu.Unlock()
	for _, action := range actions {
		l.Guard(func() { reload = action() || reload })
	}
	return reload
}

// Guard keeps the loop's goroutine alive through a panic.
func (l *Loop) Guard(work func()) {
	if err := fault.Contain(work); err != nil {
		l.work.Failed(err, err.Error() == l.lastFault)
		l.lastFault = err.Error()
	}
}
