package junit

import (
	"cmp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
)

// appendForeign takes each record of another runner as a test of its own, even under a repeated name.
func appendForeign(cases []result.Case, s stretch) []result.Case {
	for _, r := range s.records {
		// node --test gives every case this classname, and nests its suites.
		if r.classname == "test" {
			r.classname = cmp.Or(s.path, r.classname)
		}
		// nose2 splits an id at its last dot, even inside the brackets of a subtest.
		if at := strings.Index(r.classname, " "); at >= 0 && s.name == "nose2-junit" {
			dot := strings.LastIndexByte(r.classname[:at], '.')
			r.classname, r.name = r.classname[:max(dot, 0)], r.classname[dot+1:]+"."+r.name
		}
		// Playwright runs a test once in each project, and names that only when it is asked to.
		if prefix := "[" + s.project + "] "; s.project != "" && !strings.HasPrefix(r.name, prefix) {
			r.name = prefix + r.name
		}
		r.classname, r.name = cmp.Or(r.classname, s.name), cmp.Or(r.name, result.Unnamed)
		file, line := s.file, ""
		if r.detail != nil {
			file, line = cmp.Or(r.file, file), r.line
		}
		if verdict := r.verdict(); verdict.file != "" {
			file, line = verdict.file, verdict.line
		} else if verdict.line != "" {
			line = verdict.line
		}
		cases = append(cases, r.toCase(foreignText, file, xmldoc.LineNumber(line)))
	}
	return cases
}

// dropStoppedGoTests takes out the tests that Ctrl-C ended, which gotestsum lists as failures.
// It reports whether there were any.
func (p *parser) dropStoppedGoTests() (stopped bool) {
	sawSignal := func(r record) bool {
		return strings.HasSuffix(strings.TrimSpace(r.verdict().body), "signal: interrupt")
	}
	neverEnded := func(r record) bool {
		return r.verdict().status.Failing() && !strings.Contains(r.verdict().body, "--- FAIL: ")
	}
	for i, s := range p.stretches {
		if s.golang && slices.ContainsFunc(s.records, sawSignal) && slices.ContainsFunc(s.records, neverEnded) {
			p.stretches[i].records, stopped = slices.DeleteFunc(s.records, neverEnded), true
		}
	}
	return stopped
}

// foldGoReruns makes one test of the attempts of gotestsum's --rerun-fails. It lists a package's failures before its
// passes. go test -count looks the same, and no pass ends a failure there, but it leaves no test that ran only once.
func (p *parser) foldGoReruns() {
	type id struct{ classname, name string }
	counts, ranOnce := map[id]int{}, false
	for _, s := range p.stretches {
		for i := 0; s.golang && i < len(s.records); i++ {
			r := s.records[i]
			if counts[id{r.classname, r.name}]++; strings.Contains(r.verdict().body, "panic: ") {
				return // Nothing is run again after a panic.
			}
		}
	}
	for _, s := range p.stretches {
		ranOnce = ranOnce || s.golang && slices.ContainsFunc(s.records, func(r record) bool {
			return counts[id{r.classname, r.name}] == 1 && r.verdict().status == result.Passed
		})
	}
	for i, s := range p.stretches {
		if !ranOnce || !s.golang {
			continue
		}
		tests, places := s.records[:0], map[id]int{}
		for _, r := range s.records {
			at, repeated := places[id{r.classname, r.name}]
			if !repeated || r.classname == "" || r.verdict().status == result.Skipped {
				places[id{r.classname, r.name}], tests = len(tests), append(tests, r)
			} else if earlier := tests[at]; earlier.verdict().status.Failing() || r.verdict().status.Failing() {
				r.more().retries, r.more().attempt = earlier.more().retries+1, &earlier
				tests[at] = r
			}
		}
		p.stretches[i].records = tests
	}
}

// foreignText is the body, after the message where the body does not repeat it.
func foreignText(o outcome) string {
	body := strings.TrimSpace(o.body)
	// Line ends in an attribute are read as spaces.
	if strings.Contains(body, o.message) || strings.Contains(result.Line(body), result.Line(o.message)) {
		return body
	}
	return strings.TrimSpace(o.message + "\n" + body)
}

// readPanic gives a panic that go-junit-report files under the package to the failed test that it went through.
func (p *parser) readPanic(s *suite) {
	if s.pytest || len(p.stretches) == 0 || p.stretches[len(p.stretches)-1].suite != s {
		return
	}
	output := p.doc.Text()
	if !strings.HasPrefix(output, "panic: ") {
		return
	}
	for _, r := range slices.Backward(p.stretches[len(p.stretches)-1].records) {
		function, _, _ := strings.Cut(r.name, "/")
		onStack := strings.Contains(output, "."+function+"(") || strings.Contains(output, "."+function+".func")
		if r.verdict().status.Failing() && onStack {
			r.output = output
			return
		}
	}
}

// couldNotStart recognises a test that CTest marks as not run against its own wish, as for a missing
// executable.
func couldNotStart(r *record, status string) bool {
	return status == "notrun" && r.classname == r.name && r.detail != nil && len(r.outcomes) == 1 &&
		r.outcomes[0].message != "" && !strings.HasPrefix(r.outcomes[0].message, "SKIP_") &&
		!strings.EqualFold(r.outcomes[0].message, "disabled")
}
