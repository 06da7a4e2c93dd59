package track

import (
	"context"

	"pytest-report-lsp/reportcore/system/fault"
	"pytest-report-lsp/reportcore/system/parallel"
)

// inParallel does something with each item, and tells failed of one that panics.
func inParallel[Scratch, T any](items []T, do func(*Scratch, T), failed func(T, error)) {
	_ = parallel.Each(context.Background(), parallel.Cores, len(items), func(scratch *Scratch, i int) {
		if err := fault.Contain(func() { do(scratch, items[i]) }); err != nil {
			failed(items[i], err)
		}
	})
}
