package history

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

// Reading is a verdict and its evidence.
type Reading struct {
	Verdict          Verdict
	Runs             int // builds that had the test, skips included
	Passes, Failures int
	Streak           int // failures since the last pass
	Flips            int
	UneditedFlips    int // those with no source file saved between the two runs
	RetriedPasses    int
}

// PassRate is over decided outcomes. It is not ok when there are none.
func (r Reading) PassRate() (rate float64, ok bool) {
	if r.Passes+r.Failures == 0 {
		return 0, false
	}
	return float64(r.Passes) / float64(r.Passes+r.Failures), true
}

// Judge reads a test's trail. flakyFlips is how many flips make it flaky.
func Judge(trail Trail, timeline Timeline, flakyFlips int) Reading {
	reading := Reading{Runs: len(trail)}
	var previous *Entry // the last decided outcome
	justFlipped := false
	for i := range trail {
		entry := &trail[i]
		status := entry.Outcome.Status()
		justFlipped = false
		switch {
		case status.Failing():
			reading.Failures++
			reading.Streak++
		case status.Passing():
			reading.Passes++
			reading.Streak = 0
		default:
			continue
		}
		if entry.Outcome.PassedOnRetry() {
			reading.RetriedPasses++
		}
		if previous != nil && previous.Outcome.Status().Failing() != status.Failing() {
			justFlipped = true
			reading.Flips++
			if timeline[previous.Build].Edits == timeline[entry.Build].Edits {
				reading.UneditedFlips++
			}
		}
		previous = entry
	}

	// A flip across an edit counts half: breaking a test and fixing it is work, not chance.
	halfFlips := reading.Flips + reading.UneditedFlips
	switch {
	case reading.Failures >= 2 && reading.Passes == 0:
		reading.Verdict = Broken
	case halfFlips >= 2*flakyFlips || reading.RetriedPasses > 0:
		reading.Verdict = Flaky
	case reading.Passes > 0 && trail[len(trail)-1].Outcome.Status().Failing():
		reading.Verdict = Regressed
	case justFlipped:
		reading.Verdict = Fixed
	}
	return reading
}
