// Package gate says which of a run's failures count against a change. It compares snapshots, and changes no history.
package gate

import (
	"slices"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// Gate says which failures do not count against a run.
type Gate struct {
	Baseline *snapshot.Snapshot // or nil
	// Since are the incomplete builds after the baseline, oldest first.
	Since      []*snapshot.Snapshot
	AllowFlaky bool
	// Earlier has builds that are no part of the run's own history.
	Earlier []*snapshot.Snapshot
	// Dropped names the environments whose reports are no longer expected.
	Dropped []string
}

// Apply returns a snapshot with its Comparison.
func (g Gate) Apply(loaded *snapshot.Snapshot) *snapshot.Snapshot {
	s := *loaded
	s.Comparison = snapshot.Comparison{
		Differences: map[*snapshot.Test]snapshot.Difference{}, Allowed: map[*snapshot.Test]bool{},
	}
	s.Problems, s.FailedRuns = slices.Clip(s.Problems), slices.Clip(s.FailedRuns)
	flaky := g.flakyCauses(&s)
	c := newComparison(&s, g.Baseline, g.Since)
	for _, test := range s.Tests {
		difference, unexcused := c.compare(test)
		if difference != "" {
			s.Differences[test] = difference
		}
		// Each environment's failure needs an excuse of its own.
		if g.AllowFlaky && all(unexcused, flaky) {
			s.Allowed[test] = true
		}
	}
	// To let pass the failure that a run stopped at would pass the tests that never ran.
	excusedAll := s.Summary.Failing() > 0 && !slices.ContainsFunc(s.Notable, s.Blocks)
	s.Summary.Interrupted = s.Summary.Interrupted || excusedAll && slices.ContainsFunc(s.Shown(), stoppedAtFailure)
	if g.Baseline != nil && s.Summary.Running.Runs == 0 {
		c.noteSkips()
		c.noteMissed(g.Dropped)
	}
	s.Decide()
	return &s
}

// stoppedAtFailure is also true of pytest's report of a file that it could not collect, after which it runs nothing.
func stoppedAtFailure(report *snapshot.Report) bool {
	uncollected := func(t snapshot.Test) bool { return t.Presence == snapshot.InRun && t.Name == result.CollectionError }
	passed := func(t snapshot.Test) bool { return t.Presence == snapshot.InRun && t.Status.Passing() }
	return report.StoppedAtFailure ||
		slices.ContainsFunc(report.Tests, uncollected) && !slices.ContainsFunc(report.Tests, passed)
}

// flakyCauses returns a function that says whether earlier builds show a failure's cause as flaky.
func (g Gate) flakyCauses(s *snapshot.Snapshot) func(*snapshot.Test) bool {
	troubled := map[result.TestKey][]*snapshot.Test{}
	for _, past := range slices.Concat([]*snapshot.Snapshot{s, g.Baseline}, g.Since, g.Earlier) {
		for i := 0; g.AllowFlaky && past != nil && i < len(past.Tests); i++ {
			if test := past.Tests[i]; test.Facts != nil {
				troubled[test.Key.InAnySeries()] = append(troubled[test.Key.InAnySeries()], test)
			}
		}
	}
	return func(failure *snapshot.Test) bool {
		cause := lang.CauseOf(failure.Case)
		return slices.ContainsFunc(troubled[failure.Key.InAnySeries()], func(known *snapshot.Test) bool {
			runs, history := known.Report.Runs, known.History
			if &runs[0] == &failure.Report.Runs[0] { // The run is no evidence for itself.
				history = history.Where(func(e timeline.Entry) bool { return runs[e.Run()].Order < failure.Run().Order })
			}
			return judge.ShowsFlaky(runs, history, known.Facts, cause)
		})
	}
}
