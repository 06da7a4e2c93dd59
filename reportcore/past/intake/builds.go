package intake

import (
	"context"
	"slices"
	"sync"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// importBuilds brings the history up to date with a folder of builds.
func (p *Project) importBuilds(ctx context.Context, builds *track.Builds) {
	h, newest := p.History, builds.Newest()
	known := h.PlaceBuilds(builds.Pattern, builds.All, builds.Window())
	byName, has := map[string]*Report{}, map[string]bool{}
	add := func(build *layout.Build, file *track.File) *history.Record {
		draft := h.DraftBuilt(build, file)
		if record := h.Record(draft.ID); record != nil || len(file.Run.Cases) == 0 {
			return record
		}
		return p.add(byName[file.Report], draft, file, false)
	}
	for _, r := range p.Reports {
		if r.Build != newest {
			continue
		}
		r.inBuilds, has[r.LastingName], r.OnDisk = true, true, countBuildsWith(builds.All, r.LastingName)
		if r.File != nil {
			byName[r.LastingName] = r
			r.Current = add(newest, r.File)
			h.Hold(r.LastingName, r.Current)
		}
	}
	problems := builds.ReadEarlier(ctx, known, func(build *layout.Build, file *track.File) {
		if byName[file.Report] == nil {
			byName[file.Report] = &Report{Report: builds.Lacking(file.Report, ""), project: p}
			byName[file.Report].File = file
		}
		add(build, file)
	})
	p.Problems = append(p.Problems, problems...)
	for _, r := range byName {
		p.settle(r)
	}
	for _, log := range p.Logs {
		has[log.LastingName] = true
	}
	// A report that the newest build lacks is shown as unreadable, so that a lost shard is never a pass.
	h.Fit()
	styles := sync.OnceValue(p.stylesFound)
	deleted := func(record *history.Record, id history.ID) bool {
		key := h.Key(id)
		target := locate.Target{Class: key.Scope, Certainty: locate.Named, Language: lang.OfFile(key.File).Name()}
		if key.File != "" {
			target.File = p.Sources.Path(key)
		}
		return p.Sources.Finder.Deleted(target, key.Name, styles()[lang.StyleOf(record.Naming != result.Foreign, key.Scope)])
	}
	covers := func(later, earlier *layout.Build, name string) bool {
		return layout.IsDropped(name, builds.Dropped) || h.Covers(p.Root, later, earlier, name, deleted)
	}
	for _, lack := range layout.Lacks(builds.All, has, covers) {
		report := builds.Lacking(lack.LastingName, lack.Why)
		p.Reports = append(p.Reports, &Report{Report: report, project: p})
		p.Problems = append(p.Problems, result.Line(report.Path+": "+lack.Why))
	}
}

// stylesFound has the styles of the current reports' suites whose source is at hand.
func (p *Project) stylesFound() map[lang.SuiteStyle]bool {
	found := map[lang.SuiteStyle]bool{}
	for _, r := range p.Reports {
		if r.File == nil || r.Current == nil {
			continue
		}
		for i, c := range r.File.Run.Tests(r.Current.Attempts) {
			if i < len(r.Current.Tests) && p.History.Key(r.Current.Tests[i]).File != "" {
				found[lang.StyleOf(r.Current.Naming != result.Foreign, c.Suite)] = true
			}
		}
	}
	return found
}

func countBuildsWith(builds []*layout.Build, report string) (count int) {
	for _, build := range builds {
		if slices.ContainsFunc(build.Files, func(file layout.BuildFile) bool { return file.Report == report }) {
			count++
		}
	}
	return count
}
