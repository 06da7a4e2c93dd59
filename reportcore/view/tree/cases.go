package tree

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
	"pytest-report-lsp/reportcore/view"
)

// Case is one test with all that the detailed report shows of it.
type Case struct {
	view.Row
	Test  *snapshot.Test
	Label string // as in the tree
	Type  string // its suite's category, or empty
	Build string // the name of its CI build, or empty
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
	Explored                 bool // it is from a root's last exploration, so no command takes it
}

// Cases visits the tests below a line, also those that the last run left out. For nil it visits
// all of them, and a test that is in two reports comes once. Each is worded as it is reached.
func (t *Tree) Cases(node *Node, visit func(Case)) {
	visitFile := func(f *file) {
		for _, i := range f.order(t.options.FailedFirst) {
			visit(t.caseOf(f, f.entry(i)))
		}
	}
	if node == nil {
		tests := slices.Clip(t.view.Tests)
		for _, root := range t.view.Roots {
			if root.Explored != nil {
				onShow := func(test *snapshot.Test) bool { return t.rootedFiles[test.Report] != nil }
				if slices.ContainsFunc(root.Explored.Tests, onShow) {
					tests = append(tests, root.Explored.Tests...)
				}
			}
		}
		for _, test := range tests {
			visit(t.CaseOf(test))
		}
	} else if f, e, found := t.findCase(node.ID); found {
		visit(t.caseOf(f, e))
	} else {
		t.eachFile(node, visitFile)
	}
}

// CaseOf words any result of a report.
func (t *Tree) CaseOf(test *snapshot.Test) Case {
	f := t.rootedFiles[test.Report]
	if f == nil {
		f = &file{path: test.Report.Path, label: t.view.SuiteLabel(test)}
	}
	return t.caseOf(f, entryOf(test))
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
		NewError: e.change&judge.NewError != 0, Fixed: e.change&judge.NoLongerFailing != 0,
		NewTest: e.change&judge.NewTest != 0,
	}
	c.Row, c.Build = t.view.Row(e.test), view.Name(e.test.Report.BuildOf(e.test.Entry.Run()))
	c.Explored = f.explored
	// Under a root, the line above is the report, which does not say the suite.
	switch {
	case f.root == "":
		c.Label = view.Join("::", c.Class, e.Name)
	case e.test.Target.Language != "" && e.test.Target.File != "":
		file := strings.TrimPrefix(c.File, filepath.ToSlash(f.root)+"/") // The source may be in the root too.
		c.Label = view.Join("::", file, c.Class, e.Name)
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
