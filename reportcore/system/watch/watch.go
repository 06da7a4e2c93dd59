// Package watch reports changes in a set of folders, which need not exist.
//
// The system's notifications follow a folder rather than its name, and only on
// Windows those below it. So a missing folder is watched through its nearest
// ancestor, and the folders between two wanted ones are watched to see them renamed.
package watch

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// maxPending is how many changed paths are kept before they count as an overflow.
const maxPending = 10_000

// Watcher follows the entries of folders. It is safe for concurrent use.
type Watcher struct {
	changed chan struct{}
	wake    chan struct{} // there are stale paths, or folders to poll
	done    chan struct{}
	close   func()

	// planMu is held across calls to the notifier. On Windows those wait until its
	// events are received, so the goroutine that receives them takes only mu.
	planMu sync.Mutex
	plan   plan

	mu         sync.Mutex
	routes     routes
	pending    map[string]bool
	overflowed bool
	stale      map[string]bool // folders that came, went or were replaced
}

// New returns a Watcher with no folders. Where the system refuses
// notifications, it polls.
func New() *Watcher {
	notifier, _ := newNotifier() // nil on failure
	return start(notifier, systemLimits())
}

// NewUnpolled returns a Watcher that costs nothing at rest. It misses the folders that it would have to poll.
func NewUnpolled() *Watcher {
	notifier, _ := newNotifier()
	limits := systemLimits()
	limits.pollEvery = 0
	return start(notifier, limits)
}

func start(notifier *notifier, limits limits) *Watcher {
	w := &Watcher{
		changed: make(chan struct{}, 1),
		wake:    make(chan struct{}, 1),
		done:    make(chan struct{}),
		pending: map[string]bool{},
		stale:   map[string]bool{},
	}
	w.close = sync.OnceFunc(func() { close(w.done) })
	w.plan = plan{owner: w, notifier: notifier, limits: limits, places: map[string]place{}, watches: map[string]*watch{}}
	if notifier != nil {
		go w.receive(notifier)
	}
	go w.maintain()
	return w
}

// Set replaces the wanted folders, given as absolute paths, and returns once
// they are watched. Those past the limit on watches are polled. The entries of
// a newly wanted folder that changed in the last moments are reported, since
// the caller may have looked before they did.
func (w *Watcher) Set(folders []string) {
	wanted := make([]string, len(folders))
	for i, folder := range folders {
		wanted[i] = filepath.Clean(folder)
	}
	w.withPlan(func(p *plan) { p.want(wanted) })
	signal(w.wake)
}

// Changed receives a value when Drain has something new. One value can stand
// for many changes.
func (w *Watcher) Changed() <-chan struct{} { return w.changed }

// Drain returns the paths that changed since the last call, spelt as in Set.
// A wanted folder among them means that anything in it may have changed.
func (w *Watcher) Drain() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.overflowed {
		maps.Copy(w.pending, w.routes.wanted)
	}
	paths := slices.Sorted(maps.Keys(w.pending))
	w.pending, w.overflowed = map[string]bool{}, false
	return paths
}

// Close stops the Watcher. It does not wait for the system to release the
// watches, which can take many milliseconds.
func (w *Watcher) Close() { w.close() }

func (w *Watcher) withPlan(change func(*plan)) {
	w.planMu.Lock()
	defer w.planMu.Unlock()
	select {
	case <-w.done:
	default:
		change(&w.plan)
	}
}

// maintain moves watches as folders come and go, and polls. It has no timer
// while nothing is polled.
func (w *Watcher) maintain() {
	var tick <-chan time.Time
	for {
		due := false
		select {
		case <-w.done:
			w.planMu.Lock()
			defer w.planMu.Unlock()
			if w.plan.notifier != nil {
				_ = w.plan.notifier.Close()
			}
			return
		case <-tick:
			tick, due = nil, true
		case <-w.wake:
		}
		w.withPlan(func(p *plan) {
			if due {
				p.poll()
			}
			if stale := w.takeStale(); len(stale) > 0 {
				p.renew(stale)
			}
			if tick == nil && p.limits.pollEvery > 0 && len(p.polled)+len(p.awaited) > 0 {
				tick = time.After(p.limits.pollEvery)
			}
		})
	}
}

func (w *Watcher) takeStale() map[string]bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	stale := w.stale
	w.stale = map[string]bool{}
	return stale
}

// report marks paths as changed.
func (w *Watcher) report(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		w.reportLocked(path)
	}
}

func (w *Watcher) reportLocked(path string) {
	if len(w.pending) < maxPending {
		w.pending[path] = true
	} else {
		w.overflowed = true
	}
	signal(w.changed)
}

func signal(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}
