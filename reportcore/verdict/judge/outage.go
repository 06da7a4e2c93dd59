package judge

import (
	"iter"
	"maps"
	"slices"

	"pytest-report-lsp/reportcore/past/timeline"
)

// OutageSize is how many tests must fail together, with one cause, for it to be an outage.
const OutageSize = 10

// Cause is a digest of a failure's error. Zero means that it is not known.
type Cause uint32

// Caused is a Cause in one run.
type Caused struct {
	Run   int
	Cause Cause
}

func (f *Facts) causeOf(failure timeline.Entry) Cause {
	if i, found := slices.BinarySearchFunc(f.Causes, failure.Run(), func(c Caused, run int) int { return c.Run - run }); found {
		return f.Causes[i].Cause
	}
	return 0
}

// Suspect is a test that has failed.
type Suspect struct {
	History timeline.History
	Facts   *Facts
}

// stretch is history[first:last+1], in which a series has only failures of a test. Its ends are failures.
type stretch struct {
	entries                            timeline.History // of that series
	first, last, passBefore, passAfter int              // A pass is -1 if there is none.
}

// FindOutages fills in each test's Facts.Excused. An outage is many tests failing with one cause
// when no change of the code accounts for it. For each test it lasts until the test passes, or fails otherwise.
func FindOutages(t timeline.Runs, suspects []Suspect) {
	if len(suspects) < OutageSize {
		return
	}
	sizes := map[Caused]int{} // A plain run's failures have no messages, and are taken together.
	for _, s := range suspects {
		for part := range stretches(t, s.History) {
			if isUnexplained(t, part, s.Facts) {
				for _, failure := range part.failures() {
					if cause := s.Facts.causeOf(failure); cause != 0 || t[failure.Run()].Plain {
						sizes[Caused{failure.Run(), cause}]++
					}
				}
			}
		}
	}
	if maps.DeleteFunc(sizes, func(_ Caused, size int) bool { return size < OutageSize }); len(sizes) == 0 {
		return
	}
	for _, s := range suspects {
		for part := range stretches(t, s.History) {
			failures, causes := part.failures(), map[Cause]bool{}
			for _, failure := range failures {
				if cause := s.Facts.causeOf(failure); sizes[Caused{failure.Run(), cause}] > 0 {
					causes[cause], causes[0] = true, true
				}
			}
			for _, failure := range failures {
				if causes[s.Facts.causeOf(failure)] {
					s.Facts.Excused = append(s.Facts.Excused, failure)
				}
			}
		}
	}
}

func stretches(t timeline.Runs, entries timeline.History) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		for _, own := range t.BySeries(entries) {
			part := stretch{own, -1, -1, -1, -1}
			for i, entry := range own {
				switch {
				case entry.Failing():
					if part.last = i; part.first < 0 {
						part.first = i
					}
				case entry.Passing():
					if part.passAfter = i; part.first >= 0 && !yield(part) {
						return
					}
					part = stretch{own, -1, -1, i, -1}
				}
			}
			if part.first >= 0 && !yield(part) {
				return
			}
		}
	}
}

func (s stretch) failures() timeline.History {
	return s.entries[s.first : s.last+1].Where(timeline.Entry.Failing)
}

// isUnexplained reports whether a stretch would count against its test.
func isUnexplained(t timeline.Runs, part stretch, facts *Facts) bool {
	entries := part.entries
	if part.passBefore >= 0 && !t.Changed(entries[part.passBefore], entries[part.first]) ||
		part.passAfter >= 0 && !t.Changed(entries[part.last], entries[part.passAfter]) {
		return true
	}
	return slices.ContainsFunc(part.failures(), func(failure timeline.Entry) bool {
		return t[failure.Run()].Proven() && slices.ContainsFunc(entries, func(e timeline.Entry) bool { return e.Passing() && t.SameConditions(e, failure) })
	}) || isLoneFailure(t, part, facts)
}
