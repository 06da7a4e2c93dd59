// Package view words everything that a person sees, once, for the editor, the
// command line and the page alike. It is a pure function of a Snapshot and the
// source text, and report text comes out of it as plain text.
package view

import (
	"path/filepath"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// A View shows one Snapshot. It remembers what it has worked out, so only one
// goroutine may use it at a time.
type View struct {
	*snapshot.Snapshot
	Now time.Time

	finder   *locate.Finder
	snippets map[*result.Case]string
	index    *fileIndex
}

// New returns a view of a snapshot on the files as they are on disk.
func New(s *snapshot.Snapshot) *View {
	v := &View{Snapshot: s, snippets: map[*result.Case]string{}}
	v.SetSources(s.Sources.Get)
	return v
}

// SetSources says that the text or the time has moved on, as after an edit.
func (v *View) SetSources(lookup source.Lookup) {
	v.finder, v.Now = locate.NewFinder(lookup), time.Now()
}

// Place finds a test in the current text.
func (v *View) Place(test *snapshot.Test) locate.Placement {
	return v.finder.Place(test.Target, test.Name)
}

// Relative spells a path from the workspace folder that holds it, with slashes.
// A path outside every folder stays as it is.
func (v *View) Relative(path string) string {
	for _, folder := range v.Folders {
		if relative, err := filepath.Rel(folder.Path, path); err == nil && disk.Within(folder.Path, path) {
			return filepath.ToSlash(relative)
		}
	}
	return filepath.ToSlash(path)
}

// fileIndex arranges the notable tests by the files in which they show.
type fileIndex struct {
	paths      []string // in report order
	tests      map[string][]*snapshot.Test
	unplaced   map[string][]*snapshot.Test // by their report's path
	causes     map[string][]*Cause
	dependents map[string][]string         // files whose marks link into a file
	every      map[string][]*snapshot.Test // all tests; made when first needed
}

func (v *View) files() *fileIndex {
	if v.index != nil {
		return v.index
	}
	x := &fileIndex{
		tests: map[string][]*snapshot.Test{}, unplaced: map[string][]*snapshot.Test{},
		causes: map[string][]*Cause{}, dependents: map[string][]string{},
	}
	v.index = x
	listed := map[string]bool{}
	list := func(path string) {
		if !listed[path] {
			listed[path], x.paths = true, append(x.paths, path)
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
	return x
}

// Files lists the files that may have marks, in report order.
func (v *View) Files() []string { return v.files().paths }

// Dependents lists the other files whose marks, as last made, link to lines of this one.
func (v *View) Dependents(path string) []string { return v.files().dependents[path] }

func (v *View) noteLink(from, to string) {
	if x := v.files(); from != to && !slices.Contains(x.dependents[to], from) {
		x.dependents[to] = append(x.dependents[to], from)
	}
}

// TestsIn lists every test of a file, passing ones too.
func (v *View) TestsIn(path string) []*snapshot.Test {
	x := v.files()
	if x.every == nil {
		x.every = map[string][]*snapshot.Test{}
		for start, end := 0, 0; start < len(v.Tests); start = end {
			file := v.Tests[start].Target.File
			for end < len(v.Tests) && v.Tests[end].Target.File == file {
				end++
			}
			if x.every[file] == nil {
				x.every[file] = slices.Clip(v.Tests[start:end])
			} else {
				x.every[file] = append(x.every[file], v.Tests[start:end]...)
			}
		}
	}
	return x.every[path]
}
