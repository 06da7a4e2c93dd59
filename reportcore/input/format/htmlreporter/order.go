package htmlreporter

import (
	"cmp"
	"slices"
	"sort"

	"pytest-report-lsp/reportcore/result"
)

// position is where a record stands in the run, by its keys in the file.
type position struct {
	suite, test int32
	timed       bool // it has a duration field, so it is from release 0.3.7 or later
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.suite, other.suite), cmp.Compare(p.test, other.test))
}

type records struct {
	cases     []result.Case
	positions []position
}

func (r records) Len() int           { return len(r.cases) }
func (r records) Less(i, j int) bool { return r.positions[i].compare(r.positions[j]) < 0 }
func (r records) Swap(i, j int) {
	r.cases[i], r.cases[j] = r.cases[j], r.cases[i]
	r.positions[i], r.positions[j] = r.positions[j], r.positions[i]
}

// inRunOrder sorts records by their keys, and keeps only the last attempt
// where an old release wrote one record for each.
func inRunOrder(cases []result.Case, positions []position) []result.Case {
	if !slices.IsSortedFunc(positions, position.compare) {
		sort.Stable(records{cases, positions})
	}
	kept := 0
	for i := range cases {
		if kept > 0 && !positions[i].timed && isRetry(&cases[kept-1], &cases[i]) {
			kept--
		}
		if kept != i {
			cases[kept] = cases[i]
		}
		kept++
	}
	return cases[:kept]
}

func isRetry(before, after *result.Case) bool {
	return after.Retries > before.Retries && before.Status.Failing() && after.Name == before.Name &&
		after.Suite == before.Suite
}
