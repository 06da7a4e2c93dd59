package result

import (
	"iter"
	"slices"
)

// The names of cases that a report leaves without one.
const (
	Unnamed    = "(unnamed)"
	SuiteError = "(suite error)"
)

// Sections yields the cases as the report groups them.
func (r *Run) Sections() iter.Seq[[]Case] {
	return func(yield func([]Case) bool) {
		start := 0
		for _, end := range append(slices.Clip(r.SectionEnds), len(r.Cases)) {
			if end > start && !yield(r.Cases[start:end]) {
				return
			}
			start = end
		}
	}
}
