package judge

import (
	"math"
	"slices"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/source/code"
)

// loneFailuresForPattern is how many LoneFailures make a test likely flaky.
const loneFailuresForPattern = 3

// Flips counts the changes between pass and failure within one series.
type Flips struct {
	OnSameCode, OnUnknownCode, OnChangedCode int
	// LoneFailures are failures of a single run, between two changes that share no file and leave the test's file alone.
	LoneFailures int
}

// countFlips takes the decided outcomes of one series. It compares each with the
// last one on the same code, however long ago, and else with the one before.
func countFlips(t timeline.Runs, entries timeline.History, facts *Facts) (flips Flips) {
	lastOn := map[code.Version]timeline.Entry{}
	for i, entry := range entries {
		run, previous := &t[entry.Run()], entries[max(i-1, 0)]
		last, seen := lastOn[run.Code.Version]
		seen = seen && run.Proven()
		switch {
		case seen && last.Failing() != entry.Failing():
			flips.OnSameCode++
		case previous.Failing() == entry.Failing(), !run.Code.Read:
		// To come back to known code and to its result is to undo an edit, even one that nobody saw.
		case t.Changed(previous, entry), seen && t.Compare(previous, entry) != code.Same:
			flips.OnChangedCode++
		default:
			flips.OnUnknownCode++
		}
		if run.Proven() {
			lastOn[run.Code.Version] = entry
		}
	}
	for part := range stretches(t, entries) {
		if isLoneFailure(t, part, facts) {
			flips.LoneFailures++
		}
	}
	return flips
}

// isLoneFailure reports whether a test failed once, and what came next cannot have undone what came before.
func isLoneFailure(t timeline.Runs, part stretch, facts *Facts) bool {
	if part.first != part.last || part.passBefore < 0 || part.passAfter < 0 || facts.Differ == nil || facts.File == "" {
		return false
	}
	touched, failure := []string{facts.File}, part.entries[part.first]
	for _, pass := range []timeline.Entry{part.entries[part.passBefore], part.entries[part.passAfter]} {
		if !t[pass.Run()].Proven() || !t[failure.Run()].Proven() {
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
func passesAlone(t timeline.Runs, entries timeline.History) bool {
	smallestFailed, largestPassed := math.MaxInt, -1
	for _, failure := range entries {
		if !failure.Failing() || !t[failure.Run()].Proven() {
			continue
		}
		for _, pass := range entries {
			if pass.Passing() && t.SameConditions(pass, failure) {
				smallestFailed, largestPassed = min(smallestFailed, t[failure.Run()].Total), max(largestPassed, t[pass.Run()].Total)
			}
		}
	}
	return largestPassed >= 0 && smallestFailed > largestPassed
}
