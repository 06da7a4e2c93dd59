package view

import (
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// LeftoverWords name a failure that can be forgotten.
func LeftoverWords(test *snapshot.Test) string {
	if test.Presence == snapshot.Carried {
		return "carried failure"
	}
	return "failure"
}

// maxFailureActions keeps a failing test's menu short. The other commands stay in the editor's list of commands.
const maxFailureActions = 5

// Actions offers the commands for a line, the most useful first. canRerun says that the client can run tests.
func (v *View) Actions(path string, line int, tests []Placed, canRerun bool) (offers []Offer) {
	ofLine := append(v.causeActions(path, line), v.changeActions(path, line)...)
	if len(tests) == 0 {
		return append(ofLine, v.functionActions(path, line, canRerun)...)
	}
	first := tests[0]
	offer := func(when bool, title string, command Command, test Placed) {
		ofOneCase := []Command{CopyError, CopyPlainError, CopyMarkdown, JumpToTest, Forget, Rerun}
		if len(tests) > 1 && slices.Contains(ofOneCase, command) {
			title += ": " + Cut(Name(test.Name), 60)
		}
		if when {
			offers = append(offers, Offer{
				Title: title, Command: command, Test: test.ID(),
				History: command == Forget && !test.Leftover(), Diagnose: command == Rerun,
			})
		}
	}
	failing := first.Status.Failing()
	hasError := failing && !first.NameOnly()
	offer(failing, "Show failure", ShowFailure, first)
	if here := (locate.Site{Line: line}); canRerun && v.canRun(first.Test) {
		offers = append(offers, rerunOffer("Rerun", Rerun, here, first, tests))
	} else if len(v.Reruns(first.Test)) > 0 {
		offers = append(offers, rerunOffer("Copy rerun command", CopyRerunCommand, here, first, tests))
	}
	offer(hasError, "Copy error", CopyPlainError, first)
	coloured := result.Coloured(first.Message) != result.Plain(first.Message)
	offer(hasError && coloured, "Copy error with colours", CopyError, first)
	if i := slices.IndexFunc(tests, func(test Placed) bool { return test.Leftover() }); i >= 0 {
		offer(true, "Forget this "+LeftoverWords(tests[i].Test), Forget, tests[i])
	}
	flaky := first.Verdict == judge.Flaky
	offer(canRerun && CanDiagnose(first.Test) && (failing || flaky), "Diagnose", Rerun, first)
	offer(len(v.Destinations(first)) > 1 || first.Real.File != nil, "Go to the test's definition", JumpToTest, first)
	offer(true, "Open report", OpenReport, first)
	hasHistory := flaky || !failing && first.Verdict != judge.NoVerdict
	offer(!first.Leftover() && hasHistory, "Forget this test's history", Forget, first)
	offer(true, "Copy as Markdown", CopyMarkdown, first)
	offer(true, "Open detailed report", OpenDetails, first)
	offer(true, "Show test summary", ShowSummary, first)
	offer(len(v.Choices()) > 1, "Select report", SelectReport, first)
	offer(true, "Refresh test reports", Refresh, first)
	if failing {
		return offers[:maxFailureActions]
	}
	return append(offers, ofLine...)
}

// functionActions offers to run the tests that ran a function.
func (v *View) functionActions(path string, line int, canRerun bool) []Offer {
	tests := v.testsThatRan(path, line)
	if len(tests) == 0 {
		return nil
	}
	title, command := "Copy the command for the ", CopyRerunCommand
	if canRerun {
		title, command = "Rerun the ", Rerun
	}
	title += Count(len(tests), "test") + " that ran this function"
	return []Offer{{Site: locate.Site{Line: line}, Title: title, Command: command, AtSite: true}}
}

func (v *View) canRun(test *snapshot.Test) bool { return !test.Gone && len(v.Reruns(test)) > 0 }

// rerunOffer is for one case, or for a whole def that has several.
func rerunOffer(title string, command Command, site locate.Site, first Placed, all []Placed) Offer {
	return Offer{Site: site, Title: title, Command: command, Test: first.ID(), AtSite: len(all) > 1}
}
