package reportcore

import (
	"context"
	"maps"
	"slices"

	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/parallel"
)

// sourceLifetime is how many loads one cache of source files serves. A new one
// leaves behind the files that no result needs any more.
const sourceLifetime = 200

// sourceVersion stays the same for as long as no source file changes.
type sourceVersion struct {
	cache      *source.Cache
	generation int
}

// load is the state of one call of Load.
type load struct {
	*Workspace
	ctx     context.Context
	version sourceVersion
	active  []*tracked // in order of discovery

	shownProjects []*project
	byFolder      map[string]*project
	labels        map[string]string // by path
	searched      *locate.Project
	finder        *lang.Finder
}

// Load reads what has changed. When history is slow to read, early, if not
// nil, first gets the results without it. The only error is the context's.
func (w *Workspace) Load(ctx context.Context, early func(*snapshot.Snapshot)) (*snapshot.Snapshot, error) {
	if w.loads == 0 {
		go store.Sweep(w.stateFolder)
	}
	if w.loads%sourceLifetime == 0 {
		w.sources, w.sourceFolders = source.NewCache(), map[string]bool{}
	}
	w.loads++
	last := w.last
	w.last = nil
	w.readSettings()
	l := &load{Workspace: w, ctx: ctx, version: sourceVersion{w.sources, w.sources.Revalidate()}, byFolder: map[string]*project{}}
	l.searched = w.search(ctx)
	l.finder = lang.NewFinder(w.sources.Get, snapshot.Projects(w.folders)...)
	// What was worked out from the sources holds for as long as they do.
	if last != nil && last.version == l.version && slices.Equal(last.finder.Projects, l.finder.Projects) {
		l.finder = last.finder
	}
	if w.config.Unkept {
		l.keepNothing()
	}
	w.advance()
	l.findReportsAndHistory()
	maps.DeleteFunc(w.projects, func(_ projectKey, p *project) bool {
		p.history.Save()
		return !slices.Contains(l.shownProjects, p)
	})
	l.listCode()
	if w.importing != nil {
		w.importing()
	}
	err := l.importRuns(func() {
		if early != nil && !w.answered {
			partial := l.snapshot()
			partial.Partial, partial.ReadingCode = true, false
			early(partial)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, p := range l.shownProjects {
		// A Follower reads the code beside its loads, so that no diagnostic waits long for it.
		if !w.tracker.Following && p.store != nil && len(p.history.Versions()) > 0 {
			_, apply := w.codeReading(p)(ctx)
			apply()
		}
		// A command's history is written while its output is made.
		if !w.tracker.Following {
			p.history.Save()
		}
	}
	if w.imported != nil {
		w.imported()
	}
	return l.finish()
}

// judgeAgain is a load after which only more is known of the code. It looks for no reports, and at no source.
func (w *Workspace) judgeAgain(ctx context.Context) (*snapshot.Snapshot, error) {
	l := w.last
	w.last, l.ctx, l.searched = nil, ctx, w.search(ctx)
	for _, t := range l.active {
		t.files = nil
	}
	return l.finish()
}

func (l *load) finish() (*snapshot.Snapshot, error) {
	w, loaded := l.Workspace, l.snapshot()
	w.overlays = nil
	for _, p := range l.shownProjects {
		l.overlay(p)
		if p.running != nil {
			w.overlays = append(w.overlays, p.running)
		}
	}
	if l.ctx.Err() == nil {
		w.last = l
	}
	return w.withRunning(loaded), l.ctx.Err()
}

func (w *Workspace) search(ctx context.Context) *locate.Project {
	return &locate.Project{Folders: w.config.Folders, Index: func(base string) []string { return w.tracker.Sources.Lookup(ctx, w.config.Folders, base) }}
}

// findReportsAndHistory reads the store of each project that is new while its reports are read.
func (l *load) findReportsAndHistory() {
	for _, folder := range l.folders {
		l.projectOf(folder)
	}
	unread := slices.DeleteFunc(slices.Clone(l.shownProjects), func(p *project) bool { return p.history.Revision > 0 })
	read := make(chan struct{})
	parallel.Both(func() { l.findReports(func() { <-read }) }, func() {
		defer close(read)
		for _, p := range unread {
			p.history.Sync(p.window)
		}
	})
}

// findReports gives each report and cache to its project, and each root that is not on show its last exploration.
func (l *load) findReports(awaitHistory func()) {
	selected, before := l.tracker.Selected, l.tracked
	l.found = l.tracker.Find(l.ctx, func(folder snapshot.Folder) track.Project {
		p := l.projectOf(folder)
		return track.Project{Root: p.root, HadReport: func(name string) bool {
			awaitHistory()
			return p.hadReport(name)
		}}
	})
	for _, folder := range l.folders {
		l.noteCaches(folder, l.found.CacheRoots[folder.Path])
	}
	for i := range l.found.Roots {
		root := &l.found.Roots[i]
		root.Scanning = root.Path == l.scanning
		if !root.Live && root.Path != selected {
			root.Exploration = l.exploration(root.Root)
		}
	}
	l.tracked = map[*track.Report]*tracked{}
	for _, report := range l.found.Reports {
		t := before[report]
		if p := l.projectOf(report.Folder); t == nil || t.project != p {
			t = &tracked{Report: report, project: p}
			report.ResetArchive()
		}
		t.files, l.tracked[report], l.active = nil, t, append(l.active, t)
	}
}

func (l *load) snapshot() *snapshot.Snapshot {
	s := &snapshot.Snapshot{
		Folders: l.folders, Roots: l.found.Roots, Selected: l.tracker.Selected, Sources: l.sources.Frozen(),
		Problems: slices.Clone(l.found.Problems), Missing: l.found.Missing, Passed: l.found.Passed,
	}
	var paths []string
	for _, report := range l.active {
		paths = append(paths, report.Path)
	}
	for _, p := range l.shownProjects {
		for _, cache := range p.caches {
			paths = append(paths, cache.Path)
		}
	}
	l.labels = l.labelReports()
	var tests []*snapshot.Test
	reports := map[string]*snapshot.Report{}
	for _, p := range l.shownProjects {
		l.collate(p)
		if tests == nil {
			tests = slices.Clip(p.shown.tests)
		} else {
			tests = append(tests, p.shown.tests...)
		}
		s.Summary.Stale = s.Summary.Stale || p.isStale()
		s.ReadingCode = s.ReadingCode || l.tracker.Following && (p.awaitsCode() || len(p.blames.pending) > 0)
		s.Pasts = append(s.Pasts, p.shown.collation)
		maps.Copy(reports, p.shown.reports)
		if p.store != nil {
			s.Problems = append(s.Problems, p.store.Problems()...)
		}
	}
	for _, path := range paths {
		if report := reports[path]; !report.Fallback() || len(report.Tests) > 0 {
			s.Reports = append(s.Reports, report)
		}
	}
	s.SetTests(tests)
	return s
}
