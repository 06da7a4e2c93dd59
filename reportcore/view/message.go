package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
)

// Message is a test's line in an editor or a terminal: badge, name, error, and any doubts.
func (v *View) Message(test *snapshot.Test, placement locate.Placement) string {
	return v.message([]*snapshot.Test{test}, v.Notes(test, placement))
}

// message words cases of one def that have the same error, verdict and notes.
func (v *View) message(tests []*snapshot.Test, notes []string) string {
	const named = 3
	first := tests[0]
	line := ListFirst(tests, named, func(test *snapshot.Test) string { return Cut(Name(test.Name), maxName) })

	badge := Badge(first)
	if slices.ContainsFunc(tests[1:], func(test *snapshot.Test) bool { return Badge(test) != badge }) {
		badge = string(first.Verdict)
	}
	if first.Finding != nil {
		badge = findingBadge(first.Finding)
	}
	if badge != "" {
		line = "[" + badge + "] " + line
	}
	switch {
	case first.NameOnly() && first.Status.Failing():
		line += ": failed when pytest last ran it"
	case first.Status.Failing() && first.Report.ShowErrorSnippets:
		line += ": " + v.Snippet(first)
	default:
		line += ": " + first.Status.String()
	}
	if len(notes) > 0 {
		line += " (" + strings.Join(notes, "; ") + ")"
	}
	return line
}

// Notes say how far a result and its place can be trusted.
func (v *View) Notes(test *snapshot.Test, placement locate.Placement) (notes []string) {
	add := func(when bool, note string) {
		if when && note != "" {
			notes = append(notes, note)
		}
	}
	add(test.NameOnly() && test.Status.Failing(), "run pytest with --junitxml=junit.xml to see the error here")
	switch {
	case test.Report.Fallback():
	case test.Presence == snapshot.Carried:
		add(true, "not in the last run; failed "+v.Ago(test.When()))
	case test.Presence == snapshot.Absent:
		add(true, "not in the last run")
	case !v.Dated && v.Now.Sub(test.When()) > 24*time.Hour:
		add(true, "ran "+v.Ago(test.When()))
	}
	add(ranNoChange(test), "it ran none of the changes since it last passed")
	add(true, packageWords(test.PackageChanges))
	add(true, variableWords(test.OtherVariables))
	add(true, streaks(test))
	add(true, v.disagreement(test))
	add(test.Report.Problem != "", "last good result: the report cannot be read now")
	add(placement.Edited, "edited since this run")
	add(!placement.Edited && v.lineIsDoubtful(test), "its line may be out of date")
	add(true, v.Doubt(test, placement))
	return notes
}

// failsOtherwise reports whether a test has another error in another series.
func (v *View) failsOtherwise(test, other *snapshot.Test) bool {
	return test.Status.Failing() && other.Status.Failing() && !other.NameOnly() && v.gist(other) != v.gist(test)
}

// disagreement says where a failing test fails and where it does not, while its series differ.
func (v *View) disagreement(test *snapshot.Test) string {
	const named = 3
	// The runs of one log can be of several series, as with other options.
	where := func(t *snapshot.Test) string {
		name := t.Report.Label
		if slices.ContainsFunc(test.Others, func(other *snapshot.Test) bool { return other.Report == test.Report }) {
			name = cmp.Or(t.Run().SeriesName, name)
		}
		if strings.HasPrefix(name, timeline.With) {
			return name
		}
		return "in " + Name(name)
	}
	var others []string
	for _, other := range test.Others {
		if other.Status.Passing() && test.Status.Failing() && !v.passedEarlier(test, other) {
			others = append(others, "passed "+where(other))
		} else if v.failsOtherwise(test, other) {
			others = append(others, "another error "+where(other))
		}
	}
	if len(others) == 0 {
		return ""
	}
	note := "failed " + where(test) + ", " + strings.Join(others[:min(len(others), named)], ", ")
	if len(others) > named {
		note += " and " + Count(len(others)-named, "more report")
	}
	return note
}

// passedEarlier recognises a pass on older code, which is the failure's past rather than another opinion.
func (v *View) passedEarlier(failure, pass *snapshot.Test) bool {
	return pass.Entry < failure.Entry && failure.Report.Runs.Changed(pass.Entry, failure.Entry)
}

// Doubt says why a placement is not exact, or is empty.
func (v *View) Doubt(test *snapshot.Test, placement locate.Placement) string {
	switch placement.Doubt {
	case locate.SameName:
		doubt := "ambiguous: the report does not say which test of this name it was"
		if len(placement.Sites) < len(placement.Candidates) {
			doubt += "; run order suggests this one"
		}
		return doubt
	case locate.Conditional:
		return "ambiguous: more than one line may define this test"
	case locate.Resemblance:
		return "ambiguous: it looks generated from this def"
	case locate.SamePath:
		return "ambiguous: " + Name(v.Relative(test.Target.Clues.Rivals[0])) + " fits the report too"
	case locate.Renamed:
		return "not found in this file; it may have been renamed since the run"
	case locate.NoDef:
		if test.Target.Clues != nil && test.Target.Clues.Generated {
			return "it has no def of its own in this file"
		}
		return "its line is not in the report"
	case locate.OnlyLine:
		return "its declaration was not found; this is the line that the report gives"
	case locate.NoDoubt, locate.LineGone, locate.NoFile:
	}
	if placement.Kind == locate.Nowhere && test.Status.Failing() {
		return "its file " + whyNowhere(test)
	}
	return ""
}

// whyNowhere ends a sentence about the file of tests that have no place.
func whyNowhere(tests ...*snapshot.Test) string {
	if !slices.ContainsFunc(tests,
		func(test *snapshot.Test) bool { return test.Target.Clues == nil || !test.Target.Clues.NoFile }) {
		return "is not named in the report"
	}
	if slices.ContainsFunc(tests, func(test *snapshot.Test) bool { return test.Target.File == "" }) {
		return "was not found in the workspace"
	}
	if !slices.ContainsFunc(tests, func(test *snapshot.Test) bool { return !test.Gone }) {
		return "is gone"
	}
	return "cannot be read"
}

// FullName is the test's name with its suite, as the report has them.
func FullName(test *snapshot.Test) string { return Name(Join("::", test.Suite, test.Name)) }

// lineIsDoubtful reports whether a test is placed by a line number of text that is no longer known.
func (v *View) lineIsDoubtful(test *snapshot.Test) bool {
	at := test.Target.Known().At
	return v.Summary.Stale && at != nil && at.Origin.Modified.After(test.Run().End.Time())
}

// packageWords is "markupsafe 2.1.5 → 3.0.2", for the first few packages.
func packageWords(changes []witness.PackageChange) string {
	const named = 3
	var words []string
	for _, c := range changes[:min(len(changes), named)] {
		words = append(words, Name(fmt.Sprintf("%s %s → %s", c.Name, cmp.Or(c.From, "none"), cmp.Or(c.To, "none"))))
	}
	if len(changes) > named {
		words = append(words, "and "+Count(len(changes)-named, "more package"))
	}
	return strings.Join(words, ", ")
}

// variableWords names the first few environment variables that a test's last pass had otherwise.
func variableWords(names []string) string {
	if len(names) == 0 {
		return ""
	}
	const named = 3
	words := Name("$" + strings.Join(names[:min(len(names), named)], ", $"))
	if len(names) > named {
		words += fmt.Sprintf(" and %d more", len(names)-named)
	}
	return words + " changed since it last passed"
}
