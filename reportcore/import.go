package reportcore

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/resolve"
	"pytest-report-lsp/reportcore/result"
)

// slowImport is how many bytes of archives take long enough to read that the results are shown without them first.
const slowImport = 128 << 20

// imported is what a tracked report has given its project's history.
type imported struct {
	record   *history.Record // nil while the file holds no tests
	archive  archive
	upgraded bool
	plans    resolve.Plans
	planned  sourceVersion
	files    *locate.Resolver // for one load
}

// resolverOf finds the files that a report names. run stands in for one with no tests.
func (l *load) resolverOf(t *tracked, run *result.Run) *locate.Resolver {
	if t.files == nil {
		if len(t.file.Run.Cases) > 0 {
			run = t.file.Run
		}
		t.files = l.sourcesOf(t.project).Files(filepath.Dir(t.Path), run)
	}
	return t.files
}

func (l *load) resolver(t *tracked, run *result.Run) *resolve.Resolver {
	files := l.resolverOf(t, run)
	if t.planned != l.version || !files.Sure() && run.Naming != result.Foreign {
		t.plans, t.planned = resolve.Plans{}, l.version
	}
	return resolve.New(l.sourcesOf(t.project), files, history.SeriesName(t.project.root, t.Series), t.plans)
}

// importRuns brings each project's history up to date with the disk. The only error is the context's.
func (l *load) importRuns(early func()) error {
	reports := slices.DeleteFunc(slices.Clone(l.active), func(t *tracked) bool { return t.file == nil })
	for _, p := range l.shownProjects {
		p.history.Sync(p.window)
		for _, c := range p.caches {
			c.prepare(l, p)
		}
	}
	// Files that came together are taken in the order of their own clocks.
	slices.SortStableFunc(reports, func(a, b *tracked) int { return a.began().Compare(b.began()) })
	var earlier []earlierFile
	for _, t := range reports {
		if l.importCurrent(t); t.project.store != nil && !l.holds(t) {
			t.archive.scan(t.Path, t.file.Run.Format, t.Earlier)
			earlier = append(earlier, t.unreadFiles()...)
		}
	}
	var size int64
	for _, file := range earlier {
		size += file.stamp.Size
	}
	if size > slowImport {
		early()
	}
	// A damaged file leaves room in the window for an older one.
	for len(earlier) > 0 && l.ctx.Err() == nil {
		l.importEarlier(earlier)
		earlier = nil
		for _, t := range reports {
			earlier = append(earlier, t.unreadFiles()...)
		}
	}
	for _, t := range reports {
		if t.fresh {
			t.project.history.Settle(t.Series)
		}
		t.fresh = false
	}
	if l.ctx.Err() == nil {
		l.importCaches()
	}
	return l.ctx.Err()
}

func (l *load) importCurrent(t *tracked) {
	h := t.project.history
	if !t.upgraded {
		t.upgraded = true
		h.Upgrade(cmp.Or(t.oldName, t.Series), t.file, func(run *result.Run) *resolve.Resolver { return l.resolver(t, run) })
	}
	t.file.Elsewhere = t.underRoot && !disk.Within(t.project.root, t.Path)
	if t.record = h.Find(t.file); t.record == nil && len(t.file.Run.Cases) > 0 {
		l.index.age()
		t.record, t.fresh = h.Import(t.file, l.resolver(t, t.file.Run), t.project.cacheStates()), true
	}
}

// earlierFile is an archived file that history lacks.
type earlierFile struct {
	*archived
	report *tracked
}

func (t *tracked) unreadFiles() (files []earlierFile) {
	if len(t.archive.files) == 0 {
		return nil
	}
	known := t.project.history.Earlier(t.Series)
	for _, file := range t.archive.inWindow(result.At(t.file.Run.Start), t.folder.History.MaxBuilds) {
		if !file.done && !known(file.path, file.start, file.stamp.Size) {
			files = append(files, earlierFile{file, t})
		}
	}
	return files
}

func (l *load) importEarlier(files []earlierFile) {
	var mu sync.Mutex
	inParallel(files, func(reader *archiveReader, file earlierFile) {
		if l.ctx.Err() != nil {
			return
		}
		file.done = true
		run, t := reader.skim(file.archived), file.report
		if file.empty = run != nil && len(run.Cases) == 0; run == nil || file.empty {
			return
		}
		earlier := &history.File{Report: t.Series, Path: file.path, Stamp: file.stamp, Run: run}
		if file.json {
			earlier.Path, earlier.Reread = t.Series, file.whole
		}
		earlier.Digest()
		mu.Lock()
		defer mu.Unlock()
		earlier.Elsewhere, t.fresh = t.file.Elsewhere, true
		t.project.history.ImportEarlier(earlier, l.resolver(t, run), t.project.cacheStates(), t.record)
	}, func(file earlierFile, err error) { file.fail(err) })
}
