package view

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// How many marks there may be, so that an editor stays usable when everything fails.
const (
	maxPerDef      = 10
	MaxPerFile     = 200
	MaxPerOpenFile = 5000
	MaxInAll       = 5000
	maxLinks       = 20
	maxFileLinks   = 2000 // as a file's marks are all sent again when an edit moves one
	maxListed      = 20   // tests named in one message or hover
)

// Severity is how loud a Mark is.
type Severity uint8

// The severities.
const (
	Error Severity = iota + 1
	Warning
	Information
	Hint
)

// Mark is a diagnostic.
type Mark struct {
	Site     locate.Site
	Severity Severity
	Message  string
	Links    []Link
}

// MarkOptions say how much a file gets.
type MarkOptions struct {
	Limit int // beyond it, one mark counts the remaining failures
	Open  bool
	// FlakyHints marks flaky tests that pass now, for an editor that has no lenses.
	FlakyHints bool
}

// Marks returns a file's diagnostics.
func (v *View) Marks(path string, options MarkOptions) []Mark {
	x := v.files()
	var marks, hints []Mark
	for _, cause := range x.causes[path] {
		if site, found := v.CauseSite(cause); found {
			marks = append(marks, Mark{site, Error, v.causeMessage(cause), v.testLinks(cause.Tests)})
		}
	}
	tests, leftOut := x.tests[path], 0
	if options.Limit <= 0 {
		tests, leftOut = nil, countFailing(tests)
	}
	for _, spot := range v.spots(tests) {
		failing := slices.DeleteFunc(slices.Clone(spot.tests), func(t Placed) bool { return !t.Status.Failing() })
		if len(marks) >= options.Limit {
			leftOut += len(failing)
			continue
		}
		onDef, omitted := v.failureMarks(spot.site, failing, options.Limit-len(marks))
		marks, leftOut = append(marks, onDef...), leftOut+omitted
		hints = v.appendLineHints(hints, path, failing)
		if options.FlakyHints && len(failing) == 0 {
			hints = v.appendFlakyHint(hints, spot)
		}
	}
	marks = append(marks, hints[:min(len(hints), max(options.Limit-len(marks), 0))]...)
	marks = append(marks, v.raisedHints(path, marks, options.Limit-len(marks))...)
	if file := v.finder.File(path); leftOut > 0 && file != nil {
		advice := "open the file to see them"
		if options.Open {
			advice = "the summary lists them"
		}
		marks = append(marks, Mark{Site: locate.LineSite(file, 0), Severity: loudest(x.tests[path]),
			Message: Count(leftOut, "more failing test") + " in this file; " + advice})
	}
	marks = append(marks, v.suspectMarks(path)...)
	if unplaced := x.unplaced[path]; len(unplaced) > 0 {
		marks = append(marks, v.unplacedMark(path, unplaced))
	}
	shareLinks(marks)
	for _, mark := range marks {
		for _, link := range mark.Links {
			v.noteLink(path, link.Site.File.Path)
		}
	}
	return marks
}

func countFailing(tests []*snapshot.Test) (n int) {
	for _, test := range tests {
		if test.Status.Failing() {
			n++
		}
	}
	return n
}

func loudest(tests []*snapshot.Test) Severity {
	severity := Hint
	for _, test := range tests {
		severity = min(severity, SeverityOf(test))
	}
	return severity
}

// SeverityOf is Error for a failure of the last run, Warning for an older one,
// and Information for one whose test is gone.
func SeverityOf(test *snapshot.Test) Severity {
	switch {
	case !test.Status.Failing():
		return Hint
	case test.Gone:
		return Information
	case test.Presence != snapshot.InRun || test.Report.Fallback():
		return Warning
	}
	return Error
}

// failureMarks gives one mark to the cases that have the same error and verdict.
func (v *View) failureMarks(site locate.Site, failing []Placed, room int) (marks []Mark, omitted int) {
	type groupKey struct {
		gist, notes string
		verdict     judge.Verdict
		severity    Severity
		diagnosed   *snapshot.Test
	}
	type group struct {
		first Placed
		tests []*snapshot.Test
		notes []string
	}
	var groups []*group
	byKey := map[groupKey]*group{}
	slices.SortStableFunc(failing, func(a, b Placed) int { return urgency(b.Test) - urgency(a.Test) })
	for _, test := range failing {
		notes := v.Notes(test.Test, test.Placement)
		key := groupKey{v.gist(test.Test), strings.Join(notes, ";"), test.Verdict, SeverityOf(test.Test), nil}
		if test.Finding != nil {
			key.diagnosed = test.Test // A finding is about one case.
		}
		if byKey[key] == nil {
			byKey[key] = &group{first: test, notes: notes}
			groups = append(groups, byKey[key])
		}
		byKey[key].tests = append(byKey[key].tests, test.Test)
	}
	shown := min(len(groups), maxPerDef, room)
	for _, g := range groups[:shown] {
		marks = append(marks, Mark{site, SeverityOf(g.first.Test), v.message(g.tests, g.notes), v.links(site, g.first)})
	}
	for _, g := range groups[shown:] {
		omitted += len(g.tests)
	}
	// An editor shows one mark of a line, so the count has none of its own.
	if omitted > 0 && shown == maxPerDef {
		marks[shown-1].Message += " (and " + Count(omitted, "more failing case") + "; hover to see them)"
		return marks, 0
	}
	return marks, omitted
}

// unplacedMark goes on the report itself, so that no failure is lost.
func (v *View) unplacedMark(report string, tests []*snapshot.Test) Mark {
	names := ListFirst(tests, maxListed, func(test *snapshot.Test) string { return Cut(FullName(test), maxName) })
	message := Count(len(tests), "failing test") + " whose file " + whyNowhere(tests...) + ": " + names
	if len(tests) == 1 && tests[0].Report.ShowErrorSnippets {
		message += ": " + v.Snippet(tests[0])
	}
	return Mark{Site: locate.Site{File: source.New(report, "")}, Severity: loudest(tests), Message: message}
}
