package junit

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/plain"
)

const (
	collectionFailure = "collection failure"
	collectionSkipped = "collection skipped"
)

// pythonTimestamp is what datetime.isoformat writes.
var pythonTimestamp = plain.Regexp(`T\d\d:\d\d:\d\d\.\d{6}([+-]\d\d:\d\d)?$`)

// isPytestSuite judges by the start tag. junit_suite_name changes the suite's
// name, but not the root's. Before pytest named the root, its header is the sign.
func (p *parser) isPytestSuite(s, parent *suite) bool {
	if s.name == "pytest" || parent.name == "pytest tests" {
		return true
	}
	header := []string{"name", "errors", "failures", "skipped", "tests", "time", "timestamp", "hostname"}
	return p.plain && p.doc.AttrCount() == len(header) &&
		!slices.ContainsFunc(header, func(name string) bool { return p.doc.Raw(name) == nil }) &&
		pythonTimestamp().Match(p.doc.Raw("timestamp"))
}

func (p *parser) declaresNoPasses() bool {
	errors, _ := strconv.Atoi(p.doc.Attr("errors"))
	skipped, _ := strconv.Atoi(p.doc.Attr("skipped"))
	return p.doc.Attr("failures") == "0" && p.doc.Attr("tests") == strconv.Itoa(errors+skipped)
}

func isPytestOutcome(o outcome) bool {
	return strings.HasPrefix(o.kind, "pytest.") ||
		o.kind == "" && (o.message == collectionFailure || o.message == collectionSkipped ||
			strings.HasPrefix(o.message, `failed on setup with "`) ||
			strings.HasPrefix(o.message, `failed on teardown with "`))
}

// pluginReruns reads the "reruns: N" that pytest-html-reporter writes before any captured output.
func pluginReruns(output []byte) int32 {
	for line := range bytes.Lines(output) {
		line = bytes.TrimSpace(line)
		if count, ok := bytes.CutPrefix(line, []byte("reruns: ")); ok {
			retries, _ := strconv.ParseUint(string(count), 10, 16)
			return int32(retries)
		}
		if bytes.HasPrefix(line, []byte("---")) {
			break
		}
	}
	return 0
}

// appendPytest folds the records of one test into one case.
func appendPytest(cases []result.Case, s stretch) []result.Case {
	type id struct{ classname, name string }
	first := make(map[id]int, len(s.records))
	tests, written := s.records[:0], len(s.records)
	for _, r := range s.records {
		if r.interrupted() {
			continue
		}
		rename(&r)
		at, repeated := first[id{r.classname, r.name}]
		if repeated && !r.isAnotherTest(tests[at], s.declared >= written) {
			tests[at].fold(r)
		} else {
			first[id{r.classname, r.name}] = len(tests)
			tests = append(tests, r)
		}
	}
	// Under --dist each, every test is repeated and the header counts the
	// repeats. It does not count retries.
	onEachWorker := len(tests) > 1 && s.declared >= written &&
		!slices.ContainsFunc(tests, func(r record) bool { return r.detail == nil || r.repeats == 0 })
	before := len(cases)
	for _, r := range tests {
		file, line := "", 0
		if r.detail != nil {
			file = r.file
			if r.line != "" {
				line = xmldoc.LineNumber(r.line) + 1
			}
			if onEachWorker {
				r.retries = 0
			}
		}
		cases = append(cases, r.toCase(pytestText, file, line))
	}
	// Under --setup-only a test that never ran is written like one that passed. Only the header tells.
	if s.noPasses {
		isPass := func(c result.Case) bool { return c.Status == result.Passed }
		if ended := slices.DeleteFunc(slices.Clone(cases[before:]), isPass); len(ended) == s.declared {
			return append(cases[:before], ended...)
		}
	}
	return cases
}

// pytestText is the body, of which the message is an extract.
func pytestText(o outcome) string { return cmp.Or(o.body, o.message) }

// interrupted reports whether this is what pytest writes for the test that it was stopped in.
func (r record) interrupted() bool { return r.name == "" && r.verdict().status == result.Passed }

// rename gives a record the name that it has in other reports of the run.
func rename(r *record) {
	verdict, standIn := r.verdict(), ""
	switch {
	case verdict.status == result.Error && verdict.message == collectionFailure:
		standIn = result.CollectionError
	case verdict.status == result.Skipped && verdict.message == collectionSkipped:
		standIn = result.ModuleSkipped
	case r.name == "":
		r.name = result.Unnamed
	}
	if standIn != "" && r.name != standIn {
		if r.classname != "" && r.name != "" {
			r.classname += "."
		}
		r.classname, r.name = r.classname+r.name, standIn
	}
	r.name = result.WithoutGroup(r.name)
}

// isAnotherTest tells a record from an earlier one of its name. Files outside the rootdir all get an empty
// classname, so there the name proves little. The header counts no retry, and none follows a failure as a pass.
func (r record) isAnotherTest(earlier record, allCounted bool) bool {
	return r.classname == "" &&
		(allCounted || earlier.verdict().status.Failing() && r.verdict().status == result.Passed)
}

// fold adds a later record of the same test. An attempt that was retried is
// written with no outcome. A teardown error after a failure is written apart.
// A failure stands whatever follows it, since a repeat need not be a retry.
func (r *record) fold(later record) {
	if len(r.more().outcomes) == 0 {
		r.retries++
	}
	r.repeats++
	r.duration += later.duration
	if later.detail == nil {
		return
	}
	r.captured = cmp.Or(later.captured, r.captured)
	if !slices.Equal(r.outcomes, later.outcomes) {
		r.outcomes = append(r.outcomes, later.outcomes...)
	}
}
