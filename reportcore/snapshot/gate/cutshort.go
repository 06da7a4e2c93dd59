package gate

import (
	"fmt"
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
)

// maxLackingPercent of a baseline's results may be left out of a whole run, as by a new marker.
const maxLackingPercent = 10

// noteCutShort takes a run that lacks many of the baseline's results as interrupted,
// and so one that lacks any and ends at a failure. JUnit has no other sign of -x.
func noteCutShort(s, baseline *snapshot.Snapshot) {
	finder := lang.NewFinder(s.Text, settings.Projects(s.Folders)...)
	hasSource := slices.ContainsFunc(s.Tests, func(t *snapshot.Test) bool { return finder.File(t.Target.File) != nil })
	stopped := slices.ContainsFunc(s.Shown(), endsAtFailure)
	now := resultsByFunction(s)
	var total, unrun, inDoubt int
	for function, before := range resultsByFunction(baseline) {
		total += len(before)
		switch fewer := len(before) - len(now[function]); {
		case fewer <= 0:
		case hasSource && len(now[function]) == 0:
			if finder.Place(before[0].Target, before[0].Name).Defined() {
				unrun += fewer
			}
		case stopped: // Nothing shows whether these have been deleted, as with a function's parameters.
			inDoubt += fewer
		}
	}
	if lacking := unrun + inDoubt; 100*lacking > maxLackingPercent*total || stopped && unrun > 0 {
		s.Summary.Interrupted = true
		s.Problems = append(slices.Clip(s.Problems), fmt.Sprintf("the run was cut short: it lacks %d of the baseline's %d results", lacking, total))
	}
}

func resultsByFunction(s *snapshot.Snapshot) map[result.TestKey][]*snapshot.Test {
	results := map[result.TestKey][]*snapshot.Test{}
	for _, test := range s.Tests {
		function := test.Key.InAnySeries().Function()
		results[function] = append(results[function], test.Results()...)
	}
	return results
}

func endsAtFailure(report *snapshot.Report) bool {
	for i := len(report.Tests) - 1; i >= 0; i-- {
		if test := &report.Tests[i]; test.Presence == snapshot.InRun {
			return test.Status.Failing()
		}
	}
	return false
}
