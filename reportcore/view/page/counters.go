package page

import (
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// counter is something that is true or false of each case. To count what a
// search keeps, the page only adds these up.
type counter int

const (
	inAll    counter = iota // it shows among all reports
	inReport                // it shows when the page is narrowed to its own report
	total                   // it was in the run
	passed
	failed
	errored
	skipped
	xpassed
	xfailed
	retried
	carried
	leftOut // the last run left it out, and its last result is no failure
	outdated
	passing
	failing
	decided
	newError
	fixed
	newTest
	flaky
	slower
	troubled // it has a row in the history grid
	timed
	shared   // it has a shared cause
	compared // there is an earlier run to tell its changes from
	counterCount
)

// wording names a counter. A search for the start of its keyword finds the cases that it counts.
type wording struct {
	Name    string `json:"name"`
	One     string `json:"one"`
	Many    string `json:"many"`
	Keyword string `json:"keyword,omitzero"`
}

func wordings() []wording {
	noun := func(name, noun, keyword string) wording {
		return wording{name, noun, strings.TrimPrefix(view.Count(2, noun), "2 "), keyword}
	}
	adjective := func(name, keyword string) wording { return wording{name, name, name, keyword} }
	return []wording{
		inAll: {Name: "inAll"}, inReport: {Name: "inReport"}, decided: {Name: "decided"},
		troubled: {Name: "troubled"}, timed: {Name: "timed"}, shared: {Name: "shared"}, compared: {Name: "compared"},

		total:    noun("total", "test", ""),
		passed:   adjective("passed", ""),
		failed:   adjective("failed", ""),
		errored:  noun("error", "error", "error"),
		skipped:  adjective("skipped", "skipped"),
		xpassed:  adjective("xpassed", "xpassed"),
		xfailed:  adjective("xfailed", "xfailed"),
		retried:  noun("retried", "rerun", "rerun"),
		carried:  adjective("carried", "carried"),
		leftOut:  {"leftOut", "not in the last run", "not in the last run", ""},
		outdated: adjective("outdated", "outdated"),
		passing:  adjective("passing", "passed"),
		failing:  noun("failing", "failing test", "failed"),

		newError: noun("newError", "new error", "new"),
		fixed:    adjective("fixed", "fixed"),
		newTest:  noun("newTest", "new test", "new"),
		flaky:    adjective("flaky", ""),
		slower:   adjective("slower", ""),
	}
}

var statusCounters = [...]counter{
	result.Unknown: skipped, result.Passed: passed, result.Failed: failed, result.Error: errored,
	result.Skipped: skipped, result.XPassed: xpassed, result.XFailed: xfailed,
}

// statusNamed reads back a row's status.
func statusNamed(name string) result.Status {
	for status := range result.Status(len(statusCounters)) {
		if status.String() == name {
			return status
		}
	}
	return result.Unknown
}

func flagsOf(c *tree.Case, hasHistory, wasCompared bool) (flags int32) {
	set := func(which counter, when bool) {
		if when {
			flags |= 1 << which
		}
	}
	status := statusNamed(c.Status)
	set(total, c.InRun)
	set(statusCounters[status], c.InRun)
	set(retried, c.InRun && c.Retries > 0)
	set(passing, c.InRun && status.Passing())
	set(failing, c.InRun && status.Failing())
	set(decided, c.InRun && (status.Passing() || status.Failing()))
	set(timed, c.InRun && c.Seconds > 0)
	set(carried, c.Carried)
	set(leftOut, c.Test.Presence == snapshot.Absent)
	set(outdated, c.Outdated)
	set(newError, c.NewError)
	set(fixed, c.Fixed)
	set(newTest, c.NewTest)
	set(flaky, c.Verdict == judge.Flaky)
	set(slower, c.InRun && c.Test.Slowed() != nil)
	set(troubled, hasHistory)
	set(compared, wasCompared)
	return flags
}
