package view

import (
	"slices"

	"pytest-report-lsp/reportcore/snapshot"
)

// PassingLines lists the defs in a file whose tests passed when they last ran,
// and then those of them whose code has changed since.
func (v *View) PassingLines(path string) (lines, stale []int) {
	passes := func(test Placed) bool { return test.Status.Passing() }
	fails := func(test Placed) bool { return test.Status.Failing() }
	isFresh := func(test Placed) bool { return passes(test) && !test.Edited && !test.Outdated }
	for _, spot := range v.spots(append(v.lastPasses(path), v.TestsIn(path)...)) {
		if !slices.ContainsFunc(spot.tests, passes) || slices.ContainsFunc(spot.tests, fails) {
			continue
		}
		lines = append(lines, spot.site.Line)
		if v.Summary.Stale || !slices.ContainsFunc(spot.tests, isFresh) {
			stale = append(stale, spot.site.Line)
		}
	}
	return lines, stale
}

// lastPasses lists the tests of a file that the current runs left out, and that passed before.
func (v *View) lastPasses(path string) (tests []*snapshot.Test) {
	for _, test := range v.LeftOut {
		if test.Target.File == path && test.Status.Passing() && !test.Target.SharedName {
			tests = append(tests, test)
		}
	}
	return tests
}
