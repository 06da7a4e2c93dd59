package view

import (
	"context"
	"errors"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
)

func TestRunStopsAtTheNextTest(t *testing.T) {
	v := New(&snapshot.Snapshot{Text: source.NewCache().Get})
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

func TestAnExportsDateHasItsZone(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	moment := time.Date(2027, 1, 2, 8, 11, 30, 0, time.UTC)
	for offset, want := range map[int]string{0: "2027-01-02 08:11 UTC", -210: "2027-01-02 04:41 UTC-03:30"} {
		time.Local = time.FixedZone("", offset*60)
		if got := (&View{Exported: true}).When(moment); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
