// Package reportcore is the one door to test results, for the server and the
// command line. A Workspace loads Snapshots; a Follower does so on every change.
package reportcore

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/adrg/xdg"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/fault"
)

// Name is the product's, and that of its folders.
const Name = settings.Program

// closeTimeout bounds the wait for the store at exit.
const closeTimeout = 5 * time.Second

// Workspace is what is remembered from one load to the next, so that only what
// changed is read again. It is not safe for concurrent use.
type Workspace struct {
	config      Config
	stateFolder string
	stores      map[string]*store.Store // by folder
	projects    map[projectKey]*project
	sources     *source.Cache
	// answered is set once a Follower has shown a finished load. What is there before that is shown at once.
	answered bool

	folders      []snapshot.Folder
	tracker      *track.Tracker
	found        track.Found // by the last load
	overlays     []*overlay  // of the last load
	tracked      map[*track.Report]*tracked
	explorations map[string]*snapshot.Exploration // by root; nil for one that the store has not got
	scanning     string                           // the root that is being explored
	loads        int
	// A Follower is told when a load is about to import runs, and when it is about to judge them.
	importing, imported func()
	last                *load // nil unless it ended well
	// sourceFolders have had a file with results. One that goes may come back, with its branch.
	sourceFolders map[string]bool
	cacheDue      time.Time // when a cache that is waiting for its report stops waiting
}

// Open returns a Workspace that has read nothing yet.
func Open(config Config) *Workspace {
	xdg.Reload()
	w := &Workspace{
		stateFolder: filepath.Join(xdg.StateHome, Name), stores: map[string]*store.Store{}, projects: map[projectKey]*project{},
		sources: source.NewCache(), tracker: track.NewTracker(), explorations: map[string]*snapshot.Exploration{},
	}
	w.Configure(config)
	return w
}

// Close saves history. An error means that some was not saved.
func (w *Workspace) Close() (err error) {
	w.save()
	for _, kept := range w.stores {
		err = errors.Join(err, kept.Flush(closeTimeout))
	}
	return err
}

// ReportNames lists the patterns for the names that reports have, such as "*.xml".
func ReportNames() []string { return format.Files() }

// Select narrows the view to the report or root at a path. Empty means all.
func (w *Workspace) Select(path string) { w.tracker.Selected = path }

// Survey walks the folders for reports in unusual places.
func (w *Workspace) Survey(ctx context.Context) { w.tracker.Walks = walk(ctx, w.config.Folders) }

func walk(ctx context.Context, folders []string) map[string]find.Listing {
	listings := map[string]find.Listing{}
	for _, folder := range folders {
		listings[folder] = find.Listing{}
		_ = fault.Contain(func() { listings[folder] = find.Walk(ctx, folder) })
	}
	return listings
}

// save starts to write what history has gained.
func (w *Workspace) save() {
	for _, p := range w.projects {
		p.history.Save()
	}
}

// Config says what a Workspace shows.
type Config struct {
	Folders   []string // absolute
	Overrides settings.Overrides
	// Editor replaces Overrides.Editor for single folders, by their real path.
	Editor map[string][]byte
	// OnlyReports shows what the named reports hold, and nothing of other series or of runs that wrote none.
	OnlyReports bool
	// Input is a report or a zip from standard input, or nil.
	Input []byte
	// Unkept neither reads the stored history nor adds to it.
	Unkept bool
	// NoRoots leaves out the reports under test_roots that were not named.
	NoRoots bool
}

// Configure takes effect at the next load.
func (w *Workspace) Configure(config Config) {
	folders := make([]string, 0, len(config.Folders))
	for _, folder := range config.Folders {
		folder = disk.Real(folder)
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	config.Folders = folders
	w.config, w.tracker.Input, w.tracker.NoRoots = config, config.Input, config.NoRoots
}

func (w *Workspace) readSettings() {
	folders := make([]snapshot.Folder, len(w.config.Folders))
	for i, path := range w.config.Folders {
		overrides := w.config.Overrides
		if own, found := w.config.Editor[path]; found {
			overrides.Editor = own
		}
		// Both are at or above the folder, so the lesser is the outer.
		project := min(checkout.ProjectOf(path), checkout.TestRootOf(path))
		folders[i] = snapshot.Folder{Path: path, Project: project, Loaded: settings.Load(path, overrides)}
	}
	if w.tracker.SetFolders(folders) {
		clear(w.explorations)
	}
	w.folders = folders
}
