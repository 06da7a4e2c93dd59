package judge

import (
	"iter"
	"maps"
	"slices"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
)

const unknownCause result.Cause = 0

// Caused is a Cause in one run.
type Caused struct {
	Run   int
	Cause result.Cause
}

func (f *Facts) causeOf(failure timeline.Entry) result.Cause {
	byRun := func(c Caused, run int) int { return c.Run - run }
	if i, found := slices.BinarySearchFunc(f.Causes, failure.Run(), byRun); found {
		return f.Causes[i].Cause
	}
	return unknownCause
}

// CausesOf lists the known causes of some of a test's results.
func (f *Facts) CausesOf(entries timeline.History) (causes []result.Cause) {
	for _, entry := range entries {
		if f != nil && f.causeOf(entry) != unknownCause {
			causes = append(causes, f.causeOf(entry))
		}
	}
	return causes
}

// Suspect is a test that has failed.
type Suspect struct {
	History timeline.History
	Facts   *Facts
}

// A stretch is a test's failures in one series, with no pass between them.
type stretch struct {
	entries               timeline.History // the whole series, which the other fields index
	first, last           int              // failures
	passBefore, passAfter int              // or none
}

const none = -1

// incident is a cause in one build, whose shards and environments share their place in the history.
type incident struct {
	order result.Instant
	cause result.Cause
}

func (f *Facts) incidentOf(t timeline.Runs, e timeline.Entry) incident {
	return incident{t[e.Run()].Order, f.causeOf(e).OnAnyLine()}
}

// FindOutages fills in each test's Facts.Excused. An outage is many tests of a build failing with one cause when no
// change of the code accounts for it. For each test it lasts until the test passes, or fails with another cause.
func FindOutages(t timeline.Runs, suspects []Suspect) {
	outages := outagesAmong(t, suspects)
	if len(outages) == 0 {
		return
	}
	for _, s := range suspects {
		inOutage := func(e timeline.Entry) bool { return outages[s.Facts.incidentOf(t, e)] > 0 }
		s.Facts.Excused = append(s.Facts.Excused, s.History.Where(passedOnRetry).Where(inOutage)...)
		for part := range stretches(t, s.History) {
			if part.passBefore == none && part.passAfter == none {
				continue // Nothing shows that it works outside the outage.
			}
			failures, excused := part.failures(), map[result.Cause]bool{}
			for _, failure := range failures.Where(inOutage) {
				excused[s.Facts.causeOf(failure).OnAnyLine()] = true
				excused[unknownCause] = true // Nothing says that such a failure had another cause.
			}
			for _, failure := range failures {
				if excused[s.Facts.causeOf(failure).OnAnyLine()] {
					s.Facts.Excused = append(s.Facts.Excused, failure)
				}
			}
		}
	}
}

func passedOnRetry(e timeline.Entry) bool { return e.Outcome().PassedOnRetry() }

// outagesAmong counts the tests that each incident failed for no known reason, and keeps the large counts.
func outagesAmong(t timeline.Runs, suspects []Suspect) map[incident]int {
	if len(suspects) < timeline.OutageSize {
		return nil
	}
	sizes := map[incident]int{}
	for _, s := range suspects {
		unexplained, counted := slices.Clip(s.History.Where(passedOnRetry)), map[incident]bool{}
		for part := range stretches(t, s.History) {
			if isUnexplained(t, part, s.Facts) {
				unexplained = append(unexplained, part.failures()...)
			}
		}
		for _, entry := range unexplained {
			// A plain run's failures have no messages, so they are counted as having one cause.
			if in := s.Facts.incidentOf(t, entry); !counted[in] && (in.cause != unknownCause || t[entry.Run()].Plain) {
				sizes[in], counted[in] = sizes[in]+1, true
			}
		}
	}
	maps.DeleteFunc(sizes, func(_ incident, size int) bool { return size < timeline.OutageSize })
	return sizes
}

// ShowsFlaky reports whether a test's results show that a cause comes and goes by itself: by a pass on a retry, by
// both results on the same code, or by failures that each lasted one build. An outage shows nothing.
func ShowsFlaky(t timeline.Runs, entries timeline.History, facts *Facts, cause result.Cause) bool {
	entries = entries.Where(func(e timeline.Entry) bool { return !slices.Contains(facts.Excused, e) })
	same := cause.SameAmong(facts.CausesOf(entries))
	counts := func(e timeline.Entry) bool { return same(facts.causeOf(e)) }
	for _, entry := range entries.Where(counts) {
		isSuchAPass := func(e timeline.Entry) bool { return e.Passing() && t.SameConditions(e, entry) }
		if passedOnRetry(entry) || slices.ContainsFunc(entries, isSuchAPass) {
			return true
		}
	}
	builds := map[result.Instant]bool{}
	for part := range stretches(t, entries) {
		failure := part.entries[part.first]
		run := &t[failure.Run()]
		// Where the edits are known, they may show a break and its fix.
		if part.isSingle() && counts(failure) && (run.Elsewhere || !run.Proven() || isLoneFailure(t, part, facts)) {
			builds[run.Order] = true
		}
	}
	return len(builds) >= loneFailuresForPattern
}

func stretches(t timeline.Runs, entries timeline.History) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		for _, own := range t.BySeries(entries) {
			part := stretch{entries: own, first: none, passBefore: none, passAfter: none}
			for i, entry := range own {
				switch {
				case entry.Failing() && part.first == none:
					part.first, part.last = i, i
				case entry.Failing():
					part.last = i
				case entry.Passing():
					part.passAfter = i
					if part.first != none && !yield(part) {
						return
					}
					part = stretch{entries: own, first: none, passBefore: i, passAfter: none}
				}
			}
			if part.first != none && !yield(part) {
				return
			}
		}
	}
}

// isSingle reports whether the test failed once between two passes.
func (s stretch) isSingle() bool {
	return s.first == s.last && s.passBefore != none && s.passAfter != none
}

func (s stretch) failures() timeline.History {
	return s.entries[s.first : s.last+1].Where(timeline.Entry.Failing)
}

// isUnexplained reports whether no edit accounts for a stretch, so that it would make its test look flaky.
func isUnexplained(t timeline.Runs, part stretch, facts *Facts) bool {
	entries := part.entries
	beganWithoutEdit := part.passBefore != none && !t.Explains(entries[part.passBefore], entries[part.first])
	endedWithoutEdit := part.passAfter != none && !t.Explains(entries[part.last], entries[part.passAfter])
	passedOnSameCode := func(failure timeline.Entry) bool {
		isSuchAPass := func(e timeline.Entry) bool { return e.Passing() && t.SameConditions(e, failure) }
		return t[failure.Run()].Proven() && slices.ContainsFunc(entries, isSuchAPass)
	}
	return beganWithoutEdit || endedWithoutEdit || slices.ContainsFunc(part.failures(), passedOnSameCode) ||
		isLoneFailure(t, part, facts)
}
