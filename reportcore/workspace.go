// Package reportcore is the one door to test results, for the server and the
// command line. A Workspace loads Snapshots.
package reportcore

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/adrg/xdg"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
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
	// Tracker knows where the reports are. A follower tells it of file events and walks.
	Tracker *track.Tracker
	// Answered is set once a follower has shown a finished load. What is there before that is shown at once.
	Answered bool
	// ExpectsRun is a follower's hint that the next Load will find a new run.
	ExpectsRun bool

	config      Config
	folders     []settings.Folder
	stateFolder string
	stores      map[string]*store.Store // by folder
	projects    []*project              // those of the last load
	found       track.Found             // by the last load
	loads       int

	sources *source.Cache
	version intake.SourceVersion
	finder  *lang.Finder // what was worked out from the sources, for as long as their version holds
	// sourceFolders have had a file with results. One that goes may come back, with its branch.
	sourceFolders map[string]bool

	explored map[string]snapshot.Root // the last exploration of each root that has been asked about, by path
	scanning string                   // the root that is being explored
	root     *roots.Root              // set in the Workspace that loads an exploration
}

// Open returns a Workspace that has read nothing yet.
func Open(config Config) *Workspace {
	xdg.Reload()
	return openWithState(filepath.Join(xdg.StateHome, Name), config)
}

func openWithState(stateFolder string, config Config) *Workspace {
	w := &Workspace{
		Tracker: track.NewTracker(), stateFolder: stateFolder, stores: map[string]*store.Store{},
		sources: source.NewCache(), explored: map[string]snapshot.Root{},
	}
	w.Configure(config)
	return w
}

// Close saves history. An error means that some was not saved.
func (w *Workspace) Close() (err error) {
	w.Save()
	for _, kept := range w.stores {
		err = errors.Join(err, kept.Flush(closeTimeout))
	}
	return err
}

// ReportNames lists the patterns for the names that reports have, such as "*.xml".
func ReportNames() []string { return format.Files() }

// Select narrows the view to the report or root at a path. Empty means all.
func (w *Workspace) Select(path string) { w.Tracker.Selected = path }

// Survey walks the folders for reports in unusual places.
func (w *Workspace) Survey(ctx context.Context) { w.Tracker.Walks = Walk(ctx, w.config.Folders) }

// Walk is the work of Survey, for a caller that does it beside the loads.
func Walk(ctx context.Context, folders []string) map[string]find.Listing {
	listings := map[string]find.Listing{}
	for _, folder := range folders {
		listings[folder] = find.Listing{}
		_ = fault.Contain(func() { listings[folder] = find.Walk(ctx, folder) })
	}
	return listings
}

// Save starts to write what history has gained.
func (w *Workspace) Save() {
	for _, p := range w.projects {
		p.History.Save()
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
	// NoExplorations leaves out the last explorations of the roots, for a caller that does not show them.
	NoExplorations bool
	// Dropped names the environments whose reports a build need not have.
	Dropped []string

	earlier bool // it is read for its history, though that is not kept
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
	w.config, w.Tracker.Input, w.Tracker.NoRoots = config, config.Input, config.NoRoots
	w.Tracker.Dropped = config.Dropped
}

// Folders are the workspace's, with their settings as they were last read.
func (w *Workspace) Folders() []settings.Folder { return w.folders }

// ReadSettings reads every folder's settings again. A load does so by itself.
func (w *Workspace) ReadSettings() {
	folders := make([]settings.Folder, len(w.config.Folders))
	for i, path := range w.config.Folders {
		overrides := w.config.Overrides
		if own, found := w.config.Editor[path]; found {
			overrides.Editor = own
		}
		project := checkout.OuterRootOf(path)
		folders[i] = settings.Folder{Path: path, Project: project, Loaded: settings.Load(path, overrides)}
		if w.config.earlier {
			folders[i].History.MaxBuilds *= gateReach
		}
	}
	if w.Tracker.SetFolders(folders) {
		clear(w.explored)
	}
	w.folders = folders
}

// PluginPage looks for pytest-html-reporter's page of a report now.
// It is written last, so it may have come since the load.
func PluginPage(report *snapshot.Report) string {
	if !report.Can.HasPage {
		return ""
	}
	return find.Candidate{Path: report.Path, Unasked: report.Unasked}.HTML()
}
