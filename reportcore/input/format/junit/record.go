package junit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
)

// record is a testcase element as written. What it means depends on the
// runner, which a later element can be the first to show.
type record struct {
	classname, name string
	duration        time.Duration
	*detail         // nil for a plain pass
}

type detail struct {
	file, line string
	time       time.Time
	owners     []string
	severity   string
	outcomes   []outcome
	output     string // kept only where a failure has no text of its own
	captured   string // what a failure printed, where that is not its text
	retries    int32
	repeats    int32   // the later records folded into this one
	attempt    *record // the last that failed, before a retry
}

// outcome is a failure, error or skipped element.
type outcome struct {
	status              result.Status
	kind, message, body string
	file, line          string
}

// escapes restores the escape character, which XML 1.0 cannot hold, from
// pytest's spelling and from those found inside CDATA.
var escapes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("&#x1B;", "\x1b", "#x1B", "\x1b", "&amp#27;", "\x1b", "&#27;", "\x1b")
})

func restoreEscapes(text string) string {
	if !strings.Contains(text, "#x1B") && !strings.Contains(text, "#27;") {
		return text
	}
	return escapes().Replace(text)
}

func (r *record) more() *detail {
	if r.detail == nil {
		r.detail = &detail{}
	}
	return r.detail
}

func (p *parser) readCase(s *suite) {
	doc := p.doc
	if string(doc.Raw("classname")) != p.classname || strings.Contains(p.classname, "&") {
		p.classname = doc.Attr("classname")
	}
	r := record{classname: p.classname, name: doc.Attr("name"), duration: xmldoc.Seconds(string(doc.Raw("time")))}
	if doc.Raw("file") != nil || doc.Raw("timestamp") != nil {
		r.detail = &detail{file: doc.Attr("file"), line: doc.Attr("line"), time: xmldoc.Date(doc.Attr("timestamp"))}
	}
	marked := cmp.Or(markedStatus(doc.Raw("status")), markedStatus(doc.Raw("result")))
	status := string(doc.Raw("status"))
	p.output = p.output[:0]
	for name := range doc.Children() {
		switch string(name) {
		case "failure", "error", "skipped":
			o := p.readOutcome(name)
			s.pytest = s.pytest || isPytestOutcome(o)
			r.more().outcomes = append(r.more().outcomes, o)
		case "rerunFailure", "rerunError":
			marked = result.Failed
			r.more().retries++
		case "flakyFailure", "flakyError":
			r.more().retries++
			o := outcome{status: result.Failed, kind: doc.Attr("type"), message: doc.Attr("message")}
			for child := range doc.Children() {
				if string(child) == "stackTrace" {
					o.body = trimBlankLines(doc.Text())
				}
			}
			if o.message+o.body != "" {
				r.attempt = &record{detail: &detail{outcomes: []outcome{o}}}
			}
		case "system-out", "system-err":
			p.output = append(doc.AppendText(p.output), '\n')
		case "properties":
			p.readProperties(&r)
		case "testcase":
			p.readCase(s)
		}
	}
	if marked != result.Unknown && (r.detail == nil || len(r.outcomes) == 0) {
		r.more().outcomes = []outcome{{status: marked}}
	}
	if couldNotStart(&r, status) {
		r.outcomes[0].status = result.Error
	}
	if s.pytest {
		if retries := pluginReruns(p.output); retries > 0 {
			r.more().retries = retries
		}
	} else if first := r.verdict(); first.status.Failing() && first.body == "" {
		r.output = restoreEscapes(string(bytes.TrimSpace(p.output)))
	}
	if len(p.output) > 0 && r.verdict().status.Failing() && r.output == "" {
		r.captured = captured(p.output)
	}
	p.add(s, r)
}

// markedStatus reads the status and result attributes. It is Unknown for a test that ran and did not fail.
func markedStatus(word []byte) result.Status {
	if word == nil {
		return result.Unknown
	}
	switch strings.ToLower(string(word)) {
	case "notrun", "disabled", "skipped", "skip", "suppressed", "ignored", "pending", "untested":
		return result.Skipped
	case "fail", "failed", "failure":
		return result.Failed
	case "error":
		return result.Error
	}
	return result.Unknown
}

func (p *parser) readOutcome(name []byte) outcome {
	doc := p.doc
	o := outcome{
		status: markedStatus(name), kind: doc.Attr("type"), file: doc.Attr("file"), line: doc.Attr("line"),
		message: restoreEscapes(strings.TrimSpace(doc.Attr("message"))),
	}
	o.body = restoreEscapes(trimBlankLines(doc.Text()))
	if o.status == result.Skipped {
		switch o.kind {
		case "pytest.xfail", "XFAIL":
			o.status = result.XFailed
		case "pytest.xpass":
			o.status = result.XPassed
		}
	}
	return o
}

// trimBlankLines keeps the indent of the first line, which lines up with those below it.
func trimBlankLines(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	lead := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[strings.LastIndexByte(text[:lead], '\n')+1:]
}

func (p *parser) readProperties(r *record) {
	for range p.doc.Children() {
		switch string(p.doc.Raw("name")) {
		case "owner":
			r.more().owners = append(r.more().owners, p.doc.Attr("value"))
		case "severity":
			r.more().severity = p.doc.Attr("value")
		}
	}
}

// verdict is the outcome that decides the status: the first failure, else the
// first error, else the first skip.
func (r *record) verdict() outcome {
	worst := outcome{status: result.Passed}
	if r.detail != nil {
		for _, o := range r.outcomes {
			if gravity(o.status) > gravity(worst.status) {
				worst = o
			}
		}
	}
	return worst
}

func gravity(status result.Status) int {
	switch status {
	case result.Failed:
		return 3
	case result.Error:
		return 2
	case result.Passed:
		return 0
	}
	return 1
}

// toCase builds the case, with text to word each outcome and the place that the runner gives.
func (r *record) toCase(text func(outcome) string, file string, line int) result.Case {
	verdict := r.verdict()
	c := result.Case{Suite: r.classname, Name: r.name, Duration: r.duration, Status: verdict.status}
	extra := result.Extra{Headline: verdict.message, File: file}
	if file != "" {
		extra.Line = line
	}
	if verdict.status.Failing() {
		extra.FailureType, extra.Output = verdict.kind, r.captured
	}
	if r.detail != nil {
		var texts []string
		for _, o := range r.outcomes {
			if o.status.Failing() == verdict.status.Failing() {
				texts = append(texts, text(o))
			}
		}
		c.Message, c.Retries = paragraphs(append(texts, r.output)...), r.retries
		extra.Time, extra.Owners, extra.Severity = r.time, r.owners, r.severity
		if r.attempt != nil {
			extra.Attempt = new(r.attempt.toCase(text, "", 0))
		}
	}
	if extra.File != "" || extra.Output != "" || extra.Headline != "" || extra.FailureType != "" ||
		extra.Severity != "" || extra.Owners != nil || !extra.Time.IsZero() || extra.Attempt != nil {
		c.Extra = new(extra)
	}
	return c
}

// paragraphs joins the texts that are not empty by a blank line.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
