package reportcore

import (
	"context"
	"maps"
	"slices"
	"sync"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/collate"
	"pytest-report-lsp/reportcore/snapshot/reruns"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/parallel"
)

// sourceLifetime is how many loads one cache of source files serves. A new one
// leaves behind the files that no result needs any more.
const sourceLifetime = 200

// load is the state of one pass from the disk to a snapshot.
type load struct {
	*Workspace
	ctx      context.Context
	before   []*project // of the load before
	byFolder map[string]*project
}

// Load reads what has changed. When history is slow to read, early, if not
// nil, first gets the results without it. The only error is the context's.
func (w *Workspace) Load(ctx context.Context, early func(*snapshot.Snapshot)) (*snapshot.Snapshot, error) {
	if w.loads == 0 {
		go store.Sweep(w.stateFolder)
	}
	w.ReadSettings()
	w.ReadLogs()
	l := w.begin(ctx)
	if w.loads == 1 || w.ExpectsRun {
		// The walk may outlast this load, and serve the reading beside it.
		for _, p := range w.projects {
			p.ListAhead(context.WithoutCancel(ctx))
		}
	}
	w.ExpectsRun = false
	return l.finish(l.find(), early)
}

// Reload is a Load that looks for no reports. It is for news of the code, of the store or of a growing log.
func (w *Workspace) Reload(ctx context.Context) (*snapshot.Snapshot, error) {
	if _, ended := w.ReadLogs(); ended || w.projects == nil {
		return w.Load(ctx, nil)
	}
	found := w.found
	found.Paused = map[string]bool{}
	for _, folder := range w.folders {
		found.Paused[folder.Path] = true
	}
	return w.begin(ctx).finish(found, nil)
}

// begin brings the source files up to date, and gives each folder its project.
func (w *Workspace) begin(ctx context.Context) *load {
	if w.loads%sourceLifetime == 0 {
		w.sources, w.sourceFolders = source.NewCache(), map[string]bool{}
	}
	w.loads++
	version := intake.SourceVersion{Cache: w.sources, Generation: w.sources.Revalidate()}
	if projects := settings.Projects(w.folders); version != w.version || !slices.Equal(w.finder.Projects, projects) {
		w.version, w.finder = version, lang.NewFinder(w.sources.Get, projects...)
	}
	l := &load{Workspace: w, ctx: ctx, before: w.projects, byFolder: map[string]*project{}}
	w.Save()
	w.projects = nil
	for i := range w.folders {
		l.projectOf(w.folders[i])
		if w.config.Unkept {
			w.folders[i].History.Enabled = w.config.earlier && len(w.folders[i].Builds) > 0
		}
	}
	return l
}

// find reads the reports that have changed and, meanwhile, the store of each project that is new.
func (l *load) find() (found track.Found) {
	storesRead := make(chan struct{})
	parallel.Both(func() {
		found = l.Tracker.Find(l.ctx, func(folder settings.Folder) track.Project {
			p := l.projectOf(folder)
			return track.Project{Root: p.Root, HadReport: func(name string) bool {
				<-storesRead
				p.History.Sync(p.batch.Window)
				return len(p.History.Records(name)) > 0
			}}
		})
	}, func() {
		defer close(storesRead)
		for _, p := range l.projects {
			if p.History.Revision == 0 {
				p.History.Sync(p.batch.Window)
			}
		}
	})
	return found
}

// finish is the one way from files to a snapshot: a workspace's, a baseline's or an explored root's.
func (l *load) finish(found track.Found, early func(*snapshot.Snapshot)) (*snapshot.Snapshot, error) {
	l.found = found
	l.fillBatches()
	for _, p := range l.projects {
		p.Import(l.ctx, p.batch, func() {
			if early != nil && !l.Answered {
				partial := l.snapshot()
				partial.Partial, partial.ReadingCode = true, false
				early(partial)
			}
		})
	}
	if l.ctx.Err() != nil {
		return nil, l.ctx.Err()
	}
	if !l.Tracker.Following {
		l.CodeMayHaveChanged(nil)
	}
	for _, p := range l.projects {
		// A follower reads the code beside its loads, unless that is all but done. No diagnostic waits for a walk.
		if (p.AwaitsCode() || p.Code.Due) && (!l.Tracker.Following || p.Code.Listing.IsDone()) {
			p.CodeReading(l.reportFiles())(l.ctx)()
		}
	}
	if !l.Tracker.Following {
		l.Save() // A command's history is written while its output is made.
	}
	return l.snapshot(), l.ctx.Err()
}

