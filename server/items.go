package server

import (
	"path/filepath"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

// maxWholeFailures is how many failures are sent with their traceback, output and sides. The rest have one line.
const maxWholeFailures = 200

// item is a line of an editor's own list of tests: a folder, a file, a class, a function with cases, or a test.
// docs/dev/protocol.md describes the fields. Items are compared with ==, to send only those that have changed.
type item struct {
	ID          string `json:"id"`
	Parent      string `json:"parent,omitzero"`
	Label       string `json:"label"`
	Description string `json:"description,omitzero"`
	URI         string `json:"uri,omitzero"`
	Line        int    `json:"line,omitzero"`

	Test         string      `json:"test,omitzero"`
	State        string      `json:"state,omitzero"`
	When         int64       `json:"when,omitzero"`
	Milliseconds float64     `json:"milliseconds,omitzero"`
	Outdated     bool        `json:"outdated,omitzero"`
	Failure      itemFailure `json:"failure,omitzero"`

	folder string // the workspace folder that it is run from
	name   string // what the command line calls it there
}

type itemFailure struct {
	Text     string `json:"text"`
	Expected string `json:"expected,omitzero"`
	Actual   string `json:"actual,omitzero"`
	URI      string `json:"uri,omitzero"`
	Line     int    `json:"line,omitzero"`
}

// itemList holds a view's items, each after its parent.
type itemList struct {
	view     *view.View
	spelling *uris
	items    []item
	index    map[string]int  // by ID
	files    map[string]item // by path or suite
	failures int
}

func listItems(v *view.View, spelling *uris) *itemList {
	l := &itemList{
		view: v, spelling: spelling, items: make([]item, 0, len(v.Tests)+len(v.Tests)/8),
		index: make(map[string]int, len(v.Tests)), files: map[string]item{},
	}
	for i, run := range v.FailedRuns {
		l.addFailedRun(i, run)
	}
	for _, test := range v.Tests {
		if test.Presence != snapshot.Overruled && (!test.Gone || test.Status.Failing()) {
			l.addTest(test)
		}
	}
	return l
}

// add keeps the first item with an ID, and returns that.
func (l *itemList) add(it item) item {
	if i, known := l.index[it.ID]; known {
		return l.items[i]
	}
	l.index[it.ID], l.items = len(l.items), append(l.items, it)
	return it
}

// below starts an item under a parent. Its ID comes from its place, so it lasts from run to run.
func below(parent item, label, name string) item {
	id := snapshot.MakeID(parent.ID, parent.folder, label)
	return item{ID: id, Parent: parent.ID, Label: label, folder: parent.folder, name: name}
}

// top is the parent of all that is in a workspace folder. It is an item only where there are several.
func (l *itemList) top(folder string) item {
	if len(l.view.Folders) < 2 {
		return item{folder: folder}
	}
	it := below(item{folder: folder}, view.Name(filepath.Base(folder)), ".")
	it.URI = l.spelling.uri(folder)
	return l.add(it)
}

// file adds the folders and the file that hold a test, or else its suite.
func (l *itemList) file(test *snapshot.Test) item {
	path := test.Target.File
	if path == "" || test.Target.Language == "" {
		return l.add(below(l.top(l.folderOf(test.Report)), l.view.SuiteLabel(test), ""))
	}
	if it, known := l.files[path]; known {
		return it
	}
	it, parts := l.top(l.view.FolderOf(test)), []string{path}
	if disk.Within(it.folder, path) {
		parts = strings.Split(l.view.Relative(path), "/")
	}
	for i, part := range parts {
		name := strings.Join(parts[:i+1], "/")
		it = below(it, view.Name(part), name)
		if it.URI = l.spelling.uri(path); i < len(parts)-1 {
			it.URI = l.spelling.uri(filepath.Join(it.folder, name))
		}
		it = l.add(it)
	}
	l.files[path] = it
	return it
}

// filesOf replaces the id of each item below a file by the id of the file.
func (l *itemList) filesOf(ids []string) (files []string) {
	for _, id := range ids {
		if i, known := l.index[id]; known {
			for l.items[i].URI == "" && l.items[i].Parent != "" {
				i = l.index[l.items[i].Parent]
			}
			files = append(files, l.items[i].ID)
		}
	}
	return files
}

// folderOf is the workspace folder that holds a report, or else the first. The report may be nil.
func (l *itemList) folderOf(report *snapshot.Report) string {
	var inReport snapshot.Test
	if report != nil {
		inReport.Target.File = report.Path
	}
	return l.view.FolderOf(&inReport)
}

func (l *itemList) addTest(test *snapshot.Test) {
	placed, parent := view.Placed{Test: test, Placement: l.view.Place(test)}, l.file(test)
	line := 0
	// Only a failure is worth showing where its test may not be.
	if len(placed.Sites) > 0 && (test.Status.Failing() || placed.Defined() && len(placed.Sites) == 1) {
		line = placed.Sites[0].Line + 1
	}
	// The report's own word for the class comes first, as it does not change while the file is being edited.
	class := placed.Class
	if test.Target.Certainty >= locate.Sole && test.Target.Class != "" {
		class = test.Target.Class
	}
	within := func(parent item, label string) item {
		if parent.name == "" {
			return below(parent, label, "")
		}
		return below(parent, label, parent.name+"::"+label)
	}
	if class != "" {
		parent = l.add(within(parent, view.Name(class)))
	}
	it := within(parent, view.Name(test.Name))
	if function := result.Function(test.Name); function != test.Name && function != "" {
		group := within(parent, view.Name(function))
		group.ID, group.Line = group.ID+"*", line
		it.Parent = l.add(group).ID
	}
	// Several tests of one file can have one name.
	if _, taken := l.index[it.ID]; taken {
		it.ID, it.name = it.ID+"-"+test.ID(), ""
	}
	it.Test, it.Line, it.Description, it.When = test.ID(), line, view.Badge(test), test.When().UnixMilli()
	it.State, it.Milliseconds = stateOf(test.Status), float64(test.Duration.Microseconds())/1000
	it.Outdated = test.Outdated || placed.Edited
	if test.Status.Failing() {
		l.failures++
		peek := l.view.Peek(placed, l.failures <= maxWholeFailures)
		it.Failure = itemFailure{Text: peek.Text, Expected: peek.Expected, Actual: peek.Actual}
		if peek.At.File != nil {
			it.Failure.URI, it.Failure.Line = l.spelling.uri(peek.At.File.Path), peek.At.Line+1
		}
	}
	l.add(it)
}

// addFailedRun makes a test of a run that failed though none of its tests did, so that the list is not green.
func (l *itemList) addFailedRun(number int, run snapshot.FailedRun) {
	it := below(l.top(l.folderOf(run.Report)), "The run failed", ".")
	it.ID += "-" + strconv.Itoa(number)
	it.State, it.When, it.Failure.Text = "error", run.When.UnixMilli(), view.PlainMessage(run.Reason)
	it.Description = view.Cut(view.Name(run.Reason), 100)
	l.add(it)
}

func stateOf(status result.Status) string {
	switch {
	case status.Failing():
		return status.String()
	case status.Passing():
		return "passed"
	}
	return "skipped"
}
