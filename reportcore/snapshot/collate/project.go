package collate

import (
	"reflect"
	"slices"

	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/code"
)

// Project is one project's part of a snapshot. It is remembered from load to load, and made again only when needed.
type Project struct {
	Reports []*snapshot.Report
	Tests   []*snapshot.Test
	Stale   bool // the code differs from that of the last run
	Subset  bool // some tests have never run
	// These are of the commands that the run command wrapped.
	Running, Interrupted bool
	FailedRuns           []snapshot.FailedRun
	// Unplaced is set when a failure's file was not found, so that a new file could change the answer.
	Unplaced bool

	basis   basis
	origins Origins
	today   *today
}

// Options are what a collation depends on besides its project.
type Options struct {
	Labels  map[string]string // by path
	Selects func(path string) bool
	Caches  []intake.CacheFile
	// Alone leaves out the runs of other series, and OnlyReports also those that wrote no report.
	Alone, OnlyReports bool
	Sources            intake.SourceVersion
	// Revision rises when something else that the caller adds to the tests has changed.
	Revision int
}

// basis is all that a project's tests depend on.
type basis struct {
	history, notes, revision int
	settled                  bool
	code                     code.Version
	sources                  intake.SourceVersion
	alone, onlyReports       bool
	growingOn                []code.Mark
	reports                  []snapshot.Report // as they are before their tests are added
	files                    []*track.File
}

func (b basis) equal(other basis) bool {
	// Files and sources are compared by identity, as they are large and never change.
	if !slices.Equal(b.files, other.files) || b.sources != other.sources {
		return false
	}
	b.files, b.sources, other.files, other.sources = nil, intake.SourceVersion{}, nil, intake.SourceVersion{}
	return reflect.DeepEqual(b, other)
}

// Update works out the reports and tests, and reports whether it had to.
func (p *Project) Update(in *intake.Project, o Options) (updated bool) {
	now := basis{
		history: in.History.Revision, revision: o.Revision, sources: o.Sources, alone: o.Alone, onlyReports: o.OnlyReports,
	}
	today := newToday(in)
	if now.settled = today.settled; in.History.Notes != nil {
		now.notes = in.History.Notes.Revision
	}
	if in.Code.Tree != nil {
		now.code = in.Code.Tree.Version()
	}
	sources, growing := o.sourcesOf(in), in.Growing()
	for _, report := range in.Reports {
		now.files = append(now.files, report.File)
	}
	for _, run := range growing {
		now.files, now.growingOn = append(now.files, run.File), append(now.growingOn, run.Code)
	}
	for _, source := range sources {
		now.reports = append(now.reports, *source.Report)
	}
	if updated = p.Reports == nil || p.Unplaced || !p.basis.equal(now) || !p.today.holds(); updated {
		p.basis, p.today = now, today
		p.collate(in, sources, growing, o)
	}
	p.addWrapped(in, o.Alone)
	return updated
}

func (p *Project) collate(in *intake.Project, sources []*Source, growing []history.Growing, o Options) {
	scope := history.Scope{Root: in.Root, Present: map[string]bool{}, Alone: o.Alone, NoPlainRuns: o.OnlyReports}
	x := &collator{Sources: in.Sources, Origins: &p.origins, today: p.today}
	for _, source := range sources {
		if source.Shown && source.Format != "" {
			x.Reports, scope.Present[source.Name] = append(x.Reports, source), true
		}
	}
	growing = slices.DeleteFunc(growing, func(run history.Growing) bool { return !scope.Present[run.File.Report] })
	x.Timeline, p.origins.Code, p.origins.Root = in.History.Timeline(scope, growing), in.Code.Reader, in.Root
	p.Tests = x.collate()
	p.Stale = p.today.settled && len(x.Runs) > 0 && x.isStale(len(x.Runs)-1)
	p.Subset, p.Reports, p.Unplaced = x.isSubset(p.Tests), []*snapshot.Report{}, false
	for _, source := range sources {
		p.Reports, p.Unplaced = append(p.Reports, source.Report), p.Unplaced || slices.ContainsFunc(source.Tests, isUnplaced)
	}
}
