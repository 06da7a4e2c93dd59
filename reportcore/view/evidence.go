package view

import (
	"fmt"
	"strings"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// OneRun stands where a comparison with earlier runs would be.
const OneRun = "Only one run is known."

// Evidence gives the grounds for a test's badge in one sentence.
func Evidence(test *snapshot.Test) string {
	reading := test.Reading()
	if reading.Runs < 2 {
		if test.Report.Fallback() || test.Key.Ambiguous() || !test.Report.History.Enabled {
			return "" // It has no history, however often it ran.
		}
		return OneRun
	}
	var clauses []string
	add := func(when bool, format string, values ...any) {
		if when {
			clauses = append(clauses, fmt.Sprintf(format, values...))
		}
	}
	decided, loneFailures := reading.Passes+reading.Failures, reading.Evidence == judge.Pattern && reading.LoneFailures > 0
	add(decided > 0, "passed %d of %s", reading.Passes, Count(decided, "run"))
	add(reading.RetriedPasses > 0, "needed a retry %s", times(reading.RetriedPasses))
	add(reading.OnSameCode > 0, "flipped %s on the same code", times(reading.OnSameCode))
	add(reading.OnUnknownCode > 0, "flipped %s on code that is not known", times(reading.OnUnknownCode))
	add(loneFailures, "failed for a single run %s between unrelated changes", times(reading.LoneFailures))
	add(reading.OnChangedCode > 0 && reading.Verdict != judge.Flaky,
		"flipped %s after a change of the code", times(reading.OnChangedCode))
	add(reading.PassesAlone, "on the same code passed only in smaller runs")
	outside := strings.Replace("outside "+seriesList(reading.OnlyIn), "outside "+timeline.With, "without ", 1)
	add(reading.OnlyIn != nil, "passes %s", outside)
	add(reading.Pace.Now > 0, "has twice run far slower than its usual %s", roughly(reading.Pace.Usual))
	add(reading.InOutages > 0, "failed %s in an outage of %d or more tests, which does not count against it",
		times(reading.InOutages), timeline.OutageSize)
	last := len(clauses) - 1
	if last < 0 {
		return ""
	}
	return "It " + Join(" and ", strings.Join(clauses[:last], ", "), clauses[last]) + "."
}
