package judge

import (
	"iter"
	"maps"
	"slices"

	"pytest-report-lsp/reportcore/past/timeline"
)

// Cause is a digest of a failure's error.
type Cause uint32

const unknownCause Cause = 0

// Caused is a Cause in one run.
type Caused struct {
	Run   int
	Cause Cause
}

func (f *Facts) causeOf(failure timeline.Entry) Cause {
	byRun := func(c Caused, run int) int { return c.Run - run }
	if i, found := slices.BinarySearchFunc(f.Causes, failure.Run(), byRun); found {
		return f.Causes[i].Cause
	}
	return unknownCause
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

// FindOutages fills in each test's Facts.Excused. An outage is many tests failing with one cause when no change of
// the code accounts for it. For each test it lasts until the test passes, or fails with another cause.
func FindOutages(t timeline.Runs, suspects []Suspect) {
	outages := outagesAmong(t, suspects)
	if len(outages) == 0 {
		return
	}
	for _, s := range suspects {
		for part := range stretches(t, s.History) {
			failures, excused := part.failures(), map[Cause]bool{}
			for _, failure := range failures {
				if cause := s.Facts.causeOf(failure); outages[Caused{failure.Run(), cause}] > 0 {
					excused[cause] = true
					excused[unknownCause] = true // Nothing says that such a failure had another cause.
				}
			}
			for _, failure := range failures {
				if excused[s.Facts.causeOf(failure)] {
					s.Facts.Excused = append(s.Facts.Excused, failure)
				}
			}
		}
	}
}

// outagesAmong counts the unexplained failures of each cause in each run, and keeps the counts that are large enough.
func outagesAmong(t timeline.Runs, suspects []Suspect) map[Caused]int {
	if len(suspects) < timeline.OutageSize {
		return nil
	}
	sizes := map[Caused]int{}
	for _, s := range suspects {
		for part := range stretches(t, s.History) {
			if !isUnexplained(t, part, s.Facts) {
				continue
			}
			for _, failure := range part.failures() {
				// A plain run's failures have no messages, so they are counted as having one cause.
				if cause := s.Facts.causeOf(failure); cause != unknownCause || t[failure.Run()].Plain {
					sizes[Caused{failure.Run(), cause}]++
				}
			}
		}
	}
	maps.DeleteFunc(sizes, func(_ Caused, size int) bool { return size < timeline.OutageSize })
	return sizes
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

func (s stretch) failures() timeline.History {
	return s.entries[s.first : s.last+1].Where(timeline.Entry.Failing)
}

// isUnexplained reports whether no edit accounts for a stretch, so that it would make its test look flaky.
func isUnexplained(t timeline.Runs, part stretch, facts *Facts) bool {
	entries := part.entries
	beganWithoutEdit := part.passBefore != none && !t.Changed(entries[part.passBefore], entries[part.first])
	endedWithoutEdit := part.passAfter != none && !t.Changed(entries[part.last], entries[part.passAfter])
	passedOnSameCode := func(failure timeline.Entry) bool {
		isSuchAPass := func(e timeline.Entry) bool { return e.Passing() && t.SameConditions(e, failure) }
		return t[failure.Run()].Proven() && slices.ContainsFunc(entries, isSuchAPass)
	}
	return beganWithoutEdit || endedWithoutEdit || slices.ContainsFunc(part.failures(), passedOnSameCode) ||
		isLoneFailure(t, part, facts)
}
