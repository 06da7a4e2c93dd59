// Package intake brings a project's history up to date with what is on disk: its reports, their archives, builds,
// growing logs, pytest's cache and the code. Every result comes in this way, whatever its file.
package intake

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/pytestcache"
	"pytest-report-lsp/reportcore/past/ran"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
)

// Project is one history, and what is remembered of the files that it came from.
type Project struct {
	Root    string
	Store   *store.Store // nil when nothing is kept
	Ran     *ran.Records // nil too
	History *history.History
	Code    Code

	// These are of the last Import.
	Reports []*Report // in order of discovery, and then those that a build lacks
	Logs    []*Log
	Caches  []*pytestcache.Cache
	// CacheDue is when a cache that is waiting for its run's report stops waiting, or zero.
	CacheDue time.Time
	Problems []string

	Sources   resolve.Sources
	version   SourceVersion
	emptyRuns map[string]*history.Record // by report: its last pytest run that ended no test
}

// New returns a project that has read nothing yet. kept may be nil.
func New(root string, kept *store.Store) *Project {
	p := &Project{Root: root, Store: kept, History: history.New(kept), emptyRuns: map[string]*history.Record{}}
	p.Code.Reader = code.NewReader(root, nil)
	if kept != nil {
		p.Code.Reader = code.NewReader(root, kept)
		p.Ran = ran.Open(root, kept)
	}
	return p
}

// SourceVersion stays the same for as long as no source file changes.
type SourceVersion struct {
	Cache      *source.Cache
	Generation int
}

// Batch is what one search found of a project.
type Batch struct {
	Reports []*track.Report
	Builds  []*track.Builds
	Logs    []*track.Log
	Caches  []CacheFile
	Window  int

	Sources resolve.Sources
	Version SourceVersion
	// Paused are the workspace folders that the search left as they were.
	Paused map[string]bool
	// AwaitsReports has a cache that was just written wait for its run's report.
	AwaitsReports bool
	// NewRun is called before a run is resolved, as that may name new source files.
	NewRun func()
}

// CacheFile is one of pytest's caches, and the workspace folder that it was found in.
type CacheFile struct {
	Path, Rootdir string
	Folder        settings.Folder
}

// slowImport is the cost of archives that take so long to read that the results are shown without them first.
const slowImport = 128 << 20

// Import takes in what is new. If that will take long, it calls early once the current runs are in.
func (p *Project) Import(ctx context.Context, batch Batch, early func()) {
	p.History.Sync(batch.Window)
	p.begin(batch)
	for _, builds := range batch.Builds {
		p.importBuilds(ctx, builds)
	}
	var current, withArchives []*Report
	var scanned []*track.Report
	for _, r := range p.Reports {
		if r.File == nil || r.inBuilds {
			continue
		}
		current = append(current, r)
		if p.Store != nil && !r.IsPacked() && !batch.Paused[r.Folder.Path] {
			withArchives, scanned = append(withArchives, r), append(scanned, r.Report)
		}
	}
	// Files that came together are taken in the order of their own clocks.
	slices.SortStableFunc(current, func(a, b *Report) int { return a.File.Began().Compare(b.File.Began()) })
	parallel.Both(func() {
		for _, r := range current {
			p.importCurrent(r, batch.NewRun)
		}
	}, func() { track.ScanArchives(scanned) })
	p.importArchives(ctx, withArchives, early)
	for _, r := range current {
		p.settle(r)
		// Plans serve a report's next run. Those of many reports would hold much memory, and each saves little.
		const fewReports = 16
		if len(current) > fewReports {
			r.plans = nil
		}
	}
	if ctx.Err() == nil {
		p.importCaches(batch)
	}
	p.History.Fit()
}

// begin lists the batch's files, with what is remembered of each.
func (p *Project) begin(batch Batch) {
	p.Sources, p.version, p.Problems = batch.Sources, batch.Version, nil
	known := make(map[*track.Report]*Report, len(p.Reports))
	for _, r := range p.Reports {
		known[r.Report] = r
	}
	p.Reports, p.Caches = nil, nil
	for _, report := range batch.Reports {
		r := known[report]
		if r == nil {
			r = &Report{Report: report, project: p}
			report.ResetArchive()
		}
		r.files, p.Reports = nil, append(p.Reports, r)
	}
	for _, file := range batch.Caches {
		if cache := pytestcache.Read(file.Path, file.Rootdir, p.History, p.Sources); cache != nil {
			p.Caches = append(p.Caches, cache)
		}
	}
	p.Logs = nil
	for _, log := range batch.Logs {
		p.Logs = append(p.Logs, p.newLog(log))
	}
}

