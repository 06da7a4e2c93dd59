package view

import (
	"slices"
)

// PassingLines lists the defs in a file whose tests passed when they last ran,
// and then those of them whose code has changed since.
func (v *View) PassingLines(path string) (lines, stale []int) {
	passes := func(test Placed) bool { return test.Status.Passing() }
	fails := func(test Placed) bool { return test.Status.Failing() }
	isFresh := func(test Placed) bool { return passes(test) && !test.Edited && !test.Outdated }
	for _, spot := range v.spots(v.TestsIn(path)) {
		if !slices.ContainsFunc(spot.tests, passes) || slices.ContainsFunc(spot.tests, fails) {
			continue
		}
		lines = append(lines, spot.site.Line)
		if !slices.ContainsFunc(spot.tests, isFresh) {
			stale = append(stale, spot.site.Line)
		}
	}
	return lines, stale
}
