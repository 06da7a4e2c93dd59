package reportcore

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/format"
	"pytest-report-lsp/reportcore/format/mapped"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// wanted is a file to show, and how to read it.
type wanted struct {
	discover.Candidate
	folder    snapshot.Folder
	read      func([]byte) (*result.Run, error)
	underRoot bool
	oldName   string // what version 1 of the store knew it by, where that is not Series
}

// findReports discovers the reports and reads those that have changed.
func (l *load) findReports() {
	var reports []wanted
	unavailable := map[string]string{}
	l.watched, l.holding = nil, map[string]bool{}
	for _, folder := range l.folders {
		found := l.discoverIn(folder)
		l.problems = slices.Concat(l.problems, folder.Problems, found.Problems)
		l.passed, l.watched = append(l.passed, found.Passed...), append(l.watched, found.Folders...)
		maps.Copy(unavailable, found.Unavailable)
		// A mapping goes first, as it may read a file that discovery also found.
		reports = append(reports, l.findRootReports(folder)...)
		reports = append(reports, l.discovered(folder, found, reports)...)
		l.noteCaches(folder, found.CacheRoots)
	}
	unseen, before := l.unseen(reports), l.reports
	l.reports = map[string]*tracked{}
	l.track(append(reports, unseen...), before)
	// A report that is still tracked says for itself when it has been unreadable for too long.
	l.problems = slices.DeleteFunc(unique(l.problems), func(problem string) bool {
		path := unavailable[problem]
		excused := path != "" && slices.ContainsFunc(unseen, func(w wanted) bool {
			return (w.Path == path || w.Entry == path) && l.reports[w.Series] != nil
		})
		l.missing = l.missing || path != "" && !excused
		return excused
	})
	l.passed = slices.DeleteFunc(l.passed, func(p discover.Passed) bool { return l.reports[p.Path] != nil && l.reports[p.Path].file != nil })
	if !slices.ContainsFunc(l.active, func(t *tracked) bool { return l.selects(t.Path) }) {
		l.selected = ""
	}
}

// byLastingName makes one report of the files whose names differ only in a time stamp or a build's number.
func byLastingName(folder string, files []wanted) (reports []wanted) {
	index := map[string]int{}
	for _, file := range files {
		name := history.LastingName(folder, file.Path)
		if name == file.Path || file.Series != file.Path {
			reports = append(reports, file)
			continue
		}
		file.Series, file.oldName = name, file.Path
		i, known := index[name]
		if !known {
			index[name], reports = len(reports), append(reports, file)
			continue
		}
		if mapped.CompareLabels(file.Path, reports[i].Path) > 0 {
			file.Earlier, file, reports[i] = nil, reports[i], file
			reports[i].Earlier = file.Earlier
		}
		reports[i].Earlier = append(reports[i].Earlier, file.Path)
	}
	return reports
}

// discovered lists what discovery found and no root has. An empty file is a report
// that was cut short if it is a shard, or has been a report before.
func (l *load) discovered(folder snapshot.Folder, found discover.Found, rooted []wanted) []wanted {
	candidates, p := slices.Clip(found.Candidates), l.projectOf(folder)
	for _, file := range found.Passed {
		if name := history.LastingName(p.root, file.Path); file.Reason == discover.Empty &&
			(history.SeriesName(p.root, name) != name || p.hadReport(name)) {
			candidates = append(candidates, discover.Candidate{Path: file.Path, Series: file.Path, Origin: "an earlier run", Named: true})
		}
	}
	taken := map[string]bool{}
	for _, file := range rooted {
		taken[file.Path] = true
	}
	var files []wanted
	for _, candidate := range candidates {
		if !taken[candidate.Path] {
			files = append(files, wanted{Candidate: candidate, folder: folder, read: format.Read})
		}
	}
	return byLastingName(p.root, files)
}

// unseen lists the reports on show that discovery has missed, as it does one that is being rewritten.
func (l *load) unseen(found []wanted) (unseen []wanted) {
	missed := maps.Clone(l.reports)
	for _, file := range found {
		delete(missed, file.Series)
	}
	for _, series := range slices.Sorted(maps.Keys(missed)) {
		report := missed[series]
		i := slices.IndexFunc(l.folders, func(f snapshot.Folder) bool { return f.Path == report.folder.Path })
		switch {
		case i < 0, report.disowned, report.file == nil, l.isExternal(report.Path):
		case slices.ContainsFunc(found, func(w wanted) bool { return slices.Contains(w.Earlier, report.Path) }):
		// What the reports setting leads to needs no walk, so there a whole file is never missed.
		case len(l.folders[i].Reports) > 0 && report.untouched():
		default:
			report.folder = l.folders[i]
			unseen = append(unseen, report.wanted)
		}
	}
	return unseen
}

// selects reports whether a report is on show.
func (w *Workspace) selects(path string) bool {
	return w.selected == "" || disk.Within(w.selected, path)
}

func (l *load) track(files []wanted, before map[string]*tracked) {
	var reports []*tracked
	paths := map[string]bool{}
	for _, file := range files {
		if paths[file.Path] || l.reports[file.Series] != nil {
			continue
		}
		report := before[file.Series]
		if report == nil {
			report = &tracked{}
		} else if report.Path == l.selected {
			l.selected = file.Path // The next of a dated series has another name.
		}
		report.wanted, report.disowned, paths[file.Path], l.reports[file.Series] = file, false, true, report
		if p := l.projectOf(file.folder); report.project != p {
			report.project, report.imported = p, imported{}
		}
		report.files, reports = nil, append(reports, report)
	}
	inParallel(slices.DeleteFunc(slices.Clone(reports), l.holds), func(_ *struct{}, t *tracked) { t.refresh(l.patient) }, (*tracked).fail)

	for _, report := range reports {
		l.watched = append(l.watched, filepath.Dir(report.Path))
		switch report.state() {
		case gone:
			delete(l.reports, report.Series)
		case unrelated:
			l.passed = append(l.passed, discover.Passed{Path: report.Path, Reason: report.err.Error()})
		case broken:
			problem := fmt.Sprintf("%s: %s", report.Path, report.problem)
			if report.file != nil {
				problem += "; showing its last good results"
			}
			l.problems, l.active = append(l.problems, result.Line(problem)), append(l.active, report)
		case readable:
			l.active = append(l.active, report)
		case awaited:
		}
		if report.file != nil {
			for _, oddity := range report.file.Run.Problems {
				l.problems = append(l.problems, result.Line(report.Path+": "+oddity))
			}
		}
	}
}

func unique(lines []string) []string {
	seen := make(map[string]bool, len(lines))
	return slices.DeleteFunc(lines, func(line string) bool {
		repeated := seen[line]
		seen[line] = true
		return repeated
	})
}
