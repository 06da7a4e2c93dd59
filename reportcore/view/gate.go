package view

import (
	"slices"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// Failures are the failing tests, by what they mean for a change.
type Failures struct {
	// New count against the run, and did not fail before: in the baseline if there is one, else in their last run.
	New []*snapshot.Test
	// Other count against it too. With a baseline there are none.
	Other               []*snapshot.Test
	Old, Flaky, Carried []*snapshot.Test
}

// Failures sorts the failing tests, each kind in report order.
func (v *View) Failures() (f Failures) {
	for _, test := range v.Notable {
		switch {
		case !test.Status.Failing():
		case test.Presence != snapshot.InRun:
			f.Carried = append(f.Carried, test)
		case v.Allowed[test]:
			f.Flaky = append(f.Flaky, test)
		case !v.Blocks(test):
			f.Old = append(f.Old, test)
		case v.HasBaseline || test.Change()&judge.NewError != 0 && test.Verdict != judge.Flaky:
			f.New = append(f.New, test)
		default:
			f.Other = append(f.Other, test)
		}
	}
	return f
}

// FailureGroup is the failures of one kind, under their heading.
type FailureGroup struct {
	Heading string
	Tests   []*snapshot.Test
	Blocks  bool // they count against the run
}

// Groups lists every kind, the most urgent first. A group can be empty.
func (f Failures) Groups() []FailureGroup {
	return []FailureGroup{
		{Count(len(f.New), "new failure"), f.New, true},
		{Count(len(f.Other), "failing test"), f.Other, true},
		{Count(len(f.Old), "failure") + " as in the baseline", f.Old, false},
		{Count(len(f.Flaky), "flaky failure") + " allowed", f.Flaky, false},
		{Count(len(f.Carried), "carried failure"), f.Carried, false},
	}
}

// OutcomeLine says in a line whether the run passes, and what was let pass.
func (v *View) OutcomeLine() string {
	f := v.Failures()
	word, other := "Passed", "failure"
	var doubts []string
	if len(v.FailedRuns) > 0 {
		doubts = append(doubts, "the run itself failed")
	}
	if v.Untrusted() || v.Missing {
		doubts = append(doubts, "a report is missing or unreadable")
	}
	if v.Summary.Interrupted {
		doubts = append(doubts, "the run was interrupted")
	}
	if v.IsRunning() {
		doubts = append(doubts, "the run is still going on")
	}
	if len(f.New) > 0 {
		other = "other failure"
	}
	switch outcome := v.Summary.Outcome; {
	case outcome == snapshot.Failed:
		word = "Failed"
	case outcome == snapshot.Unfinished:
		word = "Incomplete"
	case v.Summary.Passing()+v.Summary.Failing() == 0:
		word = "No test ran"
	case outcome == snapshot.Partial:
		word = "No new failure"
	}
	groups := f.Groups()
	groups[1].Heading = Count(len(f.Other), other) // In a sentence, "failing tests" would seem to be all of them.
	var counts []string
	for _, group := range groups {
		if len(group.Tests) > 0 {
			counts = append(counts, group.Heading)
		}
	}
	return Join(": ", word, Join(", ", append(counts, doubts...)...))
}

// FailsIn names the environments in which a test fails. It is empty when there is only one.
func (v *View) FailsIn(test *snapshot.Test) string {
	var names []string
	for _, each := range test.Results() {
		if each.Status.Failing() {
			names = append(names, each.Run().SeriesName)
		}
	}
	slices.Sort(names)
	return Join(", ", slices.Compact(names)...)
}
