package terminal

import (
	"cmp"
	"slices"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
	"pytest-report-lsp/reportcore/view"
)

// Flaky writes the broken and the flaky tests, worst first.
func (p *Printer) Flaky(v *view.View) {
	byVerdict := map[judge.Verdict][]*snapshot.Test{}
	for _, test := range unreliable(v) {
		byVerdict[test.Verdict] = append(byVerdict[test.Verdict], test)
	}
	for _, verdict := range []judge.Verdict{judge.Broken, judge.Flaky} {
		var rows [][]span
		for _, test := range byVerdict[verdict] {
			cells := p.testCells(v, test)
			if builds := view.BuildsBroken(test); builds > 0 {
				cells = slices.Insert(cells, len(cells)-1, span{normal, "broke " + view.Count(builds, "build")})
			}
			rows = append(rows, cells)
		}
		if len(rows) > 0 {
			p.heading(view.Count(len(rows), string(verdict)+" test"))
			p.table("  ", rows)
		}
	}
	if len(byVerdict) > 0 {
		return
	}
	builds := 0
	for _, report := range v.Shown() {
		builds = max(builds, len(report.Window))
	}
	p.Say("No flaky or broken test in " + view.Count(builds, "build") + ".")
}

// unreliable ranks by the CI builds broken, then the lowest pass rate, the most failures and the most flips.
func unreliable(v *view.View) (tests []*snapshot.Test) {
	readings, broken := map[*snapshot.Test]judge.Reading{}, map[*snapshot.Test]int{}
	for _, test := range v.Notable {
		if test.Verdict == judge.Flaky || test.Verdict == judge.Broken {
			tests, readings[test], broken[test] = append(tests, test), test.Reading(), view.BuildsBroken(test)
		}
	}
	slices.SortStableFunc(tests, func(first, second *snapshot.Test) int {
		a, b := readings[first], readings[second]
		aRate, _ := a.PassRate()
		bRate, _ := b.PassRate()
		return cmp.Or(broken[second]-broken[first], cmp.Compare(aRate, bRate), b.Failures-a.Failures,
			b.OnSameCode+b.RetriedPasses-a.OnSameCode-a.RetriedPasses)
	})
	return tests
}
