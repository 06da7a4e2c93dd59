package view

import (
	"fmt"
	"strings"

	"pytest-report-lsp/reportcore/judge"
	"pytest-report-lsp/reportcore/snapshot"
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
	if test.Verdict == judge.NoVerdict || len(test.Trail) < 2 {
		return retries
	}
	return Join(Dot, verdictBadge(test.Reading()), retries)
}

func verdictBadge(reading judge.Reading) string {
	switch reading.Verdict {
	case judge.Broken:
		return fmt.Sprintf("broken%s0/%d", Dot, reading.Failures)
	case judge.Flaky:
		// A pass that needed a retry leaves the rate at 100%, which "flaky" would contradict.
		rate, _ := reading.PassRate()
		badge := "flaky" + Dot + Percent(min(rate, 0.99))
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
	default:
		return string(reading.Verdict)
	}
}

// Trend is the last outcomes, oldest first, as the letters P, F and S. It is
// empty when it would say nothing: with one outcome, or for a broken test.
func Trend(test *snapshot.Test) string {
	if len(test.Trail) < 2 || test.Verdict == judge.Broken {
		return ""
	}
	return test.Trail.Letters(trendLength)
}

var ticks = strings.NewReplacer("P", "✓", "F", "✗", "S", "–")

// Ticks draws a Trend.
func Ticks(trend string) string { return ticks.Replace(trend) }

// Evidence gives the grounds for a test's verdict, or is empty when it has no history.
func Evidence(test *snapshot.Test) string {
	reading := test.Reading()
	if reading.Runs < 2 {
		return ""
	}
	parts := []string{fmt.Sprintf("passed %d of %s", reading.Passes, Count(reading.Passes+reading.Failures, "run"))}
	var flips []string
	for _, kind := range []struct {
		count int
		words string
	}{
		{reading.OnSameCode, " on the same code"}, {reading.OnUnknownCode, " on code that is not known"}, {reading.OnChangedCode, " after a change of the code"},
	} {
		if kind.count > 0 {
			flips = append(flips, times(kind.count)+kind.words)
		}
	}
	if len(flips) > 0 {
		parts = append(parts, "flipped "+strings.Join(flips, ", "))
	}
	if reading.RetriedPasses > 0 {
		parts = append(parts, "passed on a retry "+times(reading.RetriedPasses))
	}
	return strings.Join(parts, "; ")
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return Count(n, "time")
}
