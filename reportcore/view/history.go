package view

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/snapshot"
)

// Streak names the builds around the start of a failure. Its JSON form is a public interface.
type Streak struct {
	FailingSince string `json:"failingSince,omitempty"` // the first build that failed since the last pass
	LastPassed   string `json:"lastPassed,omitempty"`
}

// String is "failing since 48, last passed in 47", or empty.
func (s Streak) String() string {
	switch {
	case s.FailingSince == "":
		return ""
	case s.LastPassed == "":
		return "failing since " + s.FailingSince + ", with no pass known"
	}
	return "failing since " + s.FailingSince + ", last passed in " + s.LastPassed
}

// StreakOf is of a result's own series. It is empty unless the result is a failure that began in a CI build.
func StreakOf(test *snapshot.Test) (streak Streak) {
	if !test.Status.Failing() || test.Report.Builds == nil || len(test.OwnHistory()) < 2 {
		return streak
	}
	for _, entry := range slices.Backward(test.OwnHistory()) {
		build := Cut(Name(test.Report.BuildOf(entry.Run())), maxName)
		if entry.Passing() {
			streak.LastPassed = build
			break
		} else if entry.Failing() {
			streak.FailingSince = build
		}
	}
	return streak
}

// InSeries is a test's history in one series. Its JSON form is a public interface.
type InSeries struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Trend  string `json:"trend"`
	Streak
}

// BySeries gives the history of a test that has had trouble and has results in several series, by name.
func BySeries(test *snapshot.Test) (all []InSeries) {
	if len(test.Others) == 0 || !test.History.Troubled() {
		return nil
	}
	for _, own := range test.InEachSeries() {
		trend := own.OwnHistory().Letters(trendLength)
		all = append(all, InSeries{own.Run().SeriesName, own.Status.String(), trend, StreakOf(own)})
	}
	return all
}

// streaks says since when a test fails: once if its series agree, and otherwise for each.
func streaks(test *snapshot.Test) string {
	own := StreakOf(test)
	if own.FailingSince == "" {
		return ""
	}
	failing := slices.DeleteFunc(BySeries(test), func(s InSeries) bool { return s.FailingSince == "" })
	if !slices.ContainsFunc(failing, func(s InSeries) bool { return s.Streak != own }) {
		return own.String()
	}
	var each []string
	for _, series := range failing[:min(len(failing), maxSeriesListed)] {
		each = append(each, "in "+series.Name+" "+series.String())
	}
	return strings.Join(each, "; ")
}

// Trends draws a test's last outcomes, with the name of each series where there are several.
func Trends(test *snapshot.Test) string {
	all := BySeries(test)
	if len(all) < 2 || Trend(test) == "" {
		return Ticks(Trend(test))
	}
	return ListFirst(all, maxSeriesListed, func(s InSeries) string { return Join(" ", s.Name, Ticks(s.Trend)) })
}

// BuildsBroken counts the CI builds in which a test failed, in any series.
func BuildsBroken(test *snapshot.Test) int {
	if test.Report.Builds == nil || !test.History.Troubled() {
		return 0
	}
	builds := map[string]bool{}
	for _, entry := range test.History.Where(timeline.Entry.Failing) {
		builds[test.Report.BuildOf(entry.Run())] = true
	}
	delete(builds, "")
	return len(builds)
}
