package judge

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/code"
)

// Verdict is what a test's history says about it.
type Verdict string

// The verdicts, in the order in which they are tried.
const (
	Broken        Verdict = "broken"
	Flaky         Verdict = "flaky"
	Regressed     Verdict = "regressed"
	PassedOnRerun Verdict = "passed on a rerun"
	Fixed         Verdict = "fixed"
	Slower        Verdict = "slower"
	NoVerdict     Verdict = ""
)

// Public is the verdict as JSON has it, where those that are only worth a badge are none.
func (v Verdict) Public() Verdict {
	if v == PassedOnRerun || v == Slower {
		return NoVerdict
	}
	return v
}

// Evidence is why a test is called flaky.
type Evidence string

// The kinds of evidence. Only Pattern falls short of proof.
const (
	Retry    Evidence = "retry"
	SameCode Evidence = "same-code"
	Pattern  Evidence = "pattern"
)

// Facts are what is known of a test besides its outcomes. Only FlakyFlips is needed.
type Facts struct {
	FlakyFlips int    // how many flips make a test flaky
	File       string // the test's, as Differ spells it
	// Differ lists, sorted, the files that differ between two entries' runs, if that is known.
	Differ func(a, b Entry) (files []string, known bool)
	// Causes and Durations are by run. A Timed run that has no duration here took less than Brief.
	Causes    []Cause
	Durations map[int]time.Duration
	Excused   []Entry // its failures in outages
}

// Reading is a verdict and its grounds.
type Reading struct {
	Verdict  Verdict
	Evidence Evidence
	Runs     int // that had the test, skips included
	// Tally is of all series, but for a flaky test, only of those in which it has passed.
	Tally
	Flips           // of the worst series
	Streak      int // failures since the last pass, in the series of the result on show
	InOutages   int // failures that count for nothing
	PassesAlone bool
	OnlyIn      []string // the series in which it fails, while it passes in another
	Pace        Pace
}

// Tally counts outcomes. A plain run shows only the tests whose result changed, so it is left out.
type Tally struct{ Passes, Failures, RetriedPasses int }

// PassRate is over decided outcomes. It is not ok when there are none.
func (t Tally) PassRate() (rate float64, ok bool) {
	if t.Passes+t.Failures == 0 {
		return 0, false
	}
	return float64(t.Passes) / float64(t.Passes+t.Failures), true
}

// Judge reads a test's trail, of which shown is the result on show.
func (t Timeline) Judge(trail Trail, shown Entry, facts *Facts) Reading {
	reading := Reading{Runs: len(trail), Pace: t.pace(trail, shown, facts.Durations)}
	evidence := trail
	if trail.Troubled() {
		evidence = trail.where(func(e Entry) bool { return e.decided() && !slices.Contains(facts.Excused, e) })
		reading.InOutages = len(trail.where(Entry.decided)) - len(evidence)
		t.readWorstSeries(&reading, evidence, facts)
	}
	if reading.Evidence == "" {
		reading.Tally, reading.OnlyIn = t.tally(evidence), t.onlyIn(trail, shown)
	}
	for _, entry := range slices.Backward(trail) {
		if t.Series(entry) == t.Series(shown) && entry.passing() {
			break
		} else if t.Series(entry) == t.Series(shown) && entry.failing() {
			reading.Streak++
		}
	}
	switch failure, follows := t.failureBefore(trail, shown); {
	case reading.Failures >= 2 && !slices.ContainsFunc(trail, Entry.passing):
		reading.Verdict = Broken
	case reading.Evidence != "":
		reading.Verdict = Flaky
	case shown.failing() && slices.ContainsFunc(trail, func(e Entry) bool { return e.passing() && t.precedes(trail, e, shown) }):
		reading.Verdict = Regressed
	case follows && t[failure.Run()].proven() && t.Compare(failure, shown) == code.Same:
		reading.Verdict = PassedOnRerun
	case follows:
		reading.Verdict = Fixed
	case reading.Pace.Now > 0:
		reading.Verdict = Slower
	}
	return reading
}

// readWorstSeries fills in what the series with the most against the test says.
func (t Timeline) readWorstSeries(reading *Reading, evidence Trail, facts *Facts) {
	var worst []int
	for _, own := range t.bySeries(evidence) {
		tally, flips, found := t.tally(own), t.flips(own, facts), Evidence("")
		// A series in which the test never passes has another fault, which would hide the rate of this one.
		if tally.Passes > 0 {
			reading.Passes += tally.Passes
			reading.Failures += tally.Failures
			reading.RetriedPasses += tally.RetriedPasses
		}
		switch {
		case tally.RetriedPasses > 0:
			found = Retry
		case flips.OnSameCode >= facts.FlakyFlips:
			found = SameCode
		case flips.OnSameCode+flips.OnUnknownCode >= facts.FlakyFlips, flips.Blips >= blipsForPattern:
			found = Pattern
		}
		weight := []int{slices.Index([]Evidence{Pattern, SameCode, Retry}, found), flips.OnSameCode + flips.OnUnknownCode, flips.OnSameCode, flips.OnChangedCode}
		if slices.Compare(weight, worst) > 0 {
			worst, reading.Evidence, reading.Flips, reading.PassesAlone = weight, found, flips, t.passesAlone(own)
		}
	}
}

// bySeries parts a trail, in the order in which its series begin.
func (t Timeline) bySeries(trail Trail) (parts []Trail) {
	index := map[int]int{}
	for _, entry := range trail {
		i, known := index[t.Series(entry)]
		if !known {
			i, index[t.Series(entry)], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[i] = append(parts[i], entry)
	}
	return parts
}

func (t Timeline) tally(trail Trail) (tally Tally) {
	for _, entry := range trail {
		switch {
		case t[entry.Run()].Plain:
		case entry.failing():
			tally.Failures++
		case entry.passing():
			if tally.Passes++; entry.Outcome().PassedOnRetry() {
				tally.RetriedPasses++
			}
		}
	}
	return tally
}

// onlyIn names the series in which a failure stands, if another's last word is a pass that is not merely the failure's past.
func (t Timeline) onlyIn(trail Trail, shown Entry) (names []string) {
	if !shown.failing() {
		return nil
	}
	standing := Trail(t.Standing(trail)).where(func(e Entry) bool { return t[e.Run()].SeriesName != "" })
	if !slices.ContainsFunc(standing, func(e Entry) bool { return e.passing() && !t.precedes(trail, e, shown) }) {
		return nil
	}
	for _, failure := range standing.where(Entry.failing) {
		names = append(names, t[failure.Run()].SeriesName)
	}
	slices.Sort(names)
	return names
}

// precedes reports whether an outcome is part of another's past, rather than what another environment makes of the test.
func (t Timeline) precedes(trail Trail, earlier, later Entry) bool {
	return earlier.Run() < later.Run() && (t.Series(earlier) == t.Series(later) ||
		t.Changed(earlier, later) && !t.disagree(trail, t.Series(earlier), t.Series(later)))
}

// failureBefore finds the failure that a pass has ended: the last decided outcome in its past.
func (t Timeline) failureBefore(trail Trail, pass Entry) (failure Entry, found bool) {
	for _, entry := range slices.Backward(trail) {
		if pass.passing() && entry.decided() && t.precedes(trail, entry, pass) {
			return entry, entry.failing()
		}
	}
	return 0, false
}
