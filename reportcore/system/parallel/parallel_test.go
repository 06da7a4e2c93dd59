package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/system/fault"
)

func TestAPanicOnAnyWorkerIsAnErrorAndStopsNoOther(t *testing.T) {
	calls := make([]int, 100)
	err := Each(t.Context(), 4, len(calls), func(_ *struct{}, i int) {
		calls[i]++
		panic("in a worker")
	})
	if err == nil || !strings.Contains(err.Error(), "in a worker") || slices.Min(calls) != 1 || slices.Max(calls) != 1 {
		t.Errorf("%v after %v", err, calls)
	}
}

func TestCancellingEndsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	err := Each(ctx, 1, 100, func(*struct{}, int) {
		calls++
		cancel()
	})
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("%v after %d calls", err, calls)
	}
}

func TestAPanicInEitherOfBothWaitsForTheOther(t *testing.T) {
	for panicking := range 2 {
		var ended [2]bool
		work := func(i int) func() {
			return func() {
				if ended[i] = true; i == panicking {
					panic("in one")
				}
			}
		}
		if err := fault.Contain(func() { Both(work(0), work(1)) }); err == nil || !strings.Contains(err.Error(), "in one") || ended != [2]bool{true, true} {
			t.Errorf("%v after %v", err, ended)
		}
	}
}
