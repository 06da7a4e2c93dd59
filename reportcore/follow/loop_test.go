package follow

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
)

// world is a disk of one value, its watcher, and a record of what each load saw.
type world struct {
	*Loop
	stop func()

	changed chan struct{}
	mu      sync.Mutex
	pending []string
	value   int
	seen    []int
	due     time.Time
	faults  []bool // whether each was a repeat
}

// start runs a loop whose loads take some time, and which brings news when the value has changed.
func start(t *testing.T, loadTakes time.Duration) *world {
	w := &world{changed: make(chan struct{}, 1)}
	w.Loop = New(Work{
		Matters:  func(paths []string) bool { return slices.Contains(paths, "report") || slices.Contains(paths, "log") },
		IsReport: func(path string) bool { return path == "report" },
		Load: func(bool) bool {
			w.mu.Lock()
			news := len(w.seen) == 0 || w.seen[len(w.seen)-1] != w.value
			w.seen = append(w.seen, w.value)
			w.mu.Unlock()
			if !clock.Now().Before(w.due) {
				w.due = time.Time{}
			}
			time.Sleep(loadTakes)
			return news
		},
		Deadline: func() time.Time { return w.due },
		Failed:   func(_ error, repeated bool) { w.faults = append(w.faults, repeated) },
	})
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { w.Run(ctx, w) })
	w.stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(w.stop)
	synctest.Wait()
	return w
}

func (w *world) Changed() <-chan struct{} { return w.changed }

func (w *world) Drain() (paths []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths, w.pending = w.pending, nil
	return paths
}

func (w *world) write(path string, value int) {
	w.mu.Lock()
	w.pending, w.value = append(w.pending, path), value
	w.mu.Unlock()
	select {
	case w.changed <- struct{}{}:
	default:
	}
	synctest.Wait()
}

func (w *world) loadsAfter(wait time.Duration) []int {
	time.Sleep(wait)
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.seen)
}

func equal[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWritesDuringALoadGiveOneMoreThatSeesTheLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := start(t, time.Second)
		for value := range 3 {
			w.write("report", value+1)
		}
		equal(t, w.loadsAfter(time.Hour), 0, 3)
		w.write("unrelated", 4)
		equal(t, w.loadsAfter(time.Hour), 0, 3)
	})
}

func TestOnlyLoadsForNothingAreSlowedDown(t *testing.T) {
	for path, want := range map[string]int{"log": 1 + maxIdleLoads + 1 + 9, "report": 1 + 100} {
		synctest.Test(t, func(t *testing.T) {
			w := start(t, 0)
			for range 100 {
				time.Sleep(10*time.Millisecond + time.Microsecond)
				w.write(path, 0)
			}
			if got := len(w.loadsAfter(time.Hour)); got != want {
				t.Errorf("a second of writes to the %s gave %d loads, want %d", path, got, want)
			}
		})
	}
}

func TestADeadlineLoadsOnceWithNoChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := start(t, 0)
		w.Do(func() bool {
			w.due = clock.Now().Add(2 * time.Second)
			return false
		})
		equal(t, w.loadsAfter(2*time.Second-1), 0)
		equal(t, w.loadsAfter(1), 0, 0)
		equal(t, w.loadsAfter(time.Hour), 0, 0)
	})
}

func TestLoadsGoOnBesideAJobWhoseResultIsNeverLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, applied := start(t, 0), 0
		readCode := func() func() bool {
			time.Sleep(time.Minute)
			return func() bool {
				applied++
				return true
			}
		}
		w.Beside(readCode)
		w.write("report", 1)
		equal(t, w.loadsAfter(0), 0, 1)
		equal(t, w.loadsAfter(time.Minute), 0, 1, 1)
		w.Beside(readCode)
		w.stop()
		equal(t, []int{applied}, 2)
	})
}

func TestTheLoopOutlivesAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := start(t, 0)
		for range 2 {
			w.Change(func() { panic("a fault") })
		}
		w.write("report", 1)
		equal(t, w.loadsAfter(0), 0, 1)
		equal(t, w.faults, false, true)
	})
}

func TestRepeatedJobsTakeATenthOfTheTimeAndThenStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, began := start(t, 0), time.Now()
		var starts []time.Duration
		job := func() func() bool {
			starts = append(starts, time.Since(began))
			time.Sleep(time.Second)
			return func() bool { return false }
		}
		repeater := NewRepeater(w.Loop, func() Job { return job }, func() bool { return true })
		w.Change(func() { repeater.RepeatFor(15 * time.Second) })
		w.loadsAfter(time.Hour)
		equal(t, starts, 0, 10*time.Second, 20*time.Second)
	})
}
