// Package judge decides, from a test's results alone, which of its failures
// still stand and what its verdict is. It reads no file and no clock.
package judge

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/source/code"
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
	Differ func(a, b timeline.Entry) (files []string, known bool)
	Causes []Caused // oldest first
	// Durations are by run. A Timed run that has no duration here took less than Brief.
	Durations map[int]time.Duration
	Excused   []timeline.Entry // its failures in outages

	common common // of the history that was last judged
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

// commonOf is what a history says whichever of its results is on show. A test can have hundreds, one in each series.
type common struct {
	entries    timeline.History
	flakyFlips int
	reading    Reading
	everPassed bool
	series     map[int]timeline.History // nil when there is only one
	standing   timeline.History         // in the series that have names
	failingIn  []string
}

func commonOf(t timeline.Runs, entries timeline.History, facts *Facts) *common {
	c := &facts.common
	if c.flakyFlips == facts.FlakyFlips && len(c.entries) == len(entries) && len(entries) > 0 && &c.entries[0] == &entries[0] {
		return c
	}
	*c = common{entries: entries, flakyFlips: facts.FlakyFlips, reading: Reading{Runs: len(entries)}, everPassed: slices.ContainsFunc(entries, timeline.Entry.Passing)}
	evidence := entries
	if entries.Troubled() {
		slices.Sort(facts.Excused)
		decided := entries.Where(timeline.Entry.Decided)
		evidence = decided.Where(func(e timeline.Entry) bool { _, excused := slices.BinarySearch(facts.Excused, e); return !excused })
		c.reading.InOutages = len(decided) - len(evidence)
		readWorstSeries(t, &c.reading, evidence, facts)
	}
	if c.reading.Evidence == "" {
		c.reading.Tally = tallyOf(t, evidence)
	}
	if !t.IsOneSeries(entries) {
		c.series = map[int]timeline.History{}
		for _, own := range t.BySeries(entries) {
			c.series[t.Series(own[0])] = own
		}
		c.standing = timeline.History(Standing(t, entries)).Where(func(e timeline.Entry) bool { return t[e.Run()].SeriesName != "" })
		for _, failure := range c.standing.Where(timeline.Entry.Failing) {
			c.failingIn = append(c.failingIn, t[failure.Run()].SeriesName)
		}
		slices.Sort(c.failingIn)
	}
	return c
}

// seriesPart is the part of the history that is of an entry's series.
func seriesPart(t timeline.Runs, c *common, entry timeline.Entry) timeline.History {
	if c.series == nil && len(c.entries) > 0 && t.Series(c.entries[0]) == t.Series(entry) {
		return c.entries
	}
	return c.series[t.Series(entry)]
}

// Read reads a test's history, of which shown is the result on show.
func Read(t timeline.Runs, entries timeline.History, shown timeline.Entry, facts *Facts) Reading {
	if !entries.Troubled() && facts.Durations[shown.Run()] < MinSlowdown {
		return Reading{Runs: len(entries), Tally: tallyOf(t, entries)}
	}
	c := commonOf(t, entries, facts)
	reading, own := c.reading, seriesPart(t, c, shown)
	reading.Pace = paceOf(t, own, shown, facts.Durations)
	// Another series' last word must be a pass that is not merely the failure's past.
	if reading.Evidence == "" && shown.Failing() && slices.ContainsFunc(c.standing, func(e timeline.Entry) bool { return e.Passing() && !precedes(t, c, e, shown) }) {
		reading.OnlyIn = c.failingIn
	}
	for _, entry := range slices.Backward(own) {
		if entry.Passing() {
			break
		} else if entry.Failing() {
			reading.Streak++
		}
	}
	switch failure, follows := failureBefore(t, c, shown); {
	case reading.Failures >= 2 && !c.everPassed:
		reading.Verdict = Broken
	case reading.Evidence != "":
		reading.Verdict = Flaky
	case shown.Failing() && c.everPassed && slices.ContainsFunc(entries, func(e timeline.Entry) bool { return e.Passing() && precedes(t, c, e, shown) }):
		reading.Verdict = Regressed
	case follows && t[failure.Run()].Proven() && t.Compare(failure, shown) == code.Same:
		reading.Verdict = PassedOnRerun
	case follows:
		reading.Verdict = Fixed
	case reading.Pace.Now > 0:
		reading.Verdict = Slower
	}
	return reading
}

// readWorstSeries fills in what the series with the most against the test says.
func readWorstSeries(t timeline.Runs, reading *Reading, evidence timeline.History, facts *Facts) {
	var worst []int
	for _, own := range t.BySeries(evidence) {
		tally, flips, found := tallyOf(t, own), countFlips(t, own, facts), Evidence("")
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
		case flips.OnSameCode+flips.OnUnknownCode >= facts.FlakyFlips, flips.LoneFailures >= loneFailuresForPattern:
			found = Pattern
		}
		weight := []int{slices.Index([]Evidence{Pattern, SameCode, Retry}, found), flips.OnSameCode + flips.OnUnknownCode, flips.OnSameCode, flips.OnChangedCode}
		if slices.Compare(weight, worst) > 0 {
			worst, reading.Evidence, reading.Flips, reading.PassesAlone = weight, found, flips, passesAlone(t, own)
		}
	}
}

func tallyOf(t timeline.Runs, entries timeline.History) (tally Tally) {
	for _, entry := range entries {
		switch {
		case t[entry.Run()].Plain:
		case entry.Failing():
			tally.Failures++
		case entry.Passing():
			if tally.Passes++; entry.Outcome().PassedOnRetry() {
				tally.RetriedPasses++
			}
		}
	}
	return tally
}

// precedes reports whether an outcome is part of another's past, rather than what another environment makes of the test.
func precedes(t timeline.Runs, c *common, earlier, later timeline.Entry) bool {
	return earlier.Run() < later.Run() && (t.Series(earlier) == t.Series(later) ||
		t.Changed(earlier, later) && !disagree(t, slices.Concat(seriesPart(t, c, earlier), seriesPart(t, c, later)), t.Series(earlier), t.Series(later)))
}

// failureBefore finds the failure that a pass has ended: the last decided outcome in its past.
func failureBefore(t timeline.Runs, c *common, pass timeline.Entry) (failure timeline.Entry, found bool) {
	if !pass.Passing() {
		return 0, false
	}
	before, _ := slices.BinarySearch(c.entries, pass)
	for _, entry := range slices.Backward(c.entries[:before]) {
		if entry.Decided() && precedes(t, c, entry, pass) {
			return entry, entry.Failing()
		}
	}
	return 0, false
}
