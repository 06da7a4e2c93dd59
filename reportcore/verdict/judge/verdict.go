// Package judge decides, from a test's results alone, which of its failures
// still stand and what its verdict is. It reads no file and no clock.
package judge

import (
	"cmp"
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

// Public is the verdict as JSON has it. Those that only earn a badge are left out.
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
	// Durations are by run. A Timed run that has no duration here took less than timeline.Brief.
	Durations map[int]time.Duration
	Excused   []timeline.Entry // its failures in outages

	summary summary // of the history that was last judged
}

// Reading is a verdict and its grounds.
type Reading struct {
	Verdict  Verdict
	Evidence Evidence
	Runs     int // that had the test, skips included
	// Tally counts all series. For a flaky test, it counts only those in which the test has passed.
	Tally
	Flips           // of the worst series
	Streak      int // failures since the last pass, in the series of the result on show
	InOutages   int // failures that were part of an outage, and do not count against the test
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

// summary is the part of a reading that is the same whichever result is on show.
// It is kept because a test can have hundreds of results on show, one in each series.
type summary struct {
	entries    timeline.History
	flakyFlips int
	reading    Reading
	everPassed bool
	broken     bool

	// These are set only when there are several series.
	bySeries  map[int]timeline.History
	standing  timeline.History // the last outcomes in the series that have names
	failingIn []string
}

// isOf reports whether the summary was made from this very slice, with this setting.
func (s *summary) isOf(entries timeline.History, flakyFlips int) bool {
	sameSlice := len(entries) > 0 && len(s.entries) == len(entries) && &s.entries[0] == &entries[0]
	return sameSlice && s.flakyFlips == flakyFlips
}

func summarise(t timeline.Runs, entries timeline.History, facts *Facts) summary {
	s := summary{entries: entries, flakyFlips: facts.FlakyFlips, reading: Reading{Runs: len(entries)}}
	s.everPassed = slices.ContainsFunc(entries, timeline.Entry.Passing)
	evidence := entries
	if entries.Troubled() {
		slices.Sort(facts.Excused)
		decided := entries.Where(timeline.Entry.Decided)
		evidence = decided.Where(func(e timeline.Entry) bool { return !inSorted(facts.Excused, e) })
		s.reading.InOutages = len(decided) - len(evidence)
		readWorstSeries(t, &s.reading, evidence, facts)
	}
	if s.reading.Evidence == "" {
		s.reading.Tally = tallyOf(t, evidence)
	}
	// One run over several environments is still one run.
	failedTwice := func(own timeline.History) bool { return tallyOf(t, own).Failures >= 2 }
	s.broken = !s.everPassed && slices.ContainsFunc(t.BySeries(evidence), failedTwice)
	if t.IsOneSeries(entries) {
		return s
	}
	s.bySeries = map[int]timeline.History{}
	for _, own := range t.BySeries(entries) {
		s.bySeries[t.Series(own[0])] = own
	}
	hasName := func(e timeline.Entry) bool { return t[e.Run()].SeriesName != "" }
	s.standing = timeline.History(Standing(t, entries)).Where(hasName)
	for _, failure := range s.standing.Where(timeline.Entry.Failing) {
		s.failingIn = append(s.failingIn, t[failure.Run()].SeriesName)
	}
	slices.Sort(s.failingIn)
	return s
}

func inSorted[T cmp.Ordered](sorted []T, item T) bool {
	_, found := slices.BinarySearch(sorted, item)
	return found
}

// seriesPart is the part of the history that is of an entry's series.
func seriesPart(t timeline.Runs, s *summary, entry timeline.Entry) timeline.History {
	if s.bySeries == nil && len(s.entries) > 0 && t.Series(s.entries[0]) == t.Series(entry) {
		return s.entries
	}
	return s.bySeries[t.Series(entry)]
}

// Read reads a test's history, of which shown is the result on show.
func Read(t timeline.Runs, entries timeline.History, shown timeline.Entry, facts *Facts) Reading {
	if !entries.Troubled() && facts.Durations[shown.Run()] < MinSlowdown {
		return Reading{Runs: len(entries), Tally: tallyOf(t, entries)}
	}
	s := &facts.summary
	if !s.isOf(entries, facts.FlakyFlips) {
		*s = summarise(t, entries, facts)
	}
	reading, own := s.reading, seriesPart(t, s, shown)
	reading.Pace = paceOf(t, own, shown, facts.Durations)
	reading.Streak = failuresSinceLastPass(own)

	// A pass from before the failure shows that the test broke. Any other pass shows that it works in another series.
	passedBefore := func(e timeline.Entry) bool { return e.Passing() && precedes(t, s, e, shown) }
	passesElsewhere := func(e timeline.Entry) bool { return e.Passing() && !precedes(t, s, e, shown) }
	isFlaky := reading.Evidence != ""
	if shown.Failing() && !isFlaky && slices.ContainsFunc(s.standing, passesElsewhere) {
		reading.OnlyIn = s.failingIn
	}
	failure, endsFailure := failureBefore(t, s, shown)
	switch {
	case s.broken && !isBeingWritten(t, entries):
		reading.Verdict = Broken
	case isFlaky:
		reading.Verdict = Flaky
	case shown.Failing() && s.everPassed && slices.ContainsFunc(entries, passedBefore):
		reading.Verdict = Regressed
	case endsFailure && t[failure.Run()].Proven() && t.Compare(failure, shown) == code.Same &&
		!t.OtherVariables(failure, shown):
		reading.Verdict = PassedOnRerun
	case endsFailure:
		reading.Verdict = Fixed
	case reading.Pace.Now > 0:
		reading.Verdict = Slower
	}
	return reading
}

// isBeingWritten reports whether a test came with an edit less than a day ago.
// One that was there from the start may be of any age, so it is given only a second try, after an edit.
func isBeingWritten(t timeline.Runs, entries timeline.History) bool {
	first, last := entries[0], entries[len(entries)-1]
	before := timeline.NewEntry(max(first.Run()-1, 0), 0)
	return t[last.Run()].Start.Time().Sub(t[first.Run()].Start.Time()) < 24*time.Hour &&
		(t.Changed(before, first) || len(entries) == 2 && t.Changed(first, last))
}

func failuresSinceLastPass(entries timeline.History) (count int) {
	for _, entry := range slices.Backward(entries) {
		if entry.Passing() {
			break
		}
		if entry.Failing() {
			count++
		}
	}
	return count
}

// readWorstSeries fills in the evidence from the series in which the test looks most flaky.
func readWorstSeries(t timeline.Runs, reading *Reading, evidence timeline.History, facts *Facts) {
	var worst []int
	for _, own := range t.BySeries(evidence) {
		tally, flips := tallyOf(t, own), countFlips(t, own, facts)
		// A series in which the test never passes has another fault, which would hide the rate of this one.
		if tally.Passes > 0 {
			reading.Passes += tally.Passes
			reading.Failures += tally.Failures
			reading.RetriedPasses += tally.RetriedPasses
		}
		unexplainedFlips := flips.OnSameCode + flips.OnUnknownCode
		var found Evidence
		switch {
		case tally.RetriedPasses > 0:
			found = Retry
		case flips.OnSameCode >= facts.FlakyFlips:
			found = SameCode
		case unexplainedFlips >= facts.FlakyFlips, flips.LoneFailures >= loneFailuresForPattern:
			found = Pattern
		}
		// The strongest kind of evidence wins, and the counts of flips settle a tie.
		strength := slices.Index([]Evidence{Pattern, SameCode, Retry}, found)
		weight := []int{strength, unexplainedFlips, flips.OnSameCode, flips.OnChangedCode}
		if slices.Compare(weight, worst) > 0 {
			worst = weight
			reading.Evidence, reading.Flips, reading.PassesAlone = found, flips, passesAlone(t, own)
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
			tally.Passes++
			if entry.Outcome().PassedOnRetry() {
				tally.RetriedPasses++
			}
		}
	}
	return tally
}

// precedes reports whether one outcome can be taken for the past of another. In one series, any earlier one can.
// Across series the code must have changed in between, and the two must never have disagreed on the same code.
func precedes(t timeline.Runs, s *summary, earlier, later timeline.Entry) bool {
	if earlier.Run() >= later.Run() {
		return false
	}
	one, other := t.Series(earlier), t.Series(later)
	if one == other {
		return true
	}
	return t.Changed(earlier, later) &&
		!disagree(t, slices.Concat(seriesPart(t, s, earlier), seriesPart(t, s, later)), one, other)
}

// failureBefore finds the failure that a pass has ended: the last decided outcome in its past.
func failureBefore(t timeline.Runs, s *summary, pass timeline.Entry) (failure timeline.Entry, found bool) {
	if !pass.Passing() {
		return 0, false
	}
	before, _ := slices.BinarySearch(s.entries, pass)
	for _, entry := range slices.Backward(s.entries[:before]) {
		if entry.Decided() && precedes(t, s, entry, pass) {
			return entry, entry.Failing()
		}
	}
	return 0, false
}
