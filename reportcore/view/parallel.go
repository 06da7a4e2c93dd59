package view

import (
	"context"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/parallel"
)

// Clone returns a view of the same text and time, for another goroutine.
func (v *View) Clone() *View {
	clone := v.On(v.lookup)
	clone.Now, clone.Exported, clone.Dated = v.Now, v.Exported, v.Dated
	return clone
}

// inParallel words each test with a view of its goroutine's own.
func inParallel[T any](v *View, tests []*snapshot.Test, word func(*View, *snapshot.Test) T) []T {
	// A goroutine takes neighbours together, as they share a file. A few tests may each have a huge message.
	words, share := make([]T, len(tests)), max(1, len(tests)/64)
	err := parallel.Each(context.Background(), parallel.Cores, (len(tests)+share-1)/share, func(own **View, part int) {
		if *own == nil {
			*own = v.Clone()
		}
		for i := part * share; i < min((part+1)*share, len(tests)); i++ {
			words[i] = word(*own, tests[i])
		}
	})
	if err != nil {
		panic(err)
	}
	return words
}

// Rows is Row for many tests.
func (v *View) Rows(tests []*snapshot.Test) []Row { return inParallel(v, tests, (*View).Row) }

// ReadErrors finds the errors of the first failures at once, for a caller that is about to word them.
func (v *View) ReadErrors(limit int) {
	var failing []*snapshot.Test
	for _, test := range v.Notable {
		if test.Status.Failing() && len(failing) < limit {
			failing = append(failing, test)
		}
	}
	for i, gist := range inParallel(v, failing, (*View).gist) {
		v.snippets[failing[i].Case] = gist
	}
}
