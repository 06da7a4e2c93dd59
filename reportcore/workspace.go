// Package reportcore is the one door to test results, for the server and the
// command line. A Workspace loads Snapshots; a Follower does so on every change.
package reportcore

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/adrg/xdg"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/fault"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/history/store"
	"pytest-report-lsp/reportcore/identify"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/roots"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
)

// Name is the product's, and that of its folders.
const Name = "pytest-report-lsp"

// flushPatience bounds the wait for the store at exit.
const flushPatience = 5 * time.Second

// sourceLifetime is how many loads one cache of source files serves. A new one
// leaves behind the files that no result needs any more.
const sourceLifetime = 200

// Config says what a Workspace shows.
type Config struct {
	Folders   []string // absolute
	Overrides settings.Overrides
	// Editor replaces Overrides.Editor for single folders, by their real path.
	Editor map[string][]byte
}

// Workspace is what is remembered from one load to the next, so that only what
// changed is read again. It is not safe for concurrent use.
type Workspace struct {
	config  Config
	store   *store.Store
	sources *source.Cache
	// patient is set when loads follow each other, so that a file which is
	// being rewritten is given time before it counts as broken or gone.
	patient bool
	opened  time.Time

	folders  []snapshot.Folder
	surveys  map[string]discover.Survey
	reports  map[string]*tracked // by series
	selected string
	index    fileIndex
	roots    rootSet
	watched  []string // folders in which a report or its settings could change
	loads    int
	// sourceFolders have had a file with results. One that goes may come back, with its branch.
	sourceFolders map[string]bool
	lastSave      time.Time
}

// Open returns a Workspace that has read nothing yet.
func Open(config Config) *Workspace {
	xdg.Reload()
	w := &Workspace{
		store: store.Open(filepath.Join(xdg.StateHome, Name)), sources: source.NewCache(), opened: time.Now(),
		surveys: map[string]discover.Survey{}, reports: map[string]*tracked{},
		roots: rootSet{files: map[string][]roots.File{}, explorations: map[string]*roots.Exploration{}},
	}
	w.Configure(config)
	return w
}

// Close saves history. An error means that some was not saved.
func (w *Workspace) Close() error {
	w.save()
	return w.store.Flush(flushPatience)
}

