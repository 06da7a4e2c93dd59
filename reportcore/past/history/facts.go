package history

import (
	"context"
	"iter"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/system/parallel"
)

// tick is the unit of the durations that are kept.
const tick = 10 * time.Millisecond

// noteFacts keeps what verdicts need of a run's messages and durations, while those are at hand.
func (r *Record) noteFacts(run *result.Run) {
	r.Times, r.Causes = timesOf(run), causesOf(run.Tests(r.Attempts))
	r.Ticks = result.NewSparse(func(yield func(int, uint64) bool) {
		for i, c := range run.Tests(r.Attempts) {
			r.Timed = r.Timed || c.Duration > 0
			if c.Duration >= timeline.Brief && !yield(i, uint64(c.Duration/tick)) {
				return
			}
		}
	})
}

// causesOf reads the messages side by side, as a run can have thousands.
func causesOf(tests iter.Seq2[int, *result.Case]) result.Sparse {
	type failure struct {
		*result.Case
		position int
		cause    result.Cause
	}
	var failures []failure
	for i, c := range tests {
		if c.Failed() != nil {
			failures = append(failures, failure{Case: c, position: i})
		}
	}
	// A message that cannot be read has no cause, and so is never excused.
	_ = parallel.Each(context.Background(), parallel.Cores, len(failures), func(_ *struct{}, i int) {
		failures[i].cause = lang.CauseOf(failures[i].Case)
	})
	return result.NewSparse(func(yield func(int, uint64) bool) {
		for _, f := range failures {
			if !yield(f.position, uint64(f.cause)) {
				return
			}
		}
	})
}

// Durations yields the tests that took timeline.Brief or longer.
func (r *Record) Durations() iter.Seq2[ID, time.Duration] {
	return func(yield func(ID, time.Duration) bool) {
		for i, ticks := range r.Ticks.Below(len(r.Tests)) {
			if !yield(r.Tests[i], time.Duration(ticks)*tick) {
				return
			}
		}
	}
}

// NeedMessages lists those of a report's records whose messages count: the ones with a failure that is its test's last
// result, and the ones with enough more failures than usual to be an outage.
func (h *History) NeedMessages(report string) (records []*Record) {
	var counts []int
	for _, record := range h.byReport[report] {
		counts = append(counts, record.Failing)
	}
	slices.Sort(counts)
	for _, record := range h.byReport[report] {
		if record.Open || record.Failing >= counts[len(counts)/4]*5/4+timeline.OutageSize {
			records = append(records, record)
		}
	}
	return records
}

// SetMessages gives a record that has not been saved yet its run in full.
func (r *Record) SetMessages(run *result.Run) {
	r.noteFacts(run)
	if r.Open {
		r.failures = failuresOf(run, r)
	}
}
