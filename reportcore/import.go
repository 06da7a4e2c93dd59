package reportcore

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
)

// slowImport is the cost of archives that take so long to read that the results are shown without them first.
const slowImport = 128 << 20

// fewReports keep their plans for the next run. Those of more would hold much memory, and each saves little.
const fewReports = 16

// tracked is a report with what it has given its project's history.
type tracked struct {
	*track.Report
	project  *project
	fresh    bool            // history has gained a run of it in this load
	record   *history.Record // nil while the file holds no tests
	upgraded bool
	imported *history.File // the last that was given to history
	plans    resolve.Plans
	planned  sourceVersion
	files    *locate.Resolver // for one load
	inferred inference
}

// inference is a rootdir that is beyond doubt for one list of tests and one state of the sources.
type inference struct {
	names   uint64
	sources sourceVersion
	rootdir string
}

// resolverOf finds the files that a report names. run stands in for one with no tests.
func (l *load) resolverOf(t *tracked, run *result.Run) *locate.Resolver {
	if t.files == nil {
		if len(t.File.Run.Cases) > 0 {
			run = t.File.Run
		}
		folder := filepath.Dir(t.Path)
		if t.Build != nil && !t.UnderRoot && !disk.Within(t.project.root, folder) {
			folder = t.Folder.Path // Builds are about the workspace, wherever they were downloaded to.
		}
		sources := l.sourcesOf(t.project)
		if run == t.File.Run && t.inferred.names == t.File.Names() && t.inferred.sources == l.version {
			t.files = sources.Finder.Resolver(sources.Project, folder, t.inferred.rootdir, run)
			return t.files
		}
		t.files = filesOf(sources, folder, run)
		if t.files.Sure() && run == t.File.Run && run.Naming != result.Foreign {
			t.inferred = inference{t.File.Names(), l.version, t.files.Rootdir()}
		}
	}
	return t.files
}

// filesOf takes a report's word for its rootdir only where that is a folder of this project.
func filesOf(sources resolve.Sources, folder string, run *result.Run) *locate.Resolver {
	if filepath.IsAbs(run.Rootdir) {
		if rootdir := disk.Real(run.Rootdir); disk.Within(sources.Root, rootdir) && disk.IsFolder(rootdir) {
			return sources.Finder.Resolver(sources.Project, folder, rootdir, run)
		}
	}
	return sources.Files(folder, run)
}

func (l *load) resolver(t *tracked, run *result.Run) *resolve.Resolver {
	files := l.resolverOf(t, run)
	if t.planned != l.version || !plansLast(files, run) {
		t.plans, t.planned = resolve.Plans{}, l.version
	}
	return resolve.New(l.sourcesOf(t.project), files, history.SeriesName(t.project.root, t.LastingName), t.plans)
}

// importRuns brings each project's history up to date with the disk. The only error is the context's.
func (l *load) importRuns(early func()) error {
	readable := slices.DeleteFunc(slices.Clone(l.active), func(t *tracked) bool { return t.File == nil || t.Build != nil })
	for _, p := range l.shownProjects {
		p.history.Sync(p.window)
		for _, c := range p.caches {
			c.prepare(l, p)
		}
	}
	for _, builds := range l.found.Builds {
		l.importBuilds(builds)
	}
	// Files that came together are taken in the order of their own clocks.
	slices.SortStableFunc(readable, func(a, b *tracked) int { return a.Began().Compare(b.Began()) })
	withArchives := slices.DeleteFunc(slices.Clone(readable), func(t *tracked) bool {
		return t.project.store == nil || t.IsPacked() || l.found.IsPaused(t.Report)
	})
	scanned := make([]*track.Report, len(withArchives))
	for i, t := range withArchives {
		scanned[i] = t.Report
	}
	ageIndex := sync.OnceFunc(l.tracker.Sources.Age) // Many new reports share one listing of the sources.
	l.planNewRuns(readable, ageIndex)
	parallel.Both(func() {
		for _, t := range readable {
			l.importCurrent(t, ageIndex)
		}
	}, func() { track.ScanArchives(scanned) })
	var earlier []track.Earlier
	// Once the report has been replaced, its archive can hold later runs. They wait for the next load.
	withArchives = slices.DeleteFunc(withArchives, func(t *tracked) bool { return !isOnDisk(t.File) })
	for _, t := range withArchives {
		earlier = append(earlier, t.Unread(t.project.history)...)
	}
	var size int64
	for _, file := range earlier {
		size += file.Cost()
	}
	if size > slowImport {
		early()
	}
	// A damaged file leaves room in the window for an older one.
	for len(earlier) > 0 && l.ctx.Err() == nil {
		track.Skim(l.ctx, earlier, l.importEarlier)
		earlier = nil
		for _, t := range withArchives {
			earlier = append(earlier, t.Unread(t.project.history)...)
		}
	}
	for _, t := range readable {
		if t.fresh {
			t.project.history.Settle(t.LastingName)
		}
		t.fresh = false
		if len(readable) > fewReports {
			t.plans, t.planned = nil, sourceVersion{}
		}
	}
	if l.ctx.Err() == nil {
		l.importCaches()
	}
	return l.ctx.Err()
}

func isOnDisk(file *history.File) bool {
	now, err := disk.Stat(file.Path)
	return err == nil && now.Size == file.Stamp.Size && now.Modified.Equal(file.Stamp.Modified)
}

func (l *load) importCurrent(t *tracked, ageIndex func()) {
	h := t.project.history
	t.imported = t.File
	if !t.upgraded {
		t.upgraded = true
		h.Upgrade(cmp.Or(t.OldName, t.LastingName), t.File, func(run *result.Run) *resolve.Resolver { return l.resolver(t, run) }, t.project.cacheStates())
	}
	t.File.Elsewhere = t.IsPacked() || t.UnderRoot && !disk.Within(t.project.root, t.Path)
	t.record = h.Find(t.File)
	if t.record == nil && len(t.File.Run.Cases) > 0 {
		ageIndex()
		t.record, t.fresh = h.Import(t.File, l.resolver(t, t.File.Run), t.project.cacheStates()), true
	}
}

func (l *load) importEarlier(report *track.Report, file *history.File) {
	t := l.tracked[report]
	t.fresh = true
	t.project.history.ImportEarlier(file, l.resolver(t, file.Run), t.project.cacheStates(), t.record)
}
