package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
)

const (
	trendLength     = 12
	maxSeriesListed = 3
)

// Badge is a test's verdict in a few words, with its retries. It can be empty.
func Badge(test *snapshot.Test) string {
	retries := ""
	if test.Retries > 0 {
		retries = Count(int(test.Retries), "retry")
		if test.Status.Passing() {
			retries = "passed after " + retries
		}
	}
	reading := test.Judged
	if reading == nil || len(test.History) < 2 {
		return Join(Dot, slowdown(test), retries)
	}
	var alone, only string
	if reading.PassesAlone && reading.Verdict != judge.Fixed &&
		(reading.Verdict != judge.NoVerdict || test.Status.Failing()) {
		alone = "passes alone"
	}
	if reading.OnlyIn != nil {
		only = "fails only in " + seriesList(reading.OnlyIn)
		only = strings.Replace(only, "in "+timeline.With, timeline.With, 1)
	}
	return Join(Dot, verdictBadge(reading), alone, only, slowdown(test), retries)
}

// slowdown is "slower · 0.1 s → 3 s". It names the series unless the test is slower in all.
func slowdown(test *snapshot.Test) string {
	slowed := test.Slowed()
	if slowed == nil {
		return ""
	}
	where, pace := "", slowed.Judged.Pace
	if slowed != test || slices.ContainsFunc(test.Others, func(t *snapshot.Test) bool { return t.Slowed() == nil }) {
		where = slowed.Run().SeriesName
	}
	return Join(" in ", "slower", where) + Dot + roughly(pace.Usual) + " → " + roughly(pace.Now)
}

// seriesList needs no quoting, as a series' name is made only of words.
func seriesList(names []string) string { return ListFirst(names, maxSeriesListed, Name) }

// roughly is "0.1 s" or "3 s".
func roughly(d time.Duration) string {
	switch {
	case d < timeline.Brief:
		return "<" + roughly(timeline.Brief)
	case d < time.Minute:
		return fmt.Sprintf("%.2g s", d.Round(timeline.Brief).Seconds())
	}
	return Duration(d)
}

func verdictBadge(reading *judge.Reading) string {
	switch reading.Verdict {
	case judge.Broken:
		return fmt.Sprintf("broken%s0/%d", Dot, reading.Failures)
	case judge.Flaky:
		badge := "flaky"
		// Where plain runs gave all the failures, or all the passes, there is no fair rate.
		if rate, _ := reading.PassRate(); reading.Passes > 0 && reading.Failures+reading.RetriedPasses > 0 {
			// A pass that needed a retry leaves the rate at 100%, which "flaky" would contradict.
			badge += Dot + Percent(min(rate, 0.99))
		}
		if reading.Evidence == judge.Pattern {
			badge = "likely " + badge
		}
		if reading.Streak >= 3 {
			badge += fmt.Sprintf("%sfailed last %d", Dot, reading.Streak)
		}
		return badge
	case judge.Regressed:
		if reading.Streak > 1 {
			return fmt.Sprintf("failing for %d runs", reading.Streak)
		}
		return "new failure"
	case judge.Slower:
		return "" // Badge adds the times to any verdict.
	default:
		return string(reading.Verdict)
	}
}

// Trend is the last outcomes in one series, oldest first, as the letters P, F and S. That is the result's own, or for a
// flaky test one in which it had trouble. It is empty when it would say nothing: with one outcome, or for a broken
// test.
func Trend(test *snapshot.Test) string {
	own := test.OwnHistory()
	for _, other := range test.Others {
		if test.Verdict == judge.Flaky && !own.Troubled() {
			own = other.OwnHistory()
		}
	}
	if len(own) < 2 || test.Verdict == judge.Broken {
		return ""
	}
	return own.Letters(trendLength)
}

var ticks = strings.NewReplacer("P", "✓", "F", "✗", "S", "–")

// Ticks draws a Trend.
func Ticks(trend string) string { return ticks.Replace(trend) }

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return Count(n, "time")
}