// Configure takes effect at the next load.
func (w *Workspace) Configure(config Config) {
	folders := make([]string, 0, len(config.Folders))
	for _, folder := range config.Folders {
		if folder = disk.Real(folder); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	config.Folders = folders
	w.config = config
}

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

// Load reads what has changed. When history is slow to read, early, if not
// nil, first gets the results without it. The only error is the context's.
func (w *Workspace) Load(ctx context.Context, early func(*snapshot.Snapshot)) (*snapshot.Snapshot, error) {
	if w.loads == 0 {
		w.store.Sweep()
	}
	if w.loads%sourceLifetime == 0 {
		w.sources, w.sourceFolders = source.NewCache(), map[string]bool{}
	}
	w.loads++
	w.readSettings()
	load := &load{Workspace: w, ctx: ctx, version: sourceVersion{w.sources, w.sources.Revalidate()}}
	load.findReports()
	if err := load.readHistories(early); err != nil {
		return nil, err
	}
	return load.snapshot(nil), ctx.Err()
}

// save starts to write what history has gained.
func (w *Workspace) save() {
	for _, report := range w.reports {
		report.save()
	}
}

func (w *Workspace) readSettings() {
	folders := make([]snapshot.Folder, len(w.config.Folders))
	for i, path := range w.config.Folders {
		overrides := w.config.Overrides
		if own, found := w.config.Editor[path]; found {
			overrides.Editor = own
		}
		folders[i] = snapshot.Folder{Path: path, Loaded: settings.Load(path, overrides)}
	}
	for _, before := range w.folders {
		var now snapshot.Folder
		if i := slices.Index(w.config.Folders, before.Path); i >= 0 {
			now = folders[i]
		}
		remapped := !reflect.DeepEqual([]any{before.TestRoots, before.PrePaths, before.TestSuites}, []any{now.TestRoots, now.PrePaths, now.TestSuites})
		if remapped || now.Path == "" || !slices.Equal(before.Reports, now.Reports) {
			w.disown(before.Path, remapped)
		}
	}
	if !slices.EqualFunc(w.folders, folders, func(a, b snapshot.Folder) bool { return a.Path == b.Path }) {
		w.lookAgain()
	}
	w.folders = folders
}

// disown has a folder's reports go at once if they are no longer found, unlike one that is being rewritten.
func (w *Workspace) disown(folder string, remapped bool) {
	for series, report := range w.reports {
		if report.folder.Path != folder {
			continue
		}
		if report.disowned = true; remapped {
			delete(w.reports, series)
		}
	}
	if remapped {
		clear(w.roots.explorations)
		w.lookAgain()
	}
}

// lookAgain drops what was learnt by walking folders.
func (w *Workspace) lookAgain() {
	w.index.stale = true
	clear(w.roots.files)
}

// noteSave records that a source file was saved, so that a test which flips
// across the edit is not taken for flaky.
func (w *Workspace) noteSave(path string, at time.Time) {
	for _, folder := range w.folders {
		if disk.Within(folder.Path, path) && folder.History.Enabled {
			w.store.NoteSave(folder.Path, at)
			if at.After(w.lastSave) {
				w.lastSave = at
			}
		}
	}
}

// Forgetting says what Forget clears: a Test's carried failure, its whole
// History, or with no Test, the past of a Report, or of every one.
type Forgetting struct {
	Test    *snapshot.Test
	History bool
	Report  string
}

// Forget clears history, as the next load shows. The current runs stay.
func (w *Workspace) Forget(what Forgetting) {
	for _, report := range w.reports {
		if report.history == nil || report.history.Current() == nil {
			continue
		}
		before := report.history.Current().Start
		if what.Test == nil && (what.Report == "" || disk.Within(what.Report, report.Path)) {
			report.history.ForgetBefore(before)
		}
		if what.Test == nil {
			continue
		}
		for _, sighting := range what.Test.Sightings() {
			if sighting.Report.Path == report.Path {
				mark := history.Mark{Failure: max(before, history.At(sighting.When())+1)}
				if sighting.Presence == snapshot.InRun {
					mark.Failure = before
				}
				if what.History {
					mark.History = mark.Failure
				}
				report.history.Forget(sighting.Key(), mark)
			}
		}
	}
}

// sourceVersion stays the same for as long as no source file changes.
type sourceVersion struct {
	cache      *source.Cache
	generation int
}

// load is the state of one call of Load.
type load struct {
	*Workspace
	ctx        context.Context
	version    sourceVersion
	active     []*tracked // in order of discovery
	shownRoots []snapshot.Root
	problems   []string
	missing    bool
	passed     []discover.Passed
	caches     []string // pytest's
}

// snapshot identifies every report's tests. Those in waiting get no history.
func (l *load) snapshot(waiting map[*tracked]*history.History) *snapshot.Snapshot {
	s := &snapshot.Snapshot{
		Folders: l.folders, Roots: l.shownRoots, Selected: l.selected, Sources: l.sources,
		Problems: slices.Clone(l.problems), Missing: l.missing, Passed: l.passed, Partial: waiting != nil,
	}
	paths := make([]string, len(l.active))
	for i, report := range l.active {
		paths[i] = report.Path
	}
	project := &locate.Project{Folders: l.config.Folders, Index: func(base string) []string { return l.index.lookup(l.ctx, l.config.Folders, base) }}
	finder := locate.NewFinder(l.sources.Get)
	for i, label := range discover.Labels(paths) {
		report := l.active[i].identified(l, label, identify.Input{Project: project, Finder: finder, Caches: l.caches, History: waiting[l.active[i]]})
		if !report.Fallback() || len(report.Tests) > 0 {
			s.Reports = append(s.Reports, report)
		}
	}
	s.SetTests(identify.Merge(s.Shown(), finder))
	return s
}
