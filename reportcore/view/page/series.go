package page

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

// fullRun is the least share of the largest earlier run's tests that a run has, unless it is drawn as partial.
const fullRun = 0.8

// buildNumber is short enough to stand in a cell of the grid.
var buildNumber = regexp.MustCompile(`^\D*(\d{1,4})(?:$|[-_.][^-_.]{3,}$)`)

// seriesKey is shared by the shards of a build.
type seriesKey struct {
	owner  string
	series int
}

// seriesOf is the index of a report's runs in one series.
func (x *builder) seriesOf(report *snapshot.Report, number int) int32 {
	key := seriesKey{cmp.Or(report.Build, report.Path), number}
	index, known := x.seriesAt[key]
	if !known {
		index = int32(len(x.doc.Series))
		x.seriesAt[key], x.doc.Series = index, append(x.doc.Series, x.describeSeries(report, number))
	}
	return index
}

func (x *builder) describeSeries(report *snapshot.Report, number int) (s series) {
	largest, runs := 0, report.RunsIn(number)
	for i, index := range runs {
		run, build := &report.Runs[index], view.Name(report.BuildOf(index))
		past := pastRun{
			Order: run.Order, Build: build, Name: view.Join(", ", build, view.ZonedDate(run.Start.Time())),
			Failing: run.Failing,
		}
		if found := buildNumber.FindStringSubmatch(build); found != nil {
			past.Number = found[1]
		}
		past.Title = fmt.Sprintf("%s: %d failing of %s", past.Name, run.Failing, view.Count(run.Total, "test"))
		switch {
		case slices.Contains(report.Unfinished, index):
			past.Partial, past.Title = true, past.Title+", interrupted"
		case report.RanPart(index, runs[min(i+1, len(runs)-1)]):
			past.Partial, past.Title = true, past.Title+", only some of the tests"
		case slices.Contains(report.Whole, index):
			largest = run.Total
		case float64(run.Total) < fullRun*float64(largest):
			past.Partial, past.Title = true, fmt.Sprintf("%s, where an earlier run has %d", past.Title, largest)
		}
		s.Name, s.Runs, largest = run.SeriesName, append(s.Runs, past), max(largest, run.Total)
	}
	return s
}

// historyOf has a line for each series of a test, or is empty if the test had no trouble in any. A line has, parted by
// tabs: the series' index, its letters, and since when the test fails there.
func (x *builder) historyOf(test *snapshot.Test) string {
	isTroubled := func(t *snapshot.Test) bool { return t.History.Troubled() }
	if !isTroubled(test) && !slices.ContainsFunc(test.Others, isTroubled) {
		return ""
	}
	var lines []string
	worthShowing := false
	for _, own := range test.InEachSeries() {
		index := x.seriesOf(own.Report, own.Run().Series)
		if letters := lettersOf(own, x.doc.Series[index].Runs); len(letters) > 0 {
			worthShowing = worthShowing || len(letters) > 1 && bytes.ContainsAny(letters, "FR")
			lines = append(lines, fmt.Sprintf("%d\t%s\t%s", index, letters, view.StreakOf(own)))
		}
	}
	if !worthShowing {
		return ""
	}
	return strings.Join(lines, "\n")
}

// lettersOf has a letter for each run: P, F, S, R for a pass on a retry, and a dot where the test did not run.
func lettersOf(test *snapshot.Test, runs []pastRun) []byte {
	letters := bytes.Repeat([]byte{'.'}, len(runs))
	byOrder := func(run pastRun, order result.Instant) int { return cmp.Compare(run.Order, order) }
	for _, entry := range test.OwnHistory() {
		column, found := slices.BinarySearchFunc(runs, test.Report.Runs[entry.Run()].Order, byOrder)
		if found && entry.Outcome().PassedOnRetry() {
			letters[column] = 'R'
		} else if found {
			letters[column] = entry.Outcome().Letter()
		}
	}
	return letters
}
