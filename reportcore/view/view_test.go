package view

import (
	"context"
	"errors"
	"testing"

	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/snapshot"
)

func TestRunStopsAtTheNextTest(t *testing.T) {
	v := New(&snapshot.Snapshot{Sources: source.NewCache()})
	ctx, cancel := context.WithCancel(t.Context())
	err := v.Run(ctx, func() error {
		cancel()
		v.Place(&snapshot.Test{})
		return errors.New("the work went on")
	})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
