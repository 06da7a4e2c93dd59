package reportcore

import (
	"slices"

	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/result"
)

// importBuilds brings a project's history up to date with a folder of builds.
func (l *load) importBuilds(builds *track.Builds) {
	p, newest := l.projectOf(builds.Folder), builds.Newest()
	all := make([]*history.Build, len(builds.All))
	for i, build := range builds.All {
		all[i] = build.InHistory()
	}
	known := p.history.PlaceBuilds(builds.Pattern, all, builds.Window())
	byName, changed := map[string]*tracked{}, map[string]bool{}
	add := func(build *track.Build, file *history.File) *history.Record {
		t := byName[file.Report]
		record, fresh := p.history.ImportBuilt(build.InHistory(), file, build == newest, func() *resolve.Resolver { return l.resolver(t, file.Run) })
		changed[file.Report] = changed[file.Report] || fresh
		return record
	}
	for _, t := range l.active {
		if t.Build == newest && t.File != nil {
			byName[t.LastingName] = t
			t.record = add(newest, t.File)
		}
	}
	problems := builds.ReadEarlier(l.ctx, known, func(build *track.Build, file *history.File) {
		if byName[file.Report] == nil {
			byName[file.Report] = &tracked{Report: builds.Lacking(file.Report, ""), project: p}
			byName[file.Report].File = file
		}
		add(build, file)
	})
	for name, fresh := range changed {
		if fresh {
			p.history.Settle(name)
		}
	}
	l.found.Problems = append(l.found.Problems, problems...)
	l.noteLacking(builds, all, p)
}

// noteLacking shows each report that the newest build lacks as unreadable.
func (l *load) noteLacking(builds *track.Builds, all []*history.Build, p *project) {
	newest, has := builds.Newest(), map[string]bool{}
	for _, t := range l.active {
		if t.Build == newest {
			has[t.LastingName] = true
		}
	}
	for _, log := range l.found.Running {
		has[log.LastingName] = true
	}
	covers := func(earlier *history.Build, name string) bool {
		return p.history.Covers(p.root, newest.InHistory(), earlier, name)
	}
	for _, lack := range roots.Lacks(all, has, covers) {
		report := builds.Lacking(lack.LastingName, lack.Why)
		l.active = append(l.active, &tracked{Report: report, project: p})
		l.found.Problems = append(l.found.Problems, result.Line(report.Path+": "+lack.Why))
	}
}

// buildsWith counts the builds on disk that have a report.
func (l *load) buildsWith(t *tracked) (count int) {
	for _, builds := range l.found.Builds {
		if builds.Newest() != t.Build {
			continue
		}
		for _, build := range builds.All {
			if slices.ContainsFunc(build.Files, func(file history.BuildFile) bool { return file.Report == t.LastingName }) {
				count++
			}
		}
	}
	return count
}

// keepNothing gives each folder a history that is only in memory, where it still has its whole window.
func (l *load) keepNothing() {
	for _, folder := range l.folders {
		folder.History.Enabled = false
		l.projectOf(folder).window = folder.History.MaxBuilds
	}
}
