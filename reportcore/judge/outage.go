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

// Suspect is a test that has failed.
type Suspect struct {
	Trail Trail
	Facts *Facts
}

// event is the failures of one cause in one run. Those of a plain run have no messages, and are taken together.
type event struct {
	run   int
	cause Cause
}

// stretch is trail[first:last+1], in which a series has only failures of a test. Its ends are failures.
type stretch struct{ first, last, passBefore, passAfter int } // A pass is -1 if there is none.

// FindOutages fills in each test's Facts.Excused. An outage is many tests failing with one cause
// when no change of the code accounts for it. For each test it lasts until the test passes, or fails otherwise.
func (t Timeline) FindOutages(suspects []Suspect) {
	if len(suspects) < OutageSize {
		return
	}
	sizes := map[event]int{}
	for _, s := range suspects {
		for part := range t.stretches(s.Trail) {
			if t.isUnexplained(s, part) {
				for _, failure := range t.failuresIn(s.Trail, part) {
					if cause := s.Facts.Causes[failure.Run()]; cause != 0 || t[failure.Run()].Plain {
						sizes[event{failure.Run(), cause}]++
					}
				}
			}
		}
	}
	if maps.DeleteFunc(sizes, func(_ event, size int) bool { return size < OutageSize }); len(sizes) == 0 {
		return
	}
	for _, s := range suspects {
		for part := range t.stretches(s.Trail) {
			failures, causes := t.failuresIn(s.Trail, part), map[Cause]bool{}
			for _, failure := range failures {
				if cause := s.Facts.Causes[failure.Run()]; sizes[event{failure.Run(), cause}] > 0 {
					causes[cause], causes[0] = true, true
				}
			}
			for _, failure := range failures {
				if causes[s.Facts.Causes[failure.Run()]] {
					s.Facts.Excused = append(s.Facts.Excused, failure)
				}
			}
		}
	}
}

func (t Timeline) stretches(trail Trail) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		for _, series := range t.seriesOf(trail) {
			part := stretch{-1, -1, -1, -1}
			for i, entry := range trail {
				switch {
				case t.Series(entry) != series:
				case entry.failing():
					if part.last = i; part.first < 0 {
						part.first = i
					}
				case entry.passing():
					if part.passAfter = i; part.first >= 0 && !yield(part) {
						return
					}
					part = stretch{-1, -1, i, -1}
				}
			}
			if part.first >= 0 && !yield(part) {
				return
			}
		}
	}
}

func (t Timeline) failuresIn(trail Trail, part stretch) Trail {
	return trail[part.first : part.last+1].where(func(e Entry) bool { return e.failing() && t.Series(e) == t.Series(trail[part.first]) })
}

// isUnexplained reports whether a stretch would count against its test.
func (t Timeline) isUnexplained(s Suspect, part stretch) bool {
	trail := s.Trail
	if part.passBefore >= 0 && !t.Changed(trail[part.passBefore], trail[part.first]) ||
		part.passAfter >= 0 && !t.Changed(trail[part.last], trail[part.passAfter]) {
		return true
	}
	return slices.ContainsFunc(t.failuresIn(trail, part), func(failure Entry) bool {
		return slices.ContainsFunc(trail, func(e Entry) bool { return e.passing() && t.sameConditions(e, failure) })
	}) || t.isBlip(trail, part, s.Facts)
}
