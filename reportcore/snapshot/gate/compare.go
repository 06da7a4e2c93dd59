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
	since         []map[result.TestKey][]*snapshot.Test
	likeness      map[[2]*snapshot.Report]int // how many words the series of two reports share
	paired        map[*snapshot.Test]bool     // of the baseline's results
	skipped       map[result.TestKey]bool     // the tests that passed there
}

func newComparison(run, baseline *snapshot.Snapshot, since []*snapshot.Snapshot) *comparison {
	c := &comparison{
		run: run, baseline: baseline, likeness: map[[2]*snapshot.Report]int{},
		paired: map[*snapshot.Test]bool{}, skipped: map[result.TestKey]bool{},
	}
	if run.HasBaseline = baseline != nil; run.HasBaseline {
		c.now, c.before = resultsByKey(run), resultsByKey(baseline)
	}
	for _, build := range since {
		c.since = append(c.since, resultsByKey(build))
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

// counterparts are those of a build's results that are in the series named most like the test's own,
// so that an old failure on one version of Python does not excuse a new one on another.
func (c *comparison) counterparts(test *snapshot.Test, results []*snapshot.Test) (found []*snapshot.Test, best int) {
	for _, old := range results {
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
	return found, best
}

// newestCounterparts also looks in the builds since the baseline, as what an incomplete build did run is still news.
// Where one lost the test's own environment, it counts if all the others have begun to fail as the test does.
func (c *comparison) newestCounterparts(test *snapshot.Test) []*snapshot.Test {
	key := test.Key.InAnySeries()
	last := c.before[key]
	olds, likeness := c.counterparts(test, last)
	for _, build := range c.since {
		found, best := c.counterparts(test, build[key])
		if len(found) > 0 && best >= likeness ||
			all(build[key], failsLike(test)) && !slices.ContainsFunc(last, failsLike(test)) {
			last, olds, likeness = build[key], found, best
		}
	}
	return olds
}

// failsLike returns a function that says whether an old result is a failure with the cause of a test's.
func failsLike(test *snapshot.Test) func(*snapshot.Test) bool {
	return func(old *snapshot.Test) bool {
		return test.Status.Failing() && old.Status.Failing() &&
			lang.CauseOf(test.Case).SameAmong(old.Facts.CausesOf(old.History))(lang.CauseOf(old.Case))
	}
}

// all is false of no results.
func all(results []*snapshot.Test, is func(*snapshot.Test) bool) bool {
	return len(results) > 0 && !slices.ContainsFunc(results, func(t *snapshot.Test) bool { return !is(t) })
}

// compare says how a test differs from the baseline, and lists its failures that the baseline does not excuse.
func (c *comparison) compare(test *snapshot.Test) (difference snapshot.Difference, unexcused []*snapshot.Test) {
	if c.baseline == nil && !test.Status.Failing() {
		return "", nil
	}
	key, isNew := test.Key.InAnySeries(), false
	for _, now := range test.Results() {
		olds, _ := c.counterparts(now, c.before[key])
		if i := slices.IndexFunc(olds, func(old *snapshot.Test) bool { return !c.paired[old] }); i >= 0 {
			c.paired[olds[i]] = true
		}
		newest := c.newestCounterparts(now)
		isNew = len(newest) == 0
		switch {
		case all(newest, failsLike(now)):
			difference = snapshot.StillFailing
		case now.Status.Failing():
			unexcused = append(unexcused, now)
		case now.Status.Passing() && all(newest, failed):
			difference = cmp.Or(difference, snapshot.Fixed)
		// A new environment may skip what it likes.
		case !now.Status.Passing() && len(c.now[key]) <= len(c.before[key]) && all(olds, passed) && all(newest, passed):
			c.skipped[key] = true
		}
	}
	switch {
	case c.baseline == nil:
	case isNew:
		difference = snapshot.NewTest
	case len(unexcused) > 0:
		difference = snapshot.NewFailure
	}
	return difference, unexcused
}

func passed(test *snapshot.Test) bool { return test.Status.Passing() }
func failed(test *snapshot.Test) bool { return test.Status.Failing() }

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
