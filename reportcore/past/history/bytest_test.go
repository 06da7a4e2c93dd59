package history

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
)

func TestSharedHistoriesAreEachTestsOwnOutcomes(t *testing.T) {
	const tests = 30
	passed := result.Outcome(result.Passed)
	ids := rapid.Map(rapid.IntRange(0, tests-1), func(id int) ID { return ID(id) })
	outcomes := rapid.SampledFrom(append(slices.Repeat([]result.Outcome{passed}, 30), result.Outcome(result.Failed), result.Outcome(result.Skipped), passed|result.Retried))
	rapid.Check(t, func(t *rapid.T) {
		lists := rapid.SliceOfN(rapid.SliceOfDistinct(ids, rapid.ID), 1, 4).Draw(t, "lists")
		runs, want := make([]*Run, rapid.IntRange(0, 8).Draw(t, "runs")), make([]timeline.History, tests)
		for i := range runs {
			list := rapid.IntRange(0, len(lists)-1).Draw(t, "list")
			record := &Record{Tests: lists[list], Outcomes: rapid.SliceOfN(outcomes, len(lists[list]), len(lists[list])).Draw(t, "outcomes")}
			record.List, runs[i] = result.Mix(1, uint64(list)+2), &Run{Records: []*Record{record}}
			for position, id := range record.Tests {
				want[id] = append(want[id], timeline.NewEntry(i, record.Outcomes[position]))
			}
			if id := ids.Draw(t, "extra"); !slices.Contains(record.Tests, id) {
				runs[i].Extra, want[id] = []Result{{id, passed}}, append(want[id], timeline.NewEntry(i, passed))
			}
		}
		got := historiesOf(runs, tests)
		for id := range ID(tests) {
			if !slices.Equal(got.of(id), want[id]) {
				t.Fatalf("test %d has %v, want %v", id, got.of(id), want[id])
			}
		}
	})
}