func (p *Project) importCurrent(r *Report, newRun func()) {
	h, file := p.History, r.File
	if !r.upgraded {
		r.upgraded = true
		p.upgrade(r)
	}
	file.Elsewhere = r.IsPacked() || r.UnderRoot && (p.Code.Unknown || !disk.Within(p.Root, r.Path))
	if r.Current = h.Record(r.Record); r.Current == nil {
		r.Current = h.Find(file)
	}
	switch {
	case r.Current != nil:
	case len(file.Run.Cases) > 0:
		newRun()
		r.Current = p.add(r, h.DraftCurrent(file), file, true)
		if r.Before != nil {
			p.importEarlier(r, r.Before)
		}
	case file.Run.Naming != result.Foreign && !file.Elsewhere:
		p.emptyRuns[file.Report] = h.Describe(file)
	}
	h.Hold(file.Report, r.Current)
}

// add is where a file's results become a run in the history. Only for the latest can pytest's cache add to them.
func (p *Project) add(r *Report, draft *history.Record, file *track.File, latest bool) *history.Record {
	resolver, run := r.resolver(file.Run), file.Run
	if file.IsSkimmed() && resolver.NeedsMessages(run, file.Names) {
		run = cmp.Or(file.Rereader()(), run)
	}
	draft.Rootdir, r.fresh = resolver.Rootdir(), true
	var listed *resolve.Cache
	if cache := pytestcache.WrittenBy(draft, run, p.Caches); cache != nil && draft.Build == "" {
		if draft.Cache = cache.Path; latest {
			listed = cache.Listed(draft)
		}
	}
	return p.History.AddRun(draft, run, resolver.Run(run, file.Names, listed).WithClasses(run, r.oldClasses))
}

func (p *Project) importArchives(ctx context.Context, reports []*Report, early func()) {
	byReport := map[*track.Report]*Report{}
	// Once a report has been replaced, its archive can hold later runs. They wait for the next load.
	reports = slices.DeleteFunc(reports, func(r *Report) bool { return !r.HasArchive() || !r.File.IsOnDisk() })
	unread := func() (files []track.Earlier) {
		for _, r := range reports {
			byReport[r.Report], files = r, append(files, r.Unread(p.History.Earlier(r.LastingName))...)
		}
		return files
	}
	files := unread()
	var cost int64
	for _, file := range files {
		cost += file.Cost()
	}
	if cost > slowImport {
		early()
	}
	// A damaged file leaves room in the window for an older one.
	for ; len(files) > 0 && ctx.Err() == nil; files = unread() {
		track.Skim(ctx, files, func(report *track.Report, file *track.File) { p.importEarlier(byReport[report], file) })
	}
}

func (p *Project) importEarlier(r *Report, file *track.File) {
	draft := p.History.DraftEarlier(file, r.Current)
	if draft == nil {
		return
	}
	if record := p.add(r, draft, file, false); file.IsSkimmed() {
		r.skimmed = append(r.skimmed, skimmed{record, file.Rereader()})
	}
}

// settle ends the imports of a report. It reads in full the few skimmed archives whose messages count.
func (p *Project) settle(r *Report) {
	if !r.fresh {
		return
	}
	p.History.Settle(r.LastingName)
	needed := p.History.NeedMessages(r.LastingName)
	for _, s := range r.skimmed {
		if slices.Contains(needed, s.record) {
			if run := s.reread(); run != nil {
				s.record.SetMessages(run)
			}
		}
	}
	r.fresh, r.skimmed = false, nil
}

// cacheDelay lets a run's report overtake pytest's cache, which can be written just before it.
const cacheDelay = 700 * time.Millisecond

// importCaches comes after the reports, as a cache counts only for what they do not explain.
func (p *Project) importCaches(batch Batch) {
	p.CacheDue = time.Time{}
	if len(p.Logs) > 0 {
		return // The run may have written the cache already, and explains it when it ends.
	}
	for _, cache := range p.Caches {
		paused := func(file CacheFile) bool { return file.Path == cache.Path && batch.Paused[file.Folder.Path] }
		if slices.ContainsFunc(batch.Caches, paused) || cache.IsKnown() {
			continue
		}
		age := clock.Since(cache.Ran.Time())
		if batch.AwaitsReports && age >= 0 && age < cacheDelay && !cache.IsExplained() {
			p.CacheDue = cache.Ran.Time().Add(cacheDelay)
		} else {
			cache.Import(slices.Collect(maps.Values(p.emptyRuns)))
		}
	}
}
