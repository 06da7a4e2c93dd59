package history

import (
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang"
)

// tick is the unit of the durations that are kept.
const tick = 10 * time.Millisecond

// noteFacts keeps what verdicts need of a run's messages and durations, while those are at hand.
func (r *Record) noteFacts(run *result.Run) {
	each := func(number func(*result.Case) uint32) result.Sparse {
		return result.NewSparse(func(yield func(int, uint32) bool) {
			for i, c := range run.Tests(r.Attempts) {
				if !yield(i, number(c)) {
					return
				}
			}
		})
	}
	r.Causes, r.Times = each(causeOf), timesOf(run)
	r.Ticks = each(func(c *result.Case) uint32 {
		r.Timed = r.Timed || c.Duration > 0
		if c.Duration < timeline.Brief {
			return 0
		}
		return uint32(c.Duration / tick)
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

// causeOf is a short digest of a failure's error, or zero.
func causeOf(c *result.Case) uint32 {
	if !c.Status.Failing() {
		return 0
	}
	line := lang.ErrorLine(c)
	if line == "" {
		return 0
	}
	// Only its values tell one assertion from another. Other errors name each test's own address, port or path.
	if !strings.Contains(strings.ToLower(line), "assert") {
		line = strings.Join(slices.DeleteFunc(strings.Fields(line), func(word string) bool {
			return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsDigit(r) || r == '/' || r == '\\' })
		}), " ")
	}
	const threeBytes = 1<<21 - 1
	return uint32(xxhash.Sum64String(line)%threeBytes) + 1
}
