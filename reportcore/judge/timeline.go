// Package judge decides, from a test's outcomes alone, which of its failures
// still stand and what its verdict is. It reads no file and no clock.
package judge

import (
	"slices"

	"pytest-report-lsp/reportcore/code"
	"pytest-report-lsp/reportcore/result"
)

// Run is one session of a test runner.
type Run struct {
	Series int            // the runs of one environment share a number
	Order  result.Instant // its place in the history, which need not be when it ran
	Start  result.Instant
	End    result.Instant // or when its report came, if that is later: only an edit after both is news
	Code   code.Mark
	// Plain is set for a run that wrote no report, and is known only from pytest's cache.
	Plain          bool
	Total, Failing int
	Timed          bool   // its tests' durations are known
	SeriesName     string // set for a series on show, where there are several
}

// proven reports whether the run's code is known. Nothing says when a plain run began, so an edit may have come during it.
func (r *Run) proven() bool { return r.Code.Version != 0 && !r.Plain }

// Timeline is a project's runs, oldest first.
type Timeline []Run

// Compare says how the code of two entries' runs compares.
func (t Timeline) Compare(a, b Entry) code.Relation {
	earlier, later := &t[min(a.Run(), b.Run())], &t[max(a.Run(), b.Run())]
	return code.Compare(earlier.Code, earlier.End, later.Code)
}

// Changed reports whether two entries' runs are known to have been on different code.
func (t Timeline) Changed(a, b Entry) bool { return t.Compare(a, b) == code.Changed }

// Series is that of an entry's run.
func (t Timeline) Series(e Entry) int { return t[e.Run()].Series }

// sameConditions reports whether two entries' runs are of one series, and proven to be on the same code.
func (t Timeline) sameConditions(a, b Entry) bool {
	one, other := &t[a.Run()], &t[b.Run()]
	return one.Series == other.Series && one.Code.Version == other.Code.Version && one.proven() && other.proven()
}

// bySeries parts a trail, in the order in which its series begin. The caller must not change the parts.
func (t Timeline) bySeries(trail Trail) (parts []Trail) {
	if len(trail) > 0 && t.isOneSeries(trail) {
		return []Trail{trail}
	}
	index := map[int]int{}
	for _, entry := range trail {
		i, known := index[t.Series(entry)]
		if !known {
			i, index[t.Series(entry)], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[i] = append(parts[i], entry)
	}
	return parts
}

func (t Timeline) isOneSeries(trail Trail) bool {
	return !slices.ContainsFunc(trail, func(e Entry) bool { return t.Series(e) != t.Series(trail[0]) })
}

// Entry is one outcome of one test. It is packed, as a project has millions.
type Entry uint32

// NewEntry takes an index into a Timeline.
func NewEntry(run int, outcome result.Outcome) Entry { return Entry(run)<<8 | Entry(outcome) }

// Run is an index into the Timeline.
func (e Entry) Run() int { return int(e >> 8) }

// Outcome is how the test ended in that run.
func (e Entry) Outcome() result.Outcome { return result.Outcome(e & 0xff) }

func (e Entry) failing() bool { return e.Outcome().Failing() }
func (e Entry) passing() bool { return e.Outcome().Passing() }
func (e Entry) decided() bool { return e.failing() || e.passing() }

// Trail is one test's outcomes, oldest first.
type Trail []Entry

// where returns the trail itself if it keeps every entry.
func (t Trail) where(keep func(Entry) bool) Trail {
	drop := func(e Entry) bool { return !keep(e) }
	if !slices.ContainsFunc(t, drop) {
		return t
	}
	return slices.DeleteFunc(slices.Clone(t), drop)
}

// Troubled reports whether the test ever failed or needed a retry.
func (t Trail) Troubled() bool {
	return slices.ContainsFunc(t, func(e Entry) bool { return e.Outcome().Troubled() })
}

// Letters spells the last n outcomes: P for a pass, F for a failure, S for a skip.
func (t Trail) Letters(n int) string {
	letters := make([]byte, 0, n)
	for _, entry := range t[max(0, len(t)-n):] {
		letters = append(letters, entry.Outcome().Letter())
	}
	return string(letters)
}

// Window keeps the last n outcomes of each series.
func (t Timeline) Window(trail Trail, n int) Trail {
	if len(trail) <= n {
		return trail
	}
	if t.isOneSeries(trail) {
		return trail[len(trail)-n:]
	}
	var kept Trail
	counts := map[int]int{}
	for _, entry := range slices.Backward(trail) {
		counts[t.Series(entry)]++
		if counts[t.Series(entry)] <= n {
			kept = append(kept, entry)
		}
	}
	slices.Reverse(kept)
	return kept
}
