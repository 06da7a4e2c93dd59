package tree

import (
	"slices"

	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

// branch is a line above the cases. It holds other branches, or a file's cases.
type branch struct {
	id, kind, label string
	path            string // the folder or file that it stands for, if any
	children        []*branch
	file            *file
	root            *snapshot.Root   // on a configured root's line
	report          *snapshot.Report // on the line of a report under no root
	joined          []string         // the IDs of the only children that this line stands for too
	tally
}

// builder holds the state of one call of Build.
type builder struct {
	*Tree
	reports map[string]*snapshot.Report // by path
	rooted  map[string]bool             // paths of the reports that a root holds
}

// Build arranges a view's results: the reports under no root, then the roots.
func Build(v *view.View, options Options) *Tree {
	x := builder{
		Tree:    &Tree{view: v, options: options, byID: map[string]*branch{}, rootedFiles: map[*snapshot.Report]*file{}},
		reports: byPath(v.Reports), rooted: map[string]bool{},
	}
	var reports, rooted branch
	for i := range v.Roots {
		x.addRoot(&rooted, &v.Roots[i])
	}
	for _, report := range v.Reports {
		if report.Shown && !x.rooted[report.Path] && !isShownElsewhere(report) {
			x.addReport(&reports, report)
		}
	}
	x.top = append(reports.children, rooted.children...)
	for _, b := range x.top {
		x.settle(b)
	}
	return x.Tree
}

// child finds or adds the line that key tells from parent's other children.
func (x *builder) child(parent *branch, kind, key, label string) *branch {
	id := snapshot.MakeID(parent.id, kind, key)
	if x.byID[id] == nil {
		x.byID[id] = &branch{id: id, kind: kind, label: view.Name(label)}
		parent.children = append(parent.children, x.byID[id])
	}
	return x.byID[id]
}

func (x *builder) addRoot(top *branch, root *snapshot.Root) {
	files := x.filesOf(root)
	if x.view.Selected != "" && x.view.Selected != root.Path && len(files) == 0 {
		return
	}
	// Suites in the user's own settings imply a root in every workspace.
	if root.Implied && len(files) == 0 && len(x.view.Reports) > 0 {
		return
	}
	// A root keeps its ID when it joins or leaves a category.
	b := x.child(&branch{}, "root", root.Path, root.Label)
	b.root, b.path = root, root.Path
	if root.Grouped {
		top = x.child(top, "category", root.Category, root.Category)
	}
	top.children = append(top.children, b)
	for _, f := range files {
		parent := x.level(x.level(b, "folder", f.Folder), "prePath", f.PrePath)
		if f.Suite != "" {
			parent = x.child(parent, "suite", f.Suite, f.Suite)
		}
		line := x.child(parent, "file", f.path, f.Label)
		f.id, f.root, f.suite, f.label = line.id, root.Path, f.Suite, f.Label
		line.file, line.path = f.file, f.path
		if f.report != nil {
			x.rootedFiles[f.report] = f.file
			x.describeRun(line, f.report)
		}
	}
}

func (x *builder) level(parent *branch, kind string, level roots.Level) *branch {
	if level.Label == "" {
		return parent
	}
	b := x.child(parent, kind, level.Path, level.Label)
	b.path = level.Path
	return b
}

type positioned struct {
	*file
	roots.Position
}

// filesOf lists a root's reports that are on show.
func (x *builder) filesOf(root *snapshot.Root) (files []positioned) {
	everything := x.view.Selected == "" || x.view.Selected == root.Path
	reports := x.reports
	if root.Explored != nil {
		if root.Unrecognised || !everything {
			return nil
		}
		reports = byPath(root.Explored.Reports)
	}
	for _, found := range root.Files {
		f := &file{path: found.Path, report: reports[found.Path], explored: root.Explored != nil}
		x.rooted[found.Path] = x.rooted[found.Path] || !f.explored
		switch {
		case f.report != nil && f.report.Shown && (!f.report.Superseded || !isShownElsewhere(f.report)):
			f.problem, f.tests = f.report.Problem, testsOf(f.report, true)
		case f.report == nil && found.Err != nil && everything:
			f.problem = found.Err.Error()
		default:
			continue
		}
		files = append(files, positioned{f, found.Position})
	}
	return files
}

func byPath(reports []*snapshot.Report) map[string]*snapshot.Report {
	found := make(map[string]*snapshot.Report, len(reports))
	for _, report := range reports {
		found[report.Path] = report
	}
	return found
}

// isShownElsewhere recognises a readable report all of whose results are those of another, or have been overruled.
func isShownElsewhere(report *snapshot.Report) bool {
	hasNews := report.Problem != "" || report.Interrupted || report.Running.Runs > 0
	return !hasNews && (report.Superseded || len(report.Tests) > 0) && len(testsOf(report, false)) == 0
}

// testsOf lists a report's results. A root is a record of files, so there one that a later run has overruled stays,
// unless that run is writing the same report.
func testsOf(report *snapshot.Report, underRoot bool) (tests []*snapshot.Test) {
	keepsOverruled := underRoot && report.Running.Runs == 0
	for i := range report.Tests {
		switch test := &report.Tests[i]; {
		case test.Presence == snapshot.Overruled && !keepsOverruled:
		case test.Presence == snapshot.Absent && underRoot:
		default:
			tests = append(tests, test)
		}
	}
	return tests
}

// addReport gives a report a line of its own, and one below it for each source file or suite.
func (x *builder) addReport(top *branch, report *snapshot.Report) {
	b := x.child(top, "root", report.Name, report.Label)
	b.report, b.path = report, report.Path
	x.describeRun(b, report)
	var line *branch
	var previous *snapshot.Test
	for _, test := range testsOf(report, false) {
		if previous == nil || test.Suite != previous.Suite || test.Target.File != previous.Target.File {
			label := x.view.SuiteLabel(test)
			line = x.child(b, "file", label, label)
			if line.file == nil {
				line.file = &file{id: line.id, path: report.Path, label: label, report: report}
				line.path = test.Target.File
			}
		}
		line.file.tests = append(line.file.tests, test)
		previous = test
	}
}

// describeRun gives a report's line what its tests cannot say of their run.
func (x *builder) describeRun(line *branch, report *snapshot.Report) {
	line.running = report.Running.Runs > 0
	line.partial = report.RunSince || x.view.Summary.Subset && slices.Contains(x.view.Reports, report)
	wrote := func(run snapshot.FailedRun) bool { return run.Report == report }
	line.runFailed = report.Failure != "" || slices.ContainsFunc(x.view.FailedRuns, wrote)
}

// settle counts a branch, hides what is empty and joins it with an only child.
func (x *builder) settle(b *branch) {
	for _, child := range b.children {
		x.settle(child)
	}
	b.children = slices.DeleteFunc(b.children, func(child *branch) bool {
		return child.kind == "folder" && child.status() == Empty
	})
	b.count()
	// A report's lines only part its cases, which failed-first orders as one list.
	if b.report != nil && x.options.FailedFirst {
		slices.SortStableFunc(b.children, func(p, q *branch) int {
			return min(q.counts.Failing()+q.carried, 1) - min(p.counts.Failing()+p.carried, 1)
		})
	}
	if len(b.children) == 1 && b.kind != "category" {
		only := b.children[0]
		if only.label != b.label {
			b.label += " / " + only.label
		}
		b.children, b.file = only.children, only.file
		for _, id := range append(only.joined, only.id) {
			x.byID[id], b.joined = b, append(b.joined, id)
		}
	}
}
