// Package view words everything that a person sees, once, for the editor, the
// command line and the page alike. It is a pure function of a Snapshot and the
// source text, and report text comes out of it as plain text.
package view

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/blame"
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/lang"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// A View shows one Snapshot in one state of the text. It remembers what it has
// worked out, so only one goroutine may use it at a time; On makes another.
type View struct {
	*snapshot.Snapshot
	Now time.Time
	// Exported is set while wording a file that is read later, and elsewhere.
	Exported bool

	// All views of a snapshot share these indexes, which are built once.
	files func() *fileIndex
	every func() map[string][]*snapshot.Test

	lookup     source.Lookup
	finder     *lang.Finder
	lines      blame.Lines
	snippets   map[*result.Case]string
	dependents map[string][]string // files whose marks link into a file
	stop       <-chan struct{}     // see Run
}

// New returns a view of a snapshot on the files as they are on disk.
func New(s *snapshot.Snapshot) *View {
	base := &View{Snapshot: s, every: sync.OnceValue(func() map[string][]*snapshot.Test { return testsByFile(s.Tests) })}
	base.files = sync.OnceValue(func() *fileIndex { return base.On(s.Sources.Get).indexFiles() })
	return base.On(s.Sources.Get)
}

// On returns a view of the same snapshot on other text. It costs next to
// nothing, and can be used at the same time as v.
func (v *View) On(lookup source.Lookup) *View {
	other := &View{Snapshot: v.Snapshot, files: v.files, every: v.every, snippets: map[*result.Case]string{}, dependents: map[string][]string{}}
	other.SetSources(lookup)
	return other
}

// stopped is the panic with which Run unwinds its work.
type stopped struct{}

// Run does work on the view, and stops it if ctx ends. Long work places many
// tests, so Place is the one point that checks, and no wording needs a context.
func (v *View) Run(ctx context.Context, work func() error) (err error) {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	v.stop = ctx.Done()
	defer func() {
		v.stop = nil
		if cause := recover(); cause == (stopped{}) {
			err = ctx.Err()
		} else if cause != nil {
			panic(cause)
		}
	}()
	return work()
}

// SetSources says that the text or the time has moved on, as after an edit.
func (v *View) SetSources(lookup source.Lookup) {
	v.lookup, v.finder, v.lines, v.Now = lookup, lang.NewFinder(lookup, snapshot.Projects(v.Folders)...), blame.Lines{}, time.Now()
}

// Place finds a test in the current text.
func (v *View) Place(test *snapshot.Test) locate.Placement {
	select {
	case <-v.stop:
		panic(stopped{})
	default:
		return v.finder.Place(test.Target, test.Name)
	}
}

// Relative spells a path from the workspace folder that holds it, with slashes.
// A path outside every folder stays as it is.
func (v *View) Relative(path string) string {
	for _, folder := range v.Folders {
		if disk.Within(folder.Path, path) {
			return cmp.Or(filepath.ToSlash(strings.TrimPrefix(path[min(len(folder.Path), len(path)):], string(filepath.Separator))), ".")
		}
	}
	return filepath.ToSlash(path)
}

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
	x := &fileIndex{tests: map[string][]*snapshot.Test{}, unplaced: map[string][]*snapshot.Test{}, causes: map[string][]*Cause{}, suspects: map[string][]*Suspect{}}
	x.raised = map[string][]*snapshot.Test{}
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
	for _, test := range v.Notable {
		if anchor, found := innermost(test); found {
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
func (v *View) TestsIn(path string) []*snapshot.Test { return v.withRunning(path, v.every()[path]) }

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
