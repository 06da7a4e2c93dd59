package judge

import (
	"iter"
	"maps"
	"slices"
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

func (f *Facts) causeOf(failure Entry) Cause {
	if i, found := slices.BinarySearchFunc(f.Causes, failure.Run(), func(c Caused, run int) int { return c.Run - run }); found {
		return f.Causes[i].Cause
	}
	return 0
}

// Suspect is a test that has failed.
type Suspect struct {
	Trail Trail
	Facts *Facts
}

// stretch is trail[first:last+1], in which a series has only failures of a test. Its ends are failures.
type stretch struct {
	trail                              Trail // of that series
	first, last, passBefore, passAfter int   // A pass is -1 if there is none.
}

// FindOutages fills in each test's Facts.Excused. An outage is many tests failing with one cause
// when no change of the code accounts for it. For each test it lasts until the test passes, or fails otherwise.
func (t Timeline) FindOutages(suspects []Suspect) {
	if len(suspects) < OutageSize {
		return
	}
	sizes := map[Caused]int{} // A plain run's failures have no messages, and are taken together.
	for _, s := range suspects {
		for part := range t.stretches(s.Trail) {
			if t.isUnexplained(part, s.Facts) {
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
		for part := range t.stretches(s.Trail) {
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

func (t Timeline) stretches(trail Trail) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		for _, own := range t.bySeries(trail) {
			part := stretch{own, -1, -1, -1, -1}
			for i, entry := range own {
				switch {
				case entry.failing():
					if part.last = i; part.first < 0 {
						part.first = i
					}
				case entry.passing():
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

func (s stretch) failures() Trail { return s.trail[s.first : s.last+1].where(Entry.failing) }

// isUnexplained reports whether a stretch would count against its test.
func (t Timeline) isUnexplained(part stretch, facts *Facts) bool {
	trail := part.trail
	if part.passBefore >= 0 && !t.Changed(trail[part.passBefore], trail[part.first]) ||
		part.passAfter >= 0 && !t.Changed(trail[part.last], trail[part.passAfter]) {
		return true
	}
	return slices.ContainsFunc(part.failures(), func(failure Entry) bool {
		return t[failure.Run()].proven() && slices.ContainsFunc(trail, func(e Entry) bool { return e.passing() && t.sameConditions(e, failure) })
	}) || t.isBlip(part, facts)
}
