package snapshot

import (
	"cmp"
	"slices"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/source/code"
)

// OwnHistory is the part of a test's history that is of this result's series.
func (t *Test) OwnHistory() timeline.History {
	series := t.Run().Series
	return t.History.Where(func(e timeline.Entry) bool { return t.Report.Runs.Series(e) == series })
}

// InEachSeries lists a test's results, one for each series, by the series' name.
func (t *Test) InEachSeries() []*Test {
	results := append([]*Test{t}, t.Others...)
	slices.SortStableFunc(results, func(a, b *Test) int {
		return cmp.Or(cmp.Compare(a.Run().SeriesName, b.Run().SeriesName), a.Run().Series-b.Run().Series)
	})
	return slices.CompactFunc(results, func(a, b *Test) bool { return a.Run().Series == b.Run().Series })
}

// Slowed is the result that has got slower, in whichever series. It is nil if none has.
func (t *Test) Slowed() *Test {
	if t.Judged != nil && t.Judged.Pace.Now > 0 {
		return t
	}
	for _, other := range t.Others {
		if other.Presence == InRun && other.Slowed() != nil {
			return other
		}
	}
	return nil
}

// LastSeries is that of the report's last run. The report must have had one.
func (r *Report) LastSeries() int { return r.Runs[r.Window[len(r.Window)-1]].Series }

// RunsIn lists the report's runs in one series, oldest first.
// For CI builds it has one run for each build, however that was sharded.
func (r *Report) RunsIn(series int) (runs []int) {
	if r.Build == "" {
		return slices.DeleteFunc(slices.Clone(r.Window), func(i int) bool { return r.Runs[i].Series != series })
	}
	for i, run := range r.Runs {
		isShard := len(runs) > 0 && r.Runs[runs[len(runs)-1]].Order == run.Order
		if run.Series == series && r.BuildOf(i) != "" && !isShard {
			runs = append(runs, i)
		}
	}
	return runs[max(0, len(runs)-r.History.MaxBuilds):]
}

// RanPart reports whether a run seems to have left tests out, as seen from a later one. A suite grows, so being smaller
// is no sign of that, unless it is on the same code or by half.
func (r *Report) RanPart(run, later int) bool {
	before, after := &r.Runs[run], &r.Runs[later]
	if before.Plain || before.Subset || slices.Contains(r.Whole, run) {
		return before.Plain || before.Subset
	}
	sameCode := r.Runs.Compare(timeline.NewEntry(run, 0), timeline.NewEntry(later, 0)) == code.Same
	return 2*before.Total < after.Total || sameCode && before.Total < after.Total
}

// followsFullRun reports whether an earlier run would have had any test that existed then.
func (r *Report) followsFullRun(later int) bool {
	for run := later - 1; run >= 0; run-- {
		if r.Runs[run].Order != r.Runs[later].Order && !r.RanPart(run, later) {
			return true
		}
	}
	return false
}
