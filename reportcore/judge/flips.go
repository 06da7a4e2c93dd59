package judge

import (
	"math"
	"slices"

	"pytest-report-lsp/reportcore/code"
)

// blipsForPattern is how many Blips make a test likely flaky.
const blipsForPattern = 3

// Flips counts the changes between pass and failure within one series.
type Flips struct {
	OnSameCode, OnUnknownCode, OnChangedCode int
	// Blips are failures of a single run, between two changes that share no file and leave the test's file alone.
	Blips int
}

// flips takes the decided outcomes of one series. It compares each with the
// last one on the same code, however long ago, and else with the one before.
func (t Timeline) flips(trail Trail, facts *Facts) (flips Flips) {
	lastOn := map[code.Version]Entry{}
	for i, entry := range trail {
		run, previous := &t[entry.Run()], trail[max(i-1, 0)]
		last, seen := lastOn[run.Code.Version]
		seen = seen && run.proven()
		switch {
		case seen && last.failing() != entry.failing():
			flips.OnSameCode++
		case previous.failing() == entry.failing(), !run.Code.Read:
		// To come back to known code and to its result is to undo an edit, even one that nobody saw.
		case t.Changed(previous, entry), seen && t.Compare(previous, entry) != code.Same:
			flips.OnChangedCode++
		default:
			flips.OnUnknownCode++
		}
		if run.proven() {
			lastOn[run.Code.Version] = entry
		}
	}
	for part := range t.stretches(trail) {
		if t.isBlip(part, facts) {
			flips.Blips++
		}
	}
	return flips
}

// isBlip reports whether a test failed once, and what came next cannot have undone what came before.
func (t Timeline) isBlip(part stretch, facts *Facts) bool {
	if part.first != part.last || part.passBefore < 0 || part.passAfter < 0 || facts.Differ == nil || facts.File == "" {
		return false
	}
	touched, failure := []string{facts.File}, part.trail[part.first]
	for _, pass := range []Entry{part.trail[part.passBefore], part.trail[part.passAfter]} {
		if !t[pass.Run()].proven() || !t[failure.Run()].proven() {
			return false
		}
		if t.Changed(pass, failure) {
			files, known := facts.Differ(pass, failure)
			if !known || slices.ContainsFunc(touched, func(file string) bool { _, found := slices.BinarySearch(files, file); return found }) {
				return false
			}
			touched = append(touched, files...)
		}
	}
	return true
}

// passesAlone reports whether, on code that gave both results, each failure was in a larger run than every pass.
func (t Timeline) passesAlone(trail Trail) bool {
	smallestFailed, largestPassed := math.MaxInt, -1
	for _, failure := range trail {
		if !failure.failing() || !t[failure.Run()].proven() {
			continue
		}
		for _, pass := range trail {
			if pass.passing() && t.sameConditions(pass, failure) {
				smallestFailed, largestPassed = min(smallestFailed, t[failure.Run()].Total), max(largestPassed, t[pass.Run()].Total)
			}
		}
	}
	return largestPassed >= 0 && smallestFailed > largestPassed
}
