package view

import (
	"pytest-report-lsp/reportcore/judge"
	"pytest-report-lsp/reportcore/snapshot"
)

// LeftoverWords name a failure that can be forgotten.
func LeftoverWords(test *snapshot.Test) string {
	if test.Presence == snapshot.Carried {
		return "carried failure"
	}
	return "failure"
}

// Actions offers every command that applies to the tests under the cursor.
func (v *View) Actions(tests []Placed) (offers []Offer) {
	if len(tests) == 0 {
		return nil
	}
	first := tests[0]
	offer := func(title string, command Command, test Placed) {
		if len(tests) > 1 && command != OpenReport && command != OpenDetails && command != ShowSummary && command != SelectReport && command != Refresh {
			title += ": " + Cut(Name(test.Name), 60)
		}
		offers = append(offers, Offer{Title: title, Command: command, Test: test.ID()})
	}
	if first.Status.Failing() && !first.NameOnly() {
		offer("Copy error", CopyError, first)
		offer("Copy error without colours", CopyPlainError, first)
	}
	offer("Copy as Markdown", CopyMarkdown, first)
	if len(v.Reruns(first.Test)) > 0 {
		offer("Copy rerun command", CopyRerunCommand, first)
	}
	offer("Open report", OpenReport, first)
	offer("Open detailed report", OpenDetails, first)
	offer("Show test summary", ShowSummary, first)
	for _, other := range tests[1:min(len(tests), maxPerDef)] {
		if other.Status.Failing() && !other.NameOnly() {
			offer("Copy error", CopyError, other)
		}
	}
	if len(v.Destinations(first)) > 1 || first.Real.File != nil {
		offer("Go to the test's definition", JumpToTest, first)
	}
	for _, test := range tests[:min(len(tests), maxPerDef)] {
		if test.Leftover() {
			offer("Forget this "+LeftoverWords(test.Test), Forget, test)
		}
	}
	if first.Verdict != judge.NoVerdict {
		offer("Forget this test's history", Forget, first)
		offers[len(offers)-1].History = true
	}
	if len(v.Choices()) > 1 {
		offer("Select report", SelectReport, first)
	}
	offer("Refresh test reports", Refresh, first)
	return offers
}
