package view

import (
	"fmt"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// maxLensLines is how many tests of one file get lenses.
const maxLensLines = 1000

// Lenses returns a file's code lenses. canRerun says that the client can run tests.
func (v *View) Lenses(path string, canRerun bool) (lenses []Offer) {
	notable := v.files().tests[path]
	if file := v.finder.File(path); file != nil && countFailing(notable) > 0 {
		var counts result.Counts
		carried := 0
		for _, test := range v.TestsIn(path) {
			switch test.Presence {
			case snapshot.InRun:
				counts.Add(test.Status, 0)
			case snapshot.Carried:
				carried++
			}
		}
		lenses = append(lenses, Offer{Site: locate.LineSite(file, 0), Title: Tally(counts, carried), Command: ShowSummary})
	}
	spots := v.spots(notable)
	for _, spot := range spots[:min(len(spots), maxLensLines)] {
		first := slices.MaxFunc(spot.tests, func(a, b Placed) int { return urgency(a.Test) - urgency(b.Test) })
		lens := Offer{Site: spot.site, Command: OpenDetails, Test: first.ID()}
		switch {
		case first.Status.Failing():
			// The long one goes last, where a narrow window cuts off least.
			if canRerun && v.canRun(first.Test) {
				lenses = append(lenses, rerunOffer("Rerun", Rerun, spot.site, first, spot.tests))
			}
			if !first.NameOnly() {
				lenses = append(lenses,
					Offer{Site: spot.site, Title: "Copy error", Command: CopyPlainError, Test: lens.Test},
					Offer{Site: spot.site, Title: "Open report", Command: OpenReport, Test: lens.Test})
			}
			lens.Title, lens.Command = v.failureTitle(first.Test, spot.tests), ShowFailure
			lenses = append(lenses, lens)
		case first.Verdict != judge.NoVerdict && first.Verdict != judge.Broken:
			lens.Title = Join(Dot, Badge(first.Test), Ticks(Trend(first.Test)), parameterID(first.Name))
			lenses = append(lenses, lens)
		}
	}
	return lenses
}

func (v *View) failureTitle(first *snapshot.Test, all []Placed) string {
	status := "✗ " + first.Status.String()
	if first.Presence == snapshot.Carried {
		status = "✗ not in the last run, " + first.Status.String()
	}
	failing := 0
	for _, test := range all {
		if test.Status.Failing() {
			failing++
		}
	}
	if failing > 1 {
		status += fmt.Sprintf(" (%d cases)", failing)
	}
	age := v.Ago(first.When())
	if first.NameOnly() {
		age = ""
	}
	return Join(Dot, status, Badge(first), Since(first), Ticks(Trend(first)), Duration(first.Duration), age)
}

// parameterID is "[eur]", or empty.
func parameterID(name string) string {
	return withoutIcons(Cut(Name(name[len(result.Function(name)):]), 40))
}

// withoutIcons keeps VS Code from drawing "$(name)" in a lens as an icon.
func withoutIcons(text string) string { return strings.ReplaceAll(text, "$(", "$ (") }
