package gate

import (
	"fmt"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
)

// noteMissed looks for the baseline's results that the run lacks, though their tests are still in the source.
func (c *comparison) noteMissed(dropped []string) {
	s := c.run
	finder, found := lang.NewFinder(s.Text, settings.Projects(s.Folders)...), map[lang.SuiteStyle]bool{}
	for _, test := range s.Tests {
		if test.Key.File != "" {
			found[lang.StyleOf(test.Report.Pytest, test.Suite)] = true
		}
	}
	var missed []*snapshot.Test
	expected, lacking, total := map[*snapshot.Report]int{}, map[*snapshot.Report]int{}, 0
	for _, report := range c.baseline.Shown() {
		if layout.IsDropped(report.Name, dropped) {
			continue
		}
		for i := range report.Tests {
			old := &report.Tests[i]
			key := old.Key.InAnySeries()
			lacks := !c.paired[old] && len(c.now[key]) < len(c.before[key])
			// A name in brackets stands for an error outside any test.
			if old.Presence != snapshot.InRun || lacks && len(c.now[key]) == 0 && (strings.HasPrefix(old.Name, "(") ||
				finder.Deleted(old.Target, old.Name, found[lang.StyleOf(report.Pytest, old.Suite)])) {
				continue
			}
			if expected[report], total = expected[report]+1, total+1; lacks {
				lacking[report], missed = lacking[report]+1, append(missed, old)
			}
		}
	}
	// Fewer reports are no loss if every test still ran, as after a change in the number of shards.
	fewer := countRuns(s) < len(expected)
	blocked := slices.ContainsFunc(s.Notable, s.Blocks)
	if blocked && !fewer && slices.ContainsFunc(s.Shown(), stoppedAtFailure) {
		return // The failure explains what is lacking, and no report was lost.
	}
	for _, whole := range []bool{true, false} {
		for _, report := range c.baseline.Shown() {
			if n := lacking[report]; n > 0 && len(expected) > 1 && (n == expected[report] || fewer && !whole) {
				s.Incomplete = true
				s.Problems = append(s.Problems, fmt.Sprintf("a report is missing: this run lacks %d of the baseline's "+
					"results, such as those of %s; %s", len(missed), report.Path, layout.HowToDrop))
				return
			}
		}
	}
	if !blocked {
		c.noteCutShort(finder, missed, total)
	}
}

func countRuns(s *snapshot.Snapshot) (count int) {
	for _, report := range s.Reports {
		if !report.Superseded && !report.Fallback() {
			count++
		}
	}
	return count
}

// noteCutShort takes a run that lacks many of the baseline's results as interrupted,
// and so one that lacks any and ends at a failure. JUnit has no other sign of -x.
func (c *comparison) noteCutShort(finder *lang.Finder, missed []*snapshot.Test, total int) {
	// declaration is what the cases of a table or a list of parameters share.
	declaration := func(test *snapshot.Test) any {
		if placement := finder.Place(test.Target, test.Name); placement.Defined() {
			return placement.Sites[0]
		}
		return test.Key.InAnySeries().Function()
	}
	files, ran, stoppedIn := map[string]bool{}, map[any]bool{}, map[any]bool{}
	for _, old := range missed {
		files[old.Key.File] = true
	}
	for _, test := range c.run.Tests {
		if test.Presence == snapshot.InRun && files[test.Key.File] {
			ran[declaration(test)] = true
		}
	}
	for _, report := range c.run.Shown() {
		if last := lastResult(report); last != nil && last.Status.Failing() {
			stoppedIn[declaration(last)] = true
		}
	}
	var unrun, inDoubt int
	for _, old := range missed {
		switch declared := declaration(old); {
		case len(c.now[old.Key.InAnySeries()]) > 0, !ran[declared] && old.Target.File != "":
			unrun++
		case stoppedIn[declared], !ran[declared] && len(stoppedIn) > 0: // Nothing shows whether it was deleted.
			inDoubt++
		}
	}
	if lacking := unrun + inDoubt; 100*lacking > maxLostPercent*total || len(stoppedIn) > 0 && unrun > 0 {
		c.run.Summary.Interrupted = true
		c.run.Problems = append(c.run.Problems,
			fmt.Sprintf("the run was cut short: it lacks %d of the baseline's %d results", lacking, total))
	}
}

func lastResult(report *snapshot.Report) *snapshot.Test {
	for i := len(report.Tests) - 1; i >= 0; i-- {
		if test := &report.Tests[i]; test.Presence == snapshot.InRun {
			return test
		}
	}
	return nil
}
