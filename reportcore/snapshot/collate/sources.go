package collate

import (
	"slices"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/format/lastfailed"
	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/past/pytestcache"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
)

// sourcesOf describes a project's reports, growing logs and caches, without their tests.
func (o Options) sourcesOf(in *intake.Project) (sources []*Source) {
	for _, report := range in.Reports {
		sources = append(sources, o.ofReport(in, report))
	}
	for _, log := range in.Logs {
		// A log is shown under the report whose next results it holds, if there is one.
		at := slices.IndexFunc(sources, func(s *Source) bool { return s.Name == log.LastingName && s.Format != "" })
		run := log.Growing.File.Run
		if at < 0 {
			report := o.describe(log.Path, log.LastingName, log.Folder, run.Format)
			report.Origin, report.Pytest, report.Start, report.Dated = log.Origin, true, log.Growing.File.Began(), true
			at, sources = len(sources), append(sources, &Source{Report: report, Run: run})
		}
		sources[at].Failure, sources[at].Planned = "", 0 // Those were of the run that it replaces.
		sources[at].Files = func() *locate.Resolver { return log.Files }
		sources[at].Running.Add(snapshot.Progress{Runs: 1, Done: log.Done(), Planned: run.Planned})
	}
	for _, file := range o.Caches {
		source := &Source{Report: o.describe(file.Path, file.Path, file.Folder, lastfailed.Name)}
		source.Origin, source.Pytest, source.Rootdir = "pytest's cache", true, file.Rootdir
		if i := slices.IndexFunc(in.Caches, func(c *pytestcache.Cache) bool { return c.Path == file.Path }); i >= 0 {
			source.Start, source.Files = in.Caches[i].Changed(), in.Caches[i].Files
			// Where the user has named reports, the cache is shown only if none of them is there.
			source.ShowsOrphans = !o.OnlyReports && (len(file.Folder.Reports) == 0 || len(in.Reports) == 0)
		}
		sources = append(sources, source)
	}
	return sources
}

func (o Options) describe(path, name string, folder settings.Folder, formatName string) *snapshot.Report {
	return &snapshot.Report{Format: formatName, Can: format.Abilities(formatName), Description: snapshot.Description{
		Path: path, Name: name, Label: o.Labels[path], Shown: o.Selects(path),
		History: folder.History, ShowErrorSnippets: folder.ShowErrorSnippets, MaxErrorLength: folder.MaxErrorLength,
	}}
}

func (o Options) ofReport(in *intake.Project, r *intake.Report) *Source {
	source := &Source{Report: o.describe(r.Path, r.LastingName, r.Folder, "")}
	source.Origin, source.Named, source.Unasked = r.Origin, r.Named, r.Unasked
	if r.Problem != nil {
		source.Problem = r.Problem.Error()
	}
	if r.Build != nil {
		source.Build = r.Build.Name
	}
	if r.File == nil {
		return source
	}
	run := r.File.Run
	source.Run, source.Record, source.Files = run, r.Current, r.Files
	source.Format, source.Can, source.Pytest = run.Format, format.Abilities(run.Format), run.Naming != result.Foreign
	source.Start, source.Dated, source.Coverage = r.File.Began(), !run.Start.IsZero(), run.Coverage
	source.Interrupted, source.StoppedAtFailure = r.Interrupted, run.StoppedAtFailure
	source.Ran, source.Planned, source.Failure = r.Ending.Ran, r.Ending.Planned, r.Ending.Failure
	if r.Interrupted {
		source.DiedIn = r.Ending.In
	}
	source.StoppedAtOnce = r.Interrupted && (r.Current == nil || !run.Interrupted)
	if source.Can.HasPage {
		source.HTML = r.HTML()
	}
	if r.Build != nil {
		source.Omitted = r.OnDisk
	} else if in.Store != nil {
		source.Unreadable = r.UnreadableArchives()
		source.Omitted = r.EarlierBuilds(in.History.Since(r.LastingName)) + min(len(run.Cases), 1)
	}
	return source
}
