// Package reportcore is the one door to test results, for the server and the
// command line. A Workspace loads Snapshots; a Follower does so on every change.
package reportcore

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/format"
	"pytest-report-lsp/reportcore/fault"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/roots"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/store"
)

// Name is the product's, and that of its folders.
const Name = "pytest-report-lsp"

// flushPatience bounds the wait for the store at exit.
const flushPatience = 5 * time.Second

// Workspace is what is remembered from one load to the next, so that only what
// changed is read again. It is not safe for concurrent use.
type Workspace struct {
	config      Config
	stateFolder string
	stores      map[string]*store.Store // by folder
	projects    map[projectKey]*project
	sources     *source.Cache
	// patient is set when loads follow each other, so that a file which is
	// being rewritten is given time before it counts as broken or gone.
	patient bool
	// answered is set once a Follower has shown a finished load. What is there before that is shown at once.
	answered bool

	folders  []snapshot.Folder
	surveys  map[string]discover.Survey
	held     map[string]discover.Found // by folder; see discoverIn
	reports  map[string]*tracked       // by series
	selected string
	index    fileIndex
	roots    rootSet
	watched  []string // folders in which a report or its settings could change
	loads    int
	// sourceFolders have had a file with results. One that goes may come back, with its branch.
	sourceFolders map[string]bool
	cacheDue      time.Time // when a cache that is waiting for its report stops waiting
}

// Open returns a Workspace that has read nothing yet.
func Open(config Config) *Workspace {
	xdg.Reload()
	w := &Workspace{
		stateFolder: filepath.Join(xdg.StateHome, Name), stores: map[string]*store.Store{}, projects: map[projectKey]*project{},
		sources: source.NewCache(),
		surveys: map[string]discover.Survey{}, held: map[string]discover.Found{}, reports: map[string]*tracked{},
		roots: rootSet{files: map[string][]roots.File{}, explorations: map[string]*roots.Exploration{}},
	}
	w.Configure(config)
	return w
}

// Close saves history. An error means that some was not saved.
func (w *Workspace) Close() (err error) {
	w.save()
	for _, kept := range w.stores {
		err = errors.Join(err, kept.Flush(flushPatience))
	}
	return err
}

// ReportNames lists the patterns for the names that reports have, such as "*.xml".
func ReportNames() []string { return format.Files() }

// Select narrows the view to the report or root at a path. Empty means all.
func (w *Workspace) Select(path string) { w.selected = path }

// Survey walks the folders for reports in unusual places.
func (w *Workspace) Survey(ctx context.Context) { w.surveys = survey(ctx, w.config.Folders) }

func survey(ctx context.Context, folders []string) map[string]discover.Survey {
	surveys := map[string]discover.Survey{}
	for _, folder := range folders {
		surveys[folder] = discover.Survey{}
		_ = fault.Contain(func() { surveys[folder] = discover.Walk(ctx, folder) })
	}
	return surveys
}

// save starts to write what history has gained.
func (w *Workspace) save() {
	for _, p := range w.projects {
		p.history.Save()
	}
}

// lookAgain drops what was learnt by walking folders.
func (w *Workspace) lookAgain() {
	w.index.stale = true
	clear(w.roots.files)
}
