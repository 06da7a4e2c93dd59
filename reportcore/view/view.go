// Package view words everything that a person sees, once, for the editor, the
// command line and the page alike. It is a pure function of a Snapshot and the
// source text, and report text comes out of it as plain text.
package view

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// A View shows one Snapshot in one state of the text. It remembers what it has
// worked out, so only one goroutine may use it at a time; On makes another.
type View struct {
	*snapshot.Snapshot
	Now time.Time
	// Exported is set while wording a file that is read later, and elsewhere.
	Exported bool
	// Dated is set while wording a page that gives each result's date, so that no note needs to.
	Dated bool

	// All views of a snapshot share these indexes, which are built once.
	files  func() *fileIndex
	byFile func() map[string][]*snapshot.Test

	lookup     source.Lookup
	finder     *lang.Finder
	snippets   map[*result.Case]string
	dependents map[string][]string // files whose marks link into a file
	stop       <-chan struct{}     // see Run
}

// New returns a view of a snapshot on the files as they are on disk.
func New(s *snapshot.Snapshot) *View {
	base := &View{Snapshot: s, byFile: sync.OnceValue(func() map[string][]*snapshot.Test { return testsByFile(s.Tests) })}
	base.files = sync.OnceValue(func() *fileIndex { return base.On(s.Text).indexFiles() })
	return base.On(s.Text)
}

// On returns a view of the same snapshot on other text. It costs next to
// nothing, and can be used at the same time as v.
func (v *View) On(lookup source.Lookup) *View {
	other := &View{Snapshot: v.Snapshot, files: v.files, byFile: v.byFile, snippets: map[*result.Case]string{},
		dependents: map[string][]string{}}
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
	v.lookup, v.finder, v.Now = lookup, lang.NewFinder(lookup, settings.Projects(v.Folders)...), clock.Now()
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
			inside := strings.TrimPrefix(path[min(len(folder.Path), len(path)):], string(filepath.Separator))
			return cmp.Or(filepath.ToSlash(inside), ".")
		}
	}
	return filepath.ToSlash(path)
}

// Shorten spells the paths in a message from the workspace folder.
func (v *View) Shorten(message string) string {
	for _, folder := range v.Folders {
		message = strings.ReplaceAll(message, folder.Path+string(filepath.Separator), "")
	}
	return message
}
