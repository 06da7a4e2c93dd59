package view

import (
	"fmt"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
)

const trendLength = 12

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
		return retries
	}
	var alone, only, slower string
	if reading.PassesAlone && reading.Verdict != judge.Fixed && (reading.Verdict != judge.NoVerdict || test.Status.Failing()) {
		alone = "passes alone"
	}
	if reading.OnlyIn != nil {
		only = "fails only in " + seriesList(reading.OnlyIn)
		only = strings.Replace(only, "in "+timeline.With, timeline.With, 1)
	}
	if pace := reading.Pace; pace.Now > 0 {
		slower = "slower" + Dot + roughly(pace.Usual) + " → " + roughly(pace.Now)
	}
	return Join(Dot, verdictBadge(reading), alone, only, slower, retries)
}

// seriesList needs no quoting, as a series' name is made only of words.
func seriesList(names []string) string { return ListFirst(names, 3, Name) }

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

// Trend is the last outcomes, oldest first, as the letters P, F and S. It is
// empty when it would say nothing: with one outcome, or for a broken test.
func Trend(test *snapshot.Test) string {
	if len(test.History) < 2 || test.Verdict == judge.Broken {
		return ""
	}
	return test.History.Letters(trendLength)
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
