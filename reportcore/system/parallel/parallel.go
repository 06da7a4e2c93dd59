// Package parallel spreads a loop over a few goroutines.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"pytest-report-lsp/reportcore/system/fault"
)

// Cores is how many workers suit work that keeps a processor busy.
// It is bounded, as each may hold a whole report in memory.
// It is fixed before the server adds the spare processors that it keeps for requests.
var Cores = min(runtime.GOMAXPROCS(0), 4)

// Each calls do for every index below count, until ctx ends. Each worker has its
// own scratch value. A call that panics stops no other, and is the error.
func Each[Scratch any](ctx context.Context, workers, count int, do func(scratch *Scratch, i int)) error {
	var next atomic.Int64
	failures := make([]error, max(min(workers, count), 1))
	work := func(worker int) {
		var scratch Scratch
		for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			if err := fault.Contain(func() { do(&scratch, i) }); err != nil {
				failures[worker] = err
			}
		}
	}
	var helpers sync.WaitGroup
	for worker := 1; worker < len(failures); worker++ {
		helpers.Go(func() { work(worker) })
	}
	work(0)
	helpers.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(failures...))
}

// Both calls two functions at once, the first on the caller's goroutine.
// A panic in either goes on once both have ended.
func Both(first, second func()) {
	failure := make(chan error, 1)
	go func() { failure <- fault.Contain(second) }()
	defer func() {
		if err := <-failure; err != nil {
			panic(err)
		}
	}()
	first()
}
