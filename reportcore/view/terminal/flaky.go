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
		p.tests(v, view.Count(len(byVerdict[verdict]), string(verdict)+" test"), byVerdict[verdict])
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

// unreliable puts the lowest pass rate first, then the most failures, then the most flips.
func unreliable(v *view.View) (tests []*snapshot.Test) {
	readings := map[*snapshot.Test]judge.Reading{}
	for _, test := range v.Notable {
		if test.Verdict == judge.Flaky || test.Verdict == judge.Broken {
			tests, readings[test] = append(tests, test), test.Reading()
		}
	}
	slices.SortStableFunc(tests, func(first, second *snapshot.Test) int {
		a, b := readings[first], readings[second]
		aRate, _ := a.PassRate()
		bRate, _ := b.PassRate()
		return cmp.Or(cmp.Compare(aRate, bRate), b.Failures-a.Failures, b.OnSameCode+b.RetriedPasses-a.OnSameCode-a.RetriedPasses)
	})
	return tests
}
