package gate

import (
	"cmp"
	"fmt"
	"slices"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
)

// maxLostPercent of a baseline may be skipped or left out by a whole run, as by a new marker.
const maxLostPercent = 10

// comparison pairs a run's results with those of its baseline.
type comparison struct {
	run, baseline *snapshot.Snapshot
	now, before   map[result.TestKey][]*snapshot.Test
	likeness      map[[2]*snapshot.Report]int // how many words the series of two reports share
	paired        map[*snapshot.Test]bool     // of the baseline's results
	skipped       map[result.TestKey]bool     // the tests that passed there
}

func newComparison(run, baseline *snapshot.Snapshot) *comparison {
	c := &comparison{
		run: run, baseline: baseline, likeness: map[[2]*snapshot.Report]int{},
		paired: map[*snapshot.Test]bool{}, skipped: map[result.TestKey]bool{},
	}
	if run.HasBaseline = baseline != nil; run.HasBaseline {
		c.now, c.before = resultsByKey(run), resultsByKey(baseline)
	}
	return c
}

func resultsByKey(s *snapshot.Snapshot) map[result.TestKey][]*snapshot.Test {
	results := make(map[result.TestKey][]*snapshot.Test, len(s.Tests))
	for _, test := range s.Tests {
		results[test.Key.InAnySeries()] = append(results[test.Key.InAnySeries()], test.Results()...)
	}
	return results
}

// counterparts are the baseline's results of a test in the series that are named most like its own,
// so that an old failure on one version of Python does not excuse a new one on another.
func (c *comparison) counterparts(test *snapshot.Test) (found []*snapshot.Test) {
	best := -1
	for _, old := range c.before[test.Key.InAnySeries()] {
		pair := [2]*snapshot.Report{test.Report, old.Report}
		if _, known := c.likeness[pair]; !known {
			c.likeness[pair] = layout.SharedWords(layout.SeriesName("", pair[0].Name), layout.SeriesName("", pair[1].Name))
		}
		if c.likeness[pair] > best {
			best, found = c.likeness[pair], nil
		}
		if c.likeness[pair] == best {
			found = append(found, old)
		}
	}
	return found
}

// compare says how a test differs from the baseline, and lists its failures that the baseline does not excuse.
func (c *comparison) compare(test *snapshot.Test) (difference snapshot.Difference, unexcused []*snapshot.Test) {
	if c.baseline == nil && !test.Status.Failing() {
		return "", nil
	}
	key := test.Key.InAnySeries()
	for _, now := range test.Results() {
		olds := c.counterparts(now)
		all := func(is func(*snapshot.Test) bool) bool {
			return len(olds) > 0 && !slices.ContainsFunc(olds, func(old *snapshot.Test) bool { return !is(old) })
		}
		if i := slices.IndexFunc(olds, func(old *snapshot.Test) bool { return !c.paired[old] }); i >= 0 {
			c.paired[olds[i]] = true
		}
		failed := all(func(old *snapshot.Test) bool { return old.Status.Failing() })
		sameCause := func(old *snapshot.Test) bool { return lang.CauseOf(now.Case).Same(lang.CauseOf(old.Case)) }
		switch {
		case now.Status.Failing() && failed && all(sameCause):
			difference = snapshot.StillFailing
		case now.Status.Failing():
			unexcused = append(unexcused, now)
		case now.Status.Passing() && failed:
			difference = cmp.Or(difference, snapshot.Fixed)
		// A new environment may skip what it likes.
		case !now.Status.Passing() && len(c.now[key]) <= len(c.before[key]) && all(passed):
			c.skipped[key] = true
		}
	}
	switch {
	case c.baseline == nil:
	case len(c.now[key]) > 0 && len(c.before[key]) == 0:
		difference = snapshot.NewTest
	case len(unexcused) > 0:
		difference = snapshot.NewFailure
	}
	return difference, unexcused
}

func passed(test *snapshot.Test) bool { return test.Status.Passing() }

// noteSkips fails a run that skips much of what passed, as a broken fixture can make it do.
func (c *comparison) noteSkips() {
	passing := 0
	for _, results := range c.before {
		if slices.ContainsFunc(results, passed) {
			passing++
		}
	}
	if 100*len(c.skipped) > maxLostPercent*passing {
		reason := fmt.Sprintf("it skipped %d of the %d tests that passed in the baseline", len(c.skipped), passing)
		c.run.FailedRuns = append(c.run.FailedRuns, snapshot.FailedRun{Reason: reason})
	}
}
