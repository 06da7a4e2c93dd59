package tree

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/judge"
	"pytest-report-lsp/reportcore/view"
)

// Case is one test with all that the detailed report shows of it.
type Case struct {
	view.Row
	Test  *snapshot.Test // nil under an explored root
	Label string         // as in the tree
	Type  string         // its suite's category, or empty
	Build string         // the name of its CI build, or empty
	// ReportPath is the absolute path of its report. FileLabel is the line that
	// holds it: the report's under a root, else its source file or suite.
	ReportPath, FileLabel string
	// Source is "path:line". When the file was not found, it is as the report spells it, or empty.
	Source      string
	FailureType string
	RawMessage  string // with its colour codes
	Date        time.Time
	DateOfFile  bool // the report gives no date, so Date is when its file was written

	NewError, Fixed, NewTest bool
}

// Cases visits the tests below a line, carried failures included. For nil it visits all of
// them, and a test that is in two live reports comes once. Each is worded as it is reached.
func (t *Tree) Cases(node *Node, visit func(Case)) {
	visitFile := func(f *file) {
		for _, i := range f.order(t.options.FailedFirst) {
			visit(t.caseOf(f, f.entry(i)))
		}
	}
	if node == nil {
		for _, test := range t.view.Tests {
			if test.Presence != snapshot.Absent {
				visit(t.CaseOf(test))
			}
		}
		t.eachFile(nil, func(f *file) {
			if f.explored != nil {
				visitFile(f)
			}
		})
	} else if f, e, found := t.findCase(node.ID); found {
		visit(t.caseOf(f, e))
	} else {
		t.eachFile(node, visitFile)
	}
}

// CaseOf words any result of a live report.
func (t *Tree) CaseOf(test *snapshot.Test) Case {
	f := t.rootedFiles[test.Report]
	if f == nil {
		f = &file{path: test.Report.Path, label: t.view.SuiteLabel(test)}
	}
	return t.caseOf(f, liveEntry(test))
}

// HasTypes reports whether any case below a line, or any at all for nil, has a Type.
func (t *Tree) HasTypes(node *Node) (typed bool) {
	t.eachFile(node, func(f *file) { typed = typed || f.suite != "" && f.size() > 0 })
	return typed
}

func (t *Tree) eachFile(node *Node, visit func(*file)) {
	if node == nil {
		(&branch{children: t.top}).eachFile(visit)
	} else if id, _, _ := strings.Cut(node.ID, caseMark); t.byID[id] != nil {
		t.byID[id].eachFile(visit)
	}
}

func (b *branch) eachFile(visit func(*file)) {
	if b.file != nil {
		visit(b.file)
	}
	for _, child := range b.children {
		child.eachFile(visit)
	}
}

func (t *Tree) caseOf(f *file, e entry) Case {
	more := e.More()
	c := Case{
		Test: e.test, Type: view.Name(f.suite), ReportPath: f.path, FileLabel: view.Name(f.label),
		FailureType: view.Name(more.FailureType), RawMessage: e.Message, Date: e.date, DateOfFile: e.ofFile,
		NewError: e.change&judge.NewError != 0, Fixed: e.change&judge.NoLongerFailing != 0, NewTest: e.change&judge.NewTest != 0,
	}
	if e.test != nil {
		c.Row, c.Build = t.view.Row(e.test), view.Name(e.test.Report.BuildOf(e.test.Entry.Run()))
	} else {
		c.Row, c.Build = t.exploredRow(f, e), view.Name(f.exploration.Builds[f.path])
	}
	// Under a root, the line above is the report, which does not say the suite.
	switch {
	case f.root == "":
		c.Label = view.Join("::", c.Class, e.Name)
	case e.test != nil && e.test.Target.Language != "" && e.test.Target.File != "":
		c.Label = view.Join("::", c.File, c.Class, e.Name)
	default:
		c.Label = view.Join("::", e.Suite, more.Class, e.Name)
	}
	c.Label = view.Name(c.Label)
	if c.File != "" {
		more.File, more.Line = c.File, c.Line
	}
	c.Source = view.Name(more.File)
	if more.File != "" && more.Line > 0 {
		c.Source += ":" + strconv.Itoa(more.Line)
	}
	return c
}

// exploredRow words a case that has no history, at the line that its report gives.
func (t *Tree) exploredRow(f *file, e entry) view.Row {
	more, naming := e.More(), f.explored.Run.Naming
	row := view.Row{
		Suite: e.Suite, Class: more.Class, Name: e.Name, Status: e.Status.String(), Placement: locate.Nowhere,
		Retries: int(e.Retries), InRun: true, Seconds: e.Duration.Seconds(), Owners: more.Owners, Severity: more.Severity,
		Report: t.view.Relative(f.path), Path: f.path,
	}
	if e.Status.Passing() {
		row.PassRate = 1
	}
	if e.Message != "" || e.Status.Failing() {
		row.Snippet = t.view.CaseSnippet(e.Case, lang.OfNaming(naming).Name())
		row.Message = view.PlainMessage(e.Message)
	}
	if path := f.exploration.Sources[snapshot.SourceName{Folder: filepath.Dir(f.path), Spelt: snapshot.SourceOf(f.explored.Run, e.Case)}]; path != "" {
		row.Path, row.File, row.Line, row.Column, row.Placement = path, t.view.Relative(path), max(more.Line, 1), 1, locate.InFile
		if more.Line > 0 {
			row.Placement = locate.Exact
		}
	}
	return row
}