// fillBatches gives each file that was found to its project.
func (l *load) fillBatches() {
	index := func(base string) []string { return l.Tracker.Sources.Lookup(l.ctx, l.config.Folders, base) }
	searched := &locate.Project{Folders: l.config.Folders, Index: index}
	if l.root != nil {
		searched.Folders = append(slices.Clip(searched.Folders), l.root.Path)
	}
	newRun := sync.OnceFunc(l.Tracker.Sources.Age) // Many new reports share one listing of the sources.
	for _, p := range l.projects {
		p.batch.Sources = resolve.Sources{Root: p.Root, Project: searched, Finder: l.finder}
		p.batch.Version, p.batch.NewRun = l.version, newRun
		p.batch.Paused, p.batch.AwaitsReports = l.found.Paused, l.Answered
	}
	for _, report := range l.found.Reports {
		p := l.projectOf(report.Folder)
		if p.batch.Reports = append(p.batch.Reports, report); report.File != nil && report.File.Run.ID != "" {
			p.Ran.LookBeside(report.Path)
		}
	}
	for _, builds := range l.found.Builds {
		batch := &l.projectOf(builds.Folder).batch
		batch.Builds = append(batch.Builds, builds)
	}
	for _, log := range l.found.Running {
		batch := &l.projectOf(log.Folder).batch
		batch.Logs = append(batch.Logs, log)
	}
	for _, folder := range l.folders {
		batch, rootdirs := &l.projectOf(folder).batch, l.found.CacheRoots[folder.Path]
		for _, path := range slices.Sorted(maps.Keys(rootdirs)) {
			if !slices.ContainsFunc(batch.Caches, func(c intake.CacheFile) bool { return c.Path == path }) {
				batch.Caches = append(batch.Caches, intake.CacheFile{Path: path, Rootdir: rootdirs[path], Folder: folder})
			}
		}
	}
}

func (l *load) snapshot() *snapshot.Snapshot {
	s := &snapshot.Snapshot{
		Folders: l.folders, Roots: l.roots(), Selected: l.Tracker.Selected, Sources: l.sources.Frozen(),
		Problems: slices.Clone(l.found.Problems), Missing: l.found.Missing,
	}
	s.Text, s.Reruns = s.Sources.Get, reruns.Of(s)
	for _, file := range l.found.Passed {
		s.Passed = append(s.Passed, snapshot.OtherFile(file))
	}
	labels := l.labels()
	var tests []*snapshot.Test
	var caches []*snapshot.Report
	for _, p := range l.projects {
		l.collate(p, labels)
		if tests == nil {
			tests = slices.Clip(p.shown.Tests)
		} else {
			tests = append(tests, p.shown.Tests...)
		}
		s.FailedRuns = append(s.FailedRuns, p.shown.FailedRuns...)
		for _, report := range p.shown.Reports {
			if !report.Fallback() {
				s.Reports = append(s.Reports, report)
			} else if len(report.Tests) > 0 {
				caches = append(caches, report)
			}
		}
		s.Summary.Stale, s.Summary.Subset = s.Summary.Stale || p.shown.Stale, s.Summary.Subset || p.shown.Subset
		s.Summary.Interrupted = s.Summary.Interrupted || p.shown.Interrupted
		if p.shown.Running && len(p.Logs) == 0 {
			s.Summary.Running.Add(snapshot.Progress{Runs: 1})
		}
		s.ReadingCode = s.ReadingCode || l.Tracker.Following && (p.AwaitsCode() || p.breakage.IsPending())
		if s.Problems = append(s.Problems, p.Problems...); p.Store != nil {
			s.Problems = append(s.Problems, p.Store.Problems()...)
		}
	}
	s.Reports = append(s.Reports, caches...)
	s.SetTests(tests)
	s.Decide()
	return s
}

// collate works out a project's tests, with what broke them. A follower does the slow part of that beside its loads.
func (l *load) collate(p *project, labels map[string]string) {
	p.breakage.UseText(p.Code.KeepText)
	updated := p.shown.Update(p.Project, collate.Options{
		Labels: labels, Selects: l.Tracker.Selects, Caches: p.batch.Caches, Sources: l.version, Revision: p.breakage.Revision,
		Alone: l.Tracker.Selected != "" || l.config.OnlyReports, OnlyReports: l.config.OnlyReports,
	})
	if !updated {
		return
	}
	p.attachFindings()
	if p.breakage.Attach(p.Project, p.shown.Tests); p.breakage.IsPending() && !l.Tracker.Following {
		p.breakage.Work(p.Project)(l.ctx)()
		p.breakage.Attach(p.Project, p.shown.Tests)
	}
}

// labels names the reports, the logs that are being written and the caches, by their paths.
func (l *load) labels() map[string]string {
	var paths, names []string
	add := func(path, lastingName string) {
		paths, names = append(paths, path), append(names, find.LabelledAs(path, lastingName))
	}
	for _, p := range l.projects {
		for _, report := range p.Reports {
			add(report.Path, report.LastingName)
		}
		for _, log := range p.Logs {
			add(log.Path, log.LastingName)
		}
		for _, cache := range p.batch.Caches {
			add(cache.Path, cache.Path)
		}
	}
	labels := make(map[string]string, len(paths))
	for i, label := range find.Labels(names) {
		labels[paths[i]] = label
	}
	return labels
}
