package reportcore

import (
	"context"
	"slices"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/identify"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/snapshot"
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
	ctx        context.Context
	version    sourceVersion
	active     []*tracked      // in order of discovery
	holding    map[string]bool // the folders that were held when it began
	shownRoots []snapshot.Root
	problems   []string
	missing    bool
	passed     []discover.Passed
	caches     []string // pytest's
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

// snapshot identifies every report's tests. Those in waiting get no history.
func (l *load) snapshot(waiting map[*tracked]*history.History) *snapshot.Snapshot {
	s := &snapshot.Snapshot{
		Folders: l.folders, Roots: l.shownRoots, Selected: l.selected, Sources: l.sources.Frozen(),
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
