package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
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
