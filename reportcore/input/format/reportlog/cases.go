package reportlog

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/result"
)

// Bounds on one case's text, in bytes.
const (
	maxMessage = 256 << 10
	maxOutput  = 32 << 10
	maxSide    = 64 << 10
	gap        = "\n…\n"
)

// progress is where a test's case is, and whether its last attempt is to be tried again.
type progress struct {
	index    int32
	retrying bool
}

// status is what a report says of its test. It is Unknown for a part that decides nothing, such as a setup that passed.
func (r *record) status() result.Status {
	failed := r.outcome == "failed" || r.outcome == "rerun"
	switch {
	case failed && (r.isCollector() || r.when == "setup" || r.when == "teardown"):
		return result.Error
	case failed:
		return result.Failed
	case r.subtest != nil:
		return result.Unknown
	case r.outcome == "skipped" && r.wasXFail != nil:
		return result.XFailed
	case r.outcome == "skipped":
		return result.Skipped
	case r.outcome != "passed" || r.when != "call":
		return result.Unknown
	case r.wasXFail != nil:
		return result.XPassed
	}
	return result.Passed
}

func (r *record) isCollector() bool { return r.kind == "CollectReport" }

// add folds a report into its test's case.
// A failure stands whatever follows it, unless pytest said that it would try again.
func (t *Tail) add(r *record) (index int, changed bool) {
	status := r.status()
	if status == result.Unknown {
		return 0, false
	}
	if r.subtest == nil {
		t.setStarted(r.nodeID, false)
	}
	if r.realFile != "" { // Outside the rootdir, pytest's id lacks the file's folder.
		file, _, _ := strings.Cut(r.nodeID, "::")
		r.nodeID = r.realFile + r.nodeID[len(file):]
	}
	at, known := t.cases[r.nodeID]
	if !known {
		if len(t.run.Cases) >= result.MaxCases {
			t.err = fmt.Errorf("more than %d test cases", result.MaxCases)
			return 0, false
		}
		at.index = int32(len(t.run.Cases))
		t.run.Cases = append(t.run.Cases, r.newCase())
		if !r.isCollector() {
			t.tests++
		}
	}
	c := &t.run.Cases[at.index]
	if at.retrying {
		attempt := *c
		*c = r.newCase()
		more := c.More()
		more.Attempt, c.Retries, c.Extra = &attempt, attempt.Retries+1, &more
	}
	at.retrying = r.outcome == "rerun"
	t.cases[r.nodeID] = at
	t.noteEnd(r, int(at.index))

	if r.subtest == nil { // its time is within its test's
		c.Duration = max(c.Duration, c.Duration+r.duration)
	}
	switch {
	case status.Failing():
		r.addFailure(c, status)
	case !c.Status.Failing():
		c.Status = status
		r.addReason(c)
	}
	return int(at.index), true
}

// noteEnd keeps when and where a case got its result. A result with no time has that of the line before.
func (t *Tail) noteEnd(r *record, index int) {
	run := t.run
	if r.stop > 0 && !run.Start.IsZero() || run.Ends != nil {
		run.Ends = append(run.Ends, make([]time.Duration, len(run.Cases)-len(run.Ends))...)
		run.Ends[index] = run.Elapsed
	}
	if r.worker != "" || run.Workers != nil {
		run.Workers = append(run.Workers, make([]string, len(run.Cases)-len(run.Workers))...)
		run.Workers[index] = r.worker
	}
}

func (r *record) newCase() result.Case {
	if !r.isCollector() {
		return result.CaseOfNode(r.nodeID)
	}
	name := result.CollectionError
	if r.outcome == "skipped" {
		name = result.ModuleSkipped
	}
	return result.CaseOfNode(cmp.Or(r.nodeID, ".") + "::" + name)
}

// addReason says why a test was skipped, or was expected to fail. A skip's longrepr is [path, line, reason].
func (r *record) addReason(c *result.Case) {
	if r.wasXFail != nil {
		c.Message = strings.TrimPrefix(*r.wasXFail, "reason: ")
	} else if r.longrepr != nil {
		longrepr := parse(r.longrepr)
		c.Message = strings.TrimPrefix(cmp.Or(longrepr.text, longrepr.at(2).text), "Skipped: ")
	}
}

func (r *record) addFailure(c *result.Case, status result.Status) {
	longrepr := parse(r.longrepr)
	more, message := c.More(), traceback(longrepr)
	if !c.Status.Failing() {
		c.Status, c.Message = status, ""
		more.Headline = result.Shorten(longrepr.get("reprcrash").get("message").text, maxOutput, gap)
		sides, location := parse(r.comparison), parse(r.location)
		more.Actual = result.Shorten(sides.get("left").text, maxSide, gap)
		more.Expected = result.Shorten(sides.get("right").text, maxSide, gap)
		if line, ok := location.at(1).lineNumber(); ok {
			more.File, more.Line = location.at(0).text, line+1
		}
	} else if strings.HasPrefix(message, "contains ") && strings.Contains(message, " failed subtest") {
		message = "" // pytest's count of the failures that are already here
	}
	if r.subtest != nil {
		message = heading(subtestTitle(parse(r.subtest))) + "\n" + message
	}
	c.Message = appendNew(c.Message, "\n\n", message, maxMessage)
	for _, section := range parse(r.sections).items {
		text := heading(section.at(0).text) + "\n" + strings.TrimRight(section.at(1).text, "\n")
		more.Output = appendNew(more.Output, "\n", text, maxOutput)
	}
	c.Extra = &more
}

// appendNew passes over repeats: each phase's report has the output of those before,
// and each xdist worker has the same collection errors.
func appendNew(text, separator, addition string, limit int) string {
	if strings.Contains(text, addition) {
		return text
	}
	if text != "" {
		addition = text + separator + addition
	}
	return strings.Clone(result.Shorten(addition, limit, gap))
}

func subtestTitle(context value) string {
	title := "subtest"
	if message := context.get("msg").text; message != "" {
		title += " [" + message + "]"
	}
	arguments := context.get("kwargs")
	for i, name := range arguments.keys {
		title += " " + name + "=" + arguments.items[i].text
	}
	return result.Line(title)
}
