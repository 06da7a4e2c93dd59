package reportcore

import (
	"reflect"
	"slices"

	"pytest-report-lsp/reportcore/input/format/lastfailed"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/collate"
	"pytest-report-lsp/reportcore/source/locate"
)

// collated is a project's part of a snapshot.
type collated struct {
	basis     basis
	reports   map[string]*snapshot.Report // by path
	tests     []*snapshot.Test
	collation collate.Collation
	// unplaced is set when a failure's file was not found, so that a new file could change the answer.
	unplaced bool
}

// basis is all that a project's tests depend on.
type basis struct {
	revision int
	code     int // the revision of its reading
	sources  sourceVersion
	scope    history.Scope
	reports  []snapshot.Report // as they are before their tests are added
	files    []*history.File
}

func (b basis) equal(other basis) bool {
	return b.revision == other.revision && b.code == other.code && b.sources == other.sources && slices.Equal(b.files, other.files) &&
		reflect.DeepEqual(b.scope, other.scope) && reflect.DeepEqual(b.reports, other.reports)
}

func (l *load) describe(path, name string, folder snapshot.Folder) snapshot.Description {
	return snapshot.Description{
		Path: path, Name: name, Label: l.labels[path], Shown: l.tracker.Selects(path),
		History: folder.History, ShowErrorSnippets: folder.ShowErrorSnippets, MaxErrorLength: folder.MaxErrorLength,
	}
}

// source describes a report without its tests.
func (l *load) source(t *tracked) *collate.Source {
	report := &snapshot.Report{Description: l.describe(t.Path, t.LastingName, t.Folder)}
	report.Origin, report.Named, report.Unasked = t.Origin, t.Named, t.Unasked
	if t.Problem != nil {
		report.Problem = t.Problem.Error()
	}
	if t.Build != nil {
		report.Build = t.Build.Name
	}
	if t.File == nil {
		return &collate.Source{Report: report}
	}
	run := t.File.Run
	report.Format, report.Pytest, report.Coverage, report.Interrupted = run.Format, run.Naming != result.Foreign, run.Coverage, t.Interrupted
	report.StoppedAtFailure = run.StoppedAtFailure
	report.Start, report.Dated, report.HTML = t.Began(), !run.Start.IsZero(), report.FindHTML()
	if t.Build != nil {
		report.Omitted = l.buildsWith(t)
	} else if t.project.store != nil {
		report.Unreadable = t.UnreadableArchives()
		report.Omitted = t.EarlierBuilds(t.project.history.Since(t.LastingName)) + min(len(run.Cases), 1)
	}
	return &collate.Source{
		Report: report, Run: run, Record: t.record, Files: func() *locate.Resolver { return l.resolverOf(t, run) },
		StoppedAtOnce: t.Interrupted && (t.record == nil || !run.Interrupted),
	}
}

// collate works out a project's reports and tests, unless nothing that they depend on has changed.
func (l *load) collate(p *project) {
	scope := history.Scope{Root: p.root, Alone: l.tracker.Selected != "" || l.config.OnlyReports, NoPlainRuns: l.config.OnlyReports}
	now := basis{revision: p.history.Revision, code: p.read.revision, sources: l.version, scope: scope}
	var sources []*collate.Source
	for _, t := range l.active {
		if t.project == p {
			sources, now.files = append(sources, l.source(t)), append(now.files, t.File)
		}
	}
	for _, c := range p.caches {
		cache := &snapshot.Report{Description: l.describe(c.Path, c.Path, c.folder), Format: lastfailed.Name, Pytest: true}
		cache.Origin, cache.Rootdir, cache.Start = "pytest's cache", c.Rootdir, c.Changed.Time()
		// Where the user has named reports, the cache is shown only if none of them is there.
		showsOrphans := c.files != nil && !l.config.OnlyReports && (len(c.folder.Reports) == 0 || len(l.active) == 0)
		sources = append(sources, &collate.Source{Report: cache, Files: c.files, ShowsOrphans: showsOrphans})
	}
	for _, source := range sources {
		now.reports = append(now.reports, *source.Report)
	}
	if p.shown.reports != nil && !p.shown.unplaced && p.shown.basis.equal(now) {
		return
	}
	shown := slices.DeleteFunc(slices.Clone(sources), func(s *collate.Source) bool { return !s.Shown || s.Format == "" })
	tests, collation, complete := collate.Tests(collate.Input{Sources: l.sourcesOf(p), History: p.history, Scope: scope, Reports: shown, Origins: &p.origins})
	p.shown = collated{basis: now, reports: map[string]*snapshot.Report{}, tests: tests, collation: collation, unplaced: !complete}
	for _, source := range sources {
		p.shown.reports[source.Path] = source.Report
	}
	l.blame(p)
}
