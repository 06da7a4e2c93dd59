package reports

import (
	"context"
	"runtime"

	"pytest-report-lsp/reportcore/fault"
	"pytest-report-lsp/reportcore/parallel"
)

// workers bounds parallel reading, as each holds a whole file in memory.
var workers = min(runtime.GOMAXPROCS(0), 4)

// inParallel does something with each item, and tells failed of one that panics.
func inParallel[Scratch, T any](items []T, do func(*Scratch, T), failed func(T, error)) {
	_ = parallel.Each(context.Background(), workers, len(items), func(scratch *Scratch, i int) {
		if err := fault.Contain(func() { do(scratch, items[i]) }); err != nil {
			failed(items[i], err)
		}
	})
}
