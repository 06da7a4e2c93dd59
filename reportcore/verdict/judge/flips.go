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
	// LoneFailures lasted one run, and the edits around them do not look like a break and its fix:
	// the edit before and the edit after share no file, and neither touches the test's own.
	LoneFailures int
}

// countFlips takes the passes and failures of one series. It compares each with the last one on the same code,
// however long ago that was, and otherwise with the one just before it.
func countFlips(t timeline.Runs, entries timeline.History, facts *Facts) (flips Flips) {
	lastOn := map[timeline.Conditions]timeline.Entry{}
	for i, entry := range entries {
		run, previous := &t[entry.Run()], entries[max(i-1, 0)]
		last, ranBefore := lastOn[run.Conditions()]
		knownCode := ranBefore && run.Proven()
		// A return to earlier code and to its result means that an edit was undone, even if nobody saw that edit.
		undoesEdit := knownCode && t.Compare(previous, entry) != code.Same
		switch {
		case knownCode && last.Failing() != entry.Failing():
			flips.OnSameCode++
		case previous.Failing() == entry.Failing(): // This is no flip.
		case !run.Code.Read: // It is counted once the run's code has been read.
		case undoesEdit || t.Explains(previous, entry):
			flips.OnChangedCode++
		default:
			flips.OnUnknownCode++
		}
		if run.Proven() {
			lastOn[run.Conditions()] = entry
		}
	}
	for part := range stretches(t, entries) {
		if isLoneFailure(t, part, facts) {
			flips.LoneFailures++
		}
	}
	return flips
}

// isLoneFailure reports whether a test failed once between two passes, and no break and fix can explain that.
func isLoneFailure(t timeline.Runs, part stretch, facts *Facts) bool {
	editsAreKnown := facts.Differ != nil && facts.File != ""
	if !part.isSingle() || !editsAreKnown {
		return false
	}
	touched, failure := []string{facts.File}, part.entries[part.first]
	for _, pass := range []timeline.Entry{part.entries[part.passBefore], part.entries[part.passAfter]} {
		if !t[pass.Run()].Proven() || !t[failure.Run()].Proven() || t.OtherVariables(pass, failure) {
			return false
		}
		if t.Changed(pass, failure) {
			files, known := facts.Differ(pass, failure)
			if !known || slices.ContainsFunc(touched, func(file string) bool { return inSorted(files, file) }) {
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
				smallestFailed = min(smallestFailed, t[failure.Run()].Total)
				largestPassed = max(largestPassed, t[pass.Run()].Total)
			}
		}
	}
	return largestPassed >= 0 && smallestFailed > largestPassed
}
