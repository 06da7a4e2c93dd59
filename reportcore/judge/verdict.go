package judge

import (
	"slices"

	"pytest-report-lsp/reportcore/code"
)

// Verdict is what a test's history says about it.
type Verdict string

// The verdicts, in the order in which they are tried.
const (
	Broken    Verdict = "broken"
	Flaky     Verdict = "flaky"
	Regressed Verdict = "regressed"
	Fixed     Verdict = "fixed"
	NoVerdict Verdict = ""
)

// Evidence is why a test is called flaky.
type Evidence string

// The kinds of evidence. Only Pattern falls short of proof.
const (
	Retry    Evidence = "retry"
	SameCode Evidence = "same-code"
	Pattern  Evidence = "pattern"
)

// Reading is a verdict and its grounds.
type Reading struct {
	Verdict          Verdict
	Evidence         Evidence
	Runs             int // that had the test, skips included
	Passes, Failures int
	RetriedPasses    int
	Streak           int // failures since the last pass, in the series of the result on show
	Flips                // of the series with the most
}

// Flips counts the changes between pass and failure within one series.
type Flips struct{ OnSameCode, OnUnknownCode, OnChangedCode int }

// suspect are the flips that work does not explain.
func (f Flips) suspect() int { return f.OnSameCode + f.OnUnknownCode }

// PassRate is over decided outcomes. It is not ok when there are none.
func (r Reading) PassRate() (rate float64, ok bool) {
	if r.Passes+r.Failures == 0 {
		return 0, false
	}
	return float64(r.Passes) / float64(r.Passes+r.Failures), true
}

// Judge reads a test's trail. shown is the result on show, and flakyFlips is how many flips make a test flaky.
func (t Timeline) Judge(trail Trail, shown Entry, flakyFlips int) Reading {
	reading := Reading{Runs: len(trail)}
	var judged []int
	for _, entry := range trail {
		inSeries := t.Series(entry) == t.Series(shown)
		switch {
		case entry.failing():
			reading.Failures++
			if inSeries {
				reading.Streak++
			}
			if !slices.Contains(judged, t.Series(entry)) {
				judged = append(judged, t.Series(entry))
				reading.Flips = worse(reading.Flips, t.flips(trail, t.Series(entry)), flakyFlips)
			}
		case entry.passing():
			reading.Passes++
			if inSeries {
				reading.Streak = 0
			}
			if entry.Outcome().PassedOnRetry() {
				reading.RetriedPasses++
			}
		}
	}
	switch {
	case reading.Failures >= 2 && reading.Passes == 0:
		reading.Verdict = Broken
	case reading.RetriedPasses > 0:
		reading.Verdict, reading.Evidence = Flaky, Retry
	case reading.OnSameCode >= flakyFlips:
		reading.Verdict, reading.Evidence = Flaky, SameCode
	case reading.suspect() >= flakyFlips:
		reading.Verdict, reading.Evidence = Flaky, Pattern
	case shown.failing() && slices.ContainsFunc(trail, func(e Entry) bool { return e.passing() && t.precedes(trail, e, shown) }):
		reading.Verdict = Regressed
	case shown.passing() && t.followsFailure(trail, shown):
		reading.Verdict = Fixed
	}
	return reading
}

// worse picks the flips that say more against a test: proof, then suspicion.
func worse(a, b Flips, flakyFlips int) Flips {
	weight := func(f Flips) []int {
		return []int{f.OnSameCode / max(flakyFlips, 1), f.suspect(), f.OnSameCode, f.OnChangedCode}
	}
	if slices.Compare(weight(b), weight(a)) > 0 {
		return b
	}
	return a
}

// flips compares each outcome with the last one on the same code, however long ago, and else with the one before.
func (t Timeline) flips(trail Trail, series int) (flips Flips) {
	var previous *Entry
	lastOn := map[code.Version]Entry{}
	for i, entry := range trail {
		run := &t[entry.Run()]
		if run.Series != series || !entry.failing() && !entry.passing() {
			continue
		}
		// Nothing says when a plain run began, so an edit may have come during it.
		proven := run.Code.Version != 0 && !run.Plain
		last, seen := lastOn[run.Code.Version]
		switch {
		case proven && seen:
			if last.failing() != entry.failing() {
				flips.OnSameCode++
			} else if previous.failing() != entry.failing() {
				flips.OnChangedCode++
			}
		case previous == nil, previous.failing() == entry.failing(), !run.Code.Read:
		case t.Changed(*previous, entry):
			flips.OnChangedCode++
		default:
			flips.OnUnknownCode++
		}
		previous = &trail[i]
		if proven {
			lastOn[run.Code.Version] = entry
		}
	}
	return flips
}

// precedes reports whether an outcome is part of another's past, rather than what another environment makes of the test.
func (t Timeline) precedes(trail Trail, earlier, later Entry) bool {
	return earlier.Run() < later.Run() && (t.Series(earlier) == t.Series(later) ||
		t.Changed(earlier, later) && !t.disagree(trail, t.Series(earlier), t.Series(later)))
}

// followsFailure reports whether the last decided outcome in a pass's past is a failure.
func (t Timeline) followsFailure(trail Trail, pass Entry) bool {
	for _, entry := range slices.Backward(trail) {
		if (entry.failing() || entry.passing()) && t.precedes(trail, entry, pass) {
			return entry.failing()
		}
	}
	return false
}
