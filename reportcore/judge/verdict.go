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
	Causes []Caused // oldest first
	// Durations are by run. A Timed run that has no duration here took less than Brief.
	Durations map[int]time.Duration
	Excused   []Entry // its failures in outages

	common common // of the trail that was last judged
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

// common is what a trail says whichever of its results is on show. A test can have hundreds, one in each series.
type common struct {
	trail      Trail
	flakyFlips int
	reading    Reading
	everPassed bool
	series     map[int]Trail // nil when there is only one
	standing   Trail         // in the series that have names
	failingIn  []string
}

func (t Timeline) common(trail Trail, facts *Facts) *common {
	c := &facts.common
	if c.flakyFlips == facts.FlakyFlips && len(c.trail) == len(trail) && len(trail) > 0 && &c.trail[0] == &trail[0] {
		return c
	}
	*c = common{trail: trail, flakyFlips: facts.FlakyFlips, reading: Reading{Runs: len(trail)}, everPassed: slices.ContainsFunc(trail, Entry.passing)}
	evidence := trail
	if trail.Troubled() {
		slices.Sort(facts.Excused)
		decided := trail.where(Entry.decided)
		evidence = decided.where(func(e Entry) bool { _, excused := slices.BinarySearch(facts.Excused, e); return !excused })
		c.reading.InOutages = len(decided) - len(evidence)
		t.readWorstSeries(&c.reading, evidence, facts)
	}
	if c.reading.Evidence == "" {
		c.reading.Tally = t.tally(evidence)
	}
	if !t.isOneSeries(trail) {
		c.series = map[int]Trail{}
		for _, own := range t.bySeries(trail) {
			c.series[t.Series(own[0])] = own
		}
		c.standing = Trail(t.Standing(trail)).where(func(e Entry) bool { return t[e.Run()].SeriesName != "" })
		for _, failure := range c.standing.where(Entry.failing) {
			c.failingIn = append(c.failingIn, t[failure.Run()].SeriesName)
		}
		slices.Sort(c.failingIn)
	}
	return c
}

// own is the part of the trail that is of an entry's series.
func (t Timeline) own(c *common, entry Entry) Trail {
	if c.series == nil && len(c.trail) > 0 && t.Series(c.trail[0]) == t.Series(entry) {
		return c.trail
	}
	return c.series[t.Series(entry)]
}

// Judge reads a test's trail, of which shown is the result on show.
func (t Timeline) Judge(trail Trail, shown Entry, facts *Facts) Reading {
	if !trail.Troubled() && facts.Durations[shown.Run()] < MinSlowdown {
		return Reading{Runs: len(trail), Tally: t.tally(trail)}
	}
	c := t.common(trail, facts)
	reading, own := c.reading, t.own(c, shown)
	reading.Pace = t.pace(own, shown, facts.Durations)
	// Another series' last word must be a pass that is not merely the failure's past.
	if reading.Evidence == "" && shown.failing() && slices.ContainsFunc(c.standing, func(e Entry) bool { return e.passing() && !t.precedes(c, e, shown) }) {
		reading.OnlyIn = c.failingIn
	}
	for _, entry := range slices.Backward(own) {
		if entry.passing() {
			break
		} else if entry.failing() {
			reading.Streak++
		}
	}
	switch failure, follows := t.failureBefore(c, shown); {
	case reading.Failures >= 2 && !c.everPassed:
		reading.Verdict = Broken
	case reading.Evidence != "":
		reading.Verdict = Flaky
	case shown.failing() && c.everPassed && slices.ContainsFunc(trail, func(e Entry) bool { return e.passing() && t.precedes(c, e, shown) }):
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

// precedes reports whether an outcome is part of another's past, rather than what another environment makes of the test.
func (t Timeline) precedes(c *common, earlier, later Entry) bool {
	return earlier.Run() < later.Run() && (t.Series(earlier) == t.Series(later) ||
		t.Changed(earlier, later) && !t.disagree(slices.Concat(t.own(c, earlier), t.own(c, later)), t.Series(earlier), t.Series(later)))
}

// failureBefore finds the failure that a pass has ended: the last decided outcome in its past.
func (t Timeline) failureBefore(c *common, pass Entry) (failure Entry, found bool) {
	if !pass.passing() {
		return 0, false
	}
	before, _ := slices.BinarySearch(c.trail, pass)
	for _, entry := range slices.Backward(c.trail[:before]) {
		if entry.decided() && t.precedes(c, entry, pass) {
			return entry, entry.failing()
		}
	}
	return 0, false
}
