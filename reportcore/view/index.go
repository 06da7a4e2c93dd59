package view

import (
	"slices"

	"pytest-report-lsp/reportcore/snapshot"
)

// fileIndex arranges the notable tests by the files in which they show.
type fileIndex struct {
	paths    []string // in report order
	tests    map[string][]*snapshot.Test
	unplaced map[string][]*snapshot.Test // by their report's path
	causes   map[string][]*Cause
	raised   map[string][]*snapshot.Test // by the file of their innermost frame
	suspects map[string][]*Suspect
}

func (v *View) indexFiles() *fileIndex {
	x := &fileIndex{
		tests: map[string][]*snapshot.Test{}, unplaced: map[string][]*snapshot.Test{}, raised: map[string][]*snapshot.Test{},
		causes: map[string][]*Cause{}, suspects: map[string][]*Suspect{},
	}
	listed := map[string]bool{}
	list := func(path string) {
		if !listed[path] {
			listed[path] = true
			x.paths = append(x.paths, path)
		}
	}
	for _, test := range v.Notable {
		if path := test.Target.File; v.finder.File(path) != nil {
			x.tests[path] = append(x.tests[path], test)
			list(path)
		} else if test.Status.Failing() {
			x.unplaced[test.Report.Path] = append(x.unplaced[test.Report.Path], test)
			list(test.Report.Path)
		}
	}
	for _, cause := range v.Causes() {
		path := cause.Anchor.Origin.Path
		x.causes[path] = append(x.causes[path], cause)
		list(path)
	}
	for _, test := range v.Notable {
		if anchor, found := innermostFrame(test); found {
			x.raised[anchor.Origin.Path] = append(x.raised[anchor.Origin.Path], test)
			list(anchor.Origin.Path)
		}
	}
	for _, suspect := range v.Suspects() {
		x.suspects[suspect.Path] = append(x.suspects[suspect.Path], suspect)
		list(suspect.Path)
	}
	return x
}

// Files lists the files that may have marks, in report order.
func (v *View) Files() []string { return v.files().paths }

// Dependents lists the other files whose marks, as last made, link to lines of this one.
func (v *View) Dependents(path string) []string { return v.dependents[path] }

func (v *View) noteLink(from, to string) {
	if from != to && !slices.Contains(v.dependents[to], from) {
		v.dependents[to] = append(v.dependents[to], from)
	}
}

// TestsIn lists every test of a file, passing ones too.
func (v *View) TestsIn(path string) []*snapshot.Test { return v.byFile()[path] }

func testsByFile(tests []*snapshot.Test) map[string][]*snapshot.Test {
	byFile := map[string][]*snapshot.Test{}
	for start, end := 0, 0; start < len(tests); start = end {
		file := tests[start].Target.File
		for end < len(tests) && tests[end].Target.File == file {
			end++
		}
		if byFile[file] == nil {
			byFile[file] = slices.Clip(tests[start:end])
		} else {
			byFile[file] = append(byFile[file], tests[start:end]...)
		}
	}
	return byFile
}
