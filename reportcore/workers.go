package reportcore

import (
	"runtime"
	"sync"
	"sync/atomic"

	"pytest-report-lsp/reportcore/fault"
)

// workers bounds parallel reading, as each holds a whole file in memory.
var workers = min(runtime.GOMAXPROCS(0), 4)

// inParallel does something with each item, and tells failed of one that panics.
// Each worker has its own scratch value.
func inParallel[Scratch, T any](items []T, do func(*Scratch, T), failed func(T, error)) {
	var next atomic.Int64
	work := func() {
		var scratch Scratch
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			if err := fault.Contain(func() { do(&scratch, items[i]) }); err != nil {
				failed(items[i], err)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(workers, len(items)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
