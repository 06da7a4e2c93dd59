package view

import (
	"fmt"
	"strings"

	"pytest-report-lsp/reportcore/history"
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
	if test.Verdict == history.NoVerdict || len(test.Trail) < 2 {
		return retries
	}
	return Join(Dot, verdictBadge(test.Reading()), retries)
}

func verdictBadge(reading history.Reading) string {
	switch reading.Verdict {
	case history.Broken:
		return fmt.Sprintf("broken%s0/%d", Dot, reading.Failures)
	case history.Flaky:
		// A pass that needed a retry leaves the rate at 100%, which "flaky" would contradict.
		rate, _ := reading.PassRate()
		badge := "flaky" + Dot + Percent(min(rate, 0.99))
		if reading.Streak >= 3 {
			badge += fmt.Sprintf("%sfailed last %d", Dot, reading.Streak)
		}
		return badge
	case history.Regressed:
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
	if len(test.Trail) < 2 || test.Verdict == history.Broken {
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
	if reading.Flips > 0 {
		flips := "flipped " + times(reading.Flips)
		switch {
		case reading.UneditedFlips == 0 && reading.Flips == 1:
			flips += ", after an edit"
		case reading.UneditedFlips == 0:
			flips += ", each time after an edit"
		case reading.Flips == 1:
			flips += ", with no edit seen"
		case reading.UneditedFlips == reading.Flips && reading.Flips > 2:
			flips += ", each time with no edit seen"
		default:
			flips += ", " + times(reading.UneditedFlips) + " with no edit seen"
		}
		parts = append(parts, flips)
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
