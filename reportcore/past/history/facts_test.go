package history

import (
	"maps"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/result"
)

func TestOnlyDurationsThatAreNotBriefAreKept(t *testing.T) {
	record := Record{Tests: []ID{7, 8, 9}}
	record.noteFacts(&result.Run{Cases: []result.Case{{Duration: 3 * time.Second},
		{Duration: time.Millisecond}, {Duration: 120 * time.Millisecond}}})
	got := maps.Collect(record.Durations())
	if !record.Timed || !maps.Equal(got, map[ID]time.Duration{7: 3 * time.Second, 9: 120 * time.Millisecond}) {
		t.Errorf("got %v", got)
	}
}
