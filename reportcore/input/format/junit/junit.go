// Package junit reads JUnit XML, as pytest and other runners write it.
package junit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/plain"
)

// Name is the Format of the runs that this package reads.
const Name = "junit"

// Files is a pattern for the names of the files that may hold this format.
const Files = "*.xml"

// suite is a testsuite or testsuites element.
type suite struct {
	name, file string
	path       string // its name after those of the suites around it, where the root has none
	project    string // Playwright's, such as a browser
	declared   int    // its own count of tests
	noPasses   bool   // its own counts leave room for none, nor for a failure
	pytest     bool   // something in it is written by pytest alone
	golang     bool
}

// maxPath keeps deep nesting from costing its square.
const maxPath = 1 << 10

var scriptEnding = plain.Regexp(`\.[cm]?[jt]sx?$`)

// stretch is consecutive cases of one suite.
type stretch struct {
	*suite
	records []record
}

type parser struct {
	doc        *xmldoc.Reader
	stretches  []stretch
	count      int
	start, end time.Time
	elapsed    time.Duration // the longest that an element declares
	unknown    string        // the first element that JUnit does not have
	playwright bool          // the root has an empty id and an empty name, as only Playwright writes them
	plain      bool          // the root is a testsuites element with no attributes

	classname string // the last one, shared by the cases that repeat it
	output    []byte // what the current case printed
}

// Recognise reports whether a document's root element is JUnit's.
func Recognise(doc *xmldoc.Reader) bool {
	return doc.Name() == "testsuites" || doc.Name() == "testsuite"
}

// Read reads a document that Recognise takes. It counts cases, never totals.
func Read(doc *xmldoc.Reader) (*result.Run, error) {
	root := doc.Name()
	p := parser{doc: doc, plain: root == "testsuites" && doc.AttrCount() == 0}
	p.playwright = doc.Raw("id") != nil && doc.Raw("name") != nil && doc.Attr("id")+doc.Attr("name") == ""
	p.readSuite(&suite{})
	if err := doc.Finish(); err != nil {
		return nil, err
	}
	if p.count == 0 && p.unknown != "" {
		return nil, fmt.Errorf("%w: <%s> holds <%.60s> where JUnit has <testcase>", result.ErrNotReport, root,
			result.Line(p.unknown))
	}
	run := &result.Run{
		Format: Name, Start: p.start, Elapsed: max(p.elapsed, p.end.Sub(p.start)), Cases: make([]result.Case, 0, p.count),
	}
	run.Interrupted = p.dropStoppedGoTests()
	p.foldGoReruns()
	fromPytest, fromOthers := 0, 0
	for i, s := range p.stretches {
		if i > 0 {
			run.SectionEnds = append(run.SectionEnds, len(run.Cases))
		}
		if s.pytest {
			run.Interrupted = run.Interrupted || slices.ContainsFunc(s.records, record.interrupted)
			run.Cases = appendPytest(run.Cases, s)
			fromPytest += len(s.records)
		} else {
			run.Cases = appendForeign(run.Cases, s)
			fromOthers += len(s.records)
		}
	}
	// A merged file can hold the suites of several runners.
	if fromPytest > 0 && fromPytest >= fromOthers {
		run.Naming = result.PytestDotted
	}
	return run, nil
}

func (p *parser) readSuite(parent *suite) {
	s := &suite{name: cmp.Or(p.doc.Attr("name"), parent.name), file: parent.file}
	if p.plain && s.name != "" {
		s.path = result.Line(parent.path[max(0, len(parent.path)-maxPath):] + " " + s.name)
	}
	if p.playwright && scriptEnding().MatchString(s.name) {
		s.project = p.doc.Attr("hostname")
	}
	s.declared, _ = strconv.Atoi(p.doc.Attr("tests"))
	s.pytest, s.noPasses = p.isPytestSuite(s, parent), p.declaresNoPasses()
	// Some runners put a folder here, or a bare extension.
	if file := p.doc.Attr("file"); strings.LastIndexByte(path.Base(file), '.') > 0 {
		s.file = file
	}
	p.readSession()
	p.readMembers(s)
}

// readSession widens the session to cover a suite, since a file can hold several.
func (p *parser) readSession() {
	start, elapsed := xmldoc.Date(p.doc.Attr("timestamp")), xmldoc.Seconds(p.doc.Attr("time"))
	p.elapsed = max(p.elapsed, elapsed)
	if start.IsZero() {
		return
	}
	if p.start.IsZero() || start.Before(p.start) {
		p.start = start
	}
	if end := start.Add(elapsed); end.After(p.end) {
		p.end = end
	}
}

func (p *parser) readMembers(s *suite) {
	for name := range p.doc.Children() {
		switch string(name) {
		case "testcase":
			p.readCase(s)
		case "testsuite", "testsuites":
			p.readSuite(s)
		case "error", "failure":
			if problem := p.readOutcome(name); problem.message+problem.body+problem.kind != "" {
				p.add(s, record{name: result.SuiteError, detail: &detail{outcomes: []outcome{problem}}})
			}
		case "properties":
			for range p.doc.Children() {
				s.pytest = s.pytest || string(p.doc.Raw("name")) == "pytest-html-reporter"
				s.golang = s.golang || string(p.doc.Raw("name")) == "go.version"
			}
		case "system-out":
			p.readPanic(s)
		case "system-err", "skipped":
		default:
			p.unknown = cmp.Or(p.unknown, string(name))
			p.readMembers(s)
		}
	}
}

func (p *parser) add(s *suite, r record) {
	if p.count++; p.count > result.MaxCases {
		p.doc.Fail(xmldoc.ErrTooManyCases)
	}
	// Cases after a nested suite follow its cases in the run.
	if len(p.stretches) == 0 || p.stretches[len(p.stretches)-1].suite != s {
		p.stretches = append(p.stretches, stretch{suite: s})
	}
	last := &p.stretches[len(p.stretches)-1]
	last.records = append(last.records, r)
}
