// Package gate says which of a run's failures count against a change. It compares snapshots, and changes no history.
package gate

import (
	"cmp"
	"fmt"
	"slices"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// Gate says which failures do not count against a run.
type Gate struct {
	Baseline   *snapshot.Snapshot // or nil
	AllowFlaky bool
	// Earlier has builds that are no part of the run's own history, or is nil.
	Earlier *snapshot.Snapshot
}

// Apply returns a snapshot with its Comparison.
func (g Gate) Apply(loaded *snapshot.Snapshot) *snapshot.Snapshot {
	s := *loaded
	s.Comparison = snapshot.Comparison{Differences: map[*snapshot.Test]snapshot.Difference{}, Allowed: map[*snapshot.Test]bool{}}
	if g.Baseline != nil {
		compare(&s, g.Baseline)
	}
	if g.AllowFlaky {
		g.allowFlaky(&s)
	}
	// To let pass the failure that a run stopped at would pass the tests that never ran.
	stopped := slices.ContainsFunc(s.Shown(), func(r *snapshot.Report) bool { return r.StoppedAtFailure })
	switch {
	case slices.ContainsFunc(s.Notable, s.Blocks):
	case stopped && s.Summary.Failing() > 0:
		s.Summary.Interrupted = true
	case g.Baseline != nil && !s.Incomplete && s.Summary.Running.Runs == 0:
		noteCutShort(&s, g.Baseline)
	}
	s.Decide()
	return &s
}

func (g Gate) allowFlaky(s *snapshot.Snapshot) {
	flaky := map[result.TestKey]bool{}
	for _, past := range []*snapshot.Snapshot{g.Baseline, g.Earlier} {
		for i := 0; past != nil && i < len(past.Notable); i++ {
			if test := past.Notable[i]; test.Verdict == judge.Flaky {
				flaky[test.Key.InAnySeries()] = true
			}
		}
	}
	for _, test := range s.Notable {
		if s.Blocks(test) && s.Differences[test] != snapshot.NewTest && (flaky[test.Key.InAnySeries()] || wasFlaky(test)) {
			s.Allowed[test] = true
		}
	}
}

// wasFlaky reports whether a test is proven flaky, or looked so before this run. The run's own failure is no evidence.
func wasFlaky(test *snapshot.Test) bool {
	if test.Verdict != judge.Flaky || test.Reading().Evidence != judge.Pattern {
		return test.Verdict == judge.Flaky
	}
	results := test.Results()
	earlier := slices.DeleteFunc(slices.Clone(test.History), func(e timeline.Entry) bool {
		return slices.ContainsFunc(results, func(now *snapshot.Test) bool { return now.Entry == e })
	})
	if len(earlier) == 0 {
		return false
	}
	before := snapshot.Test{Report: test.Report, History: earlier, Entry: earlier[len(earlier)-1]}
	return before.Reading().Verdict == judge.Flaky
}

func resultsByKey(s *snapshot.Snapshot) map[result.TestKey][]*snapshot.Test {
	results := make(map[result.TestKey][]*snapshot.Test, len(s.Tests))
	for _, test := range s.Tests {
		results[test.Key.InAnySeries()] = append(results[test.Key.InAnySeries()], test.Results()...)
	}
	return results
}

func compare(s, baseline *snapshot.Snapshot) {
	s.HasBaseline = true
	before, likeness := resultsByKey(baseline), likenesses{}
	for _, test := range s.Tests {
		if difference := likeness.difference(test.Results(), before[test.Key.InAnySeries()]); difference != "" {
			s.Differences[test] = difference
		}
	}
	// Fewer reports are no loss if every test still ran, as after a change in the number of shards.
	has, had := countRuns(s), countRuns(baseline)
	if has >= had {
		return
	}
	now, lacking := resultsByKey(s), 0
	for key, results := range before {
		lacking += max(0, len(results)-len(now[key]))
	}
	s.Incomplete = lacking > 0
	if s.Incomplete {
		s.Problems = append(slices.Clip(s.Problems),
			fmt.Sprintf("a report is missing: the baseline has %d and this run has %d, which lack %d of its results", had, has, lacking))
	}
}

func countRuns(s *snapshot.Snapshot) (count int) {
	for _, report := range s.Reports {
		if !report.Superseded && !report.Fallback() {
			count++
		}
	}
	return count
}

// likenesses remembers how many words the series of two reports share.
type likenesses map[[2]*snapshot.Report]int

func (l likenesses) of(a, b *snapshot.Report) int {
	pair := [2]*snapshot.Report{a, b}
	if _, known := l[pair]; !known {
		l[pair] = layout.SharedWords(layout.SeriesName("", a.Name), layout.SeriesName("", b.Name))
	}
	return l[pair]
}

// difference compares each result with the baseline's in the series that is named most alike,
// so that an old failure on one version of Python does not excuse a new one on another.
func (l likenesses) difference(now, before []*snapshot.Test) (difference snapshot.Difference) {
	if len(now) > 0 && len(before) == 0 {
		return snapshot.NewTest
	}
	for _, test := range now {
		best, failed := -1, false
		for _, old := range before {
			if likeness := l.of(test.Report, old.Report); likeness > best {
				best, failed = likeness, old.Status.Failing()
			} else if likeness == best {
				failed = failed && old.Status.Failing()
			}
		}
		previous := result.Passed
		if failed {
			previous = result.Failed
		}
		switch change := judge.ChangeFrom(previous, test.Status); {
		case change == judge.NewError:
			return snapshot.NewFailure
		case test.Status.Failing():
			difference = snapshot.StillFailing
		case change == judge.NoLongerFailing:
			difference = cmp.Or(difference, snapshot.Fixed)
		}
	}
	return difference
}
