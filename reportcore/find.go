package reportcore

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/format"
	"pytest-report-lsp/reportcore/format/lastfailed"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// cacheDelay lets a project's first report overtake pytest's cache, which is written just before it.
const cacheDelay = afterRun + afterRun/2

// wanted is a file to show, and how to read it.
type wanted struct {
	discover.Candidate
	folder snapshot.Folder
	read   func([]byte) (*result.Run, error)
	scope  string
	// delayed has a new file wait for cacheDelay before it is first shown.
	delayed bool
}

// findReports discovers the reports and reads those that have changed.
func (l *load) findReports() {
	var reports, caches []wanted
	unavailable := map[string]string{}
	l.watched, l.holding = nil, map[string]bool{}
	for _, folder := range l.folders {
		found := l.discoverIn(folder)
		l.problems = slices.Concat(l.problems, folder.Problems, found.Problems)
		l.passed, l.watched = append(l.passed, found.Passed...), append(l.watched, found.Folders...)
		l.caches = append(l.caches, found.Caches...)
		maps.Copy(unavailable, found.Unavailable)
		// A mapping goes first, as it may read a file that discovery also found.
		reports = append(reports, l.findRootReports(folder)...)
		for _, candidate := range found.Candidates {
			reports = append(reports, wanted{Candidate: candidate, folder: folder, read: format.Read})
		}
		for _, path := range found.Caches {
			candidate := discover.Candidate{Path: path, Series: path, Origin: "pytest's cache"}
			caches = append(caches, wanted{Candidate: candidate, folder: folder, read: cacheReader(found.CacheRoots[path]), delayed: l.answered})
		}
	}
	unseen, before := l.unseen(reports), l.reports
	l.reports = map[string]*tracked{}
	if l.track(append(reports, unseen...), before); len(l.active) == 0 {
		l.track(caches, before)
	}
	// A report that is still tracked says for itself when it has been unreadable for too long.
	l.problems = slices.DeleteFunc(unique(l.problems), func(problem string) bool {
		path := unavailable[problem]
		excused := path != "" && slices.ContainsFunc(unseen, func(w wanted) bool {
			return (w.Path == path || w.Entry == path) && l.reports[w.Series] != nil
		})
		l.missing = l.missing || path != "" && !excused
		return excused
	})
	l.passed = slices.DeleteFunc(l.passed, func(p discover.Passed) bool { return l.reports[p.Path] != nil && l.reports[p.Path].run != nil })
	if !slices.ContainsFunc(l.active, func(t *tracked) bool { return l.selects(t.Path) }) {
		l.selected = ""
	}
}

// cacheReader spells out the root of a cache that lies outside its project, as its own path says nothing of that.
func cacheReader(root string) func([]byte) (*result.Run, error) {
	return func(data []byte) (*result.Run, error) {
		run, err := lastfailed.Read(data)
		for i := 0; err == nil && root != "" && i < len(run.Cases); i++ {
			run.Cases[i].Suite = filepath.Join(root, run.Cases[i].Suite)
		}
		return run, err
	}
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
		case i < 0, report.disowned, report.run == nil, !report.keepsHistory(), l.isExternal(report.Path):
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
		reports = append(reports, report)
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
			if report.run != nil {
				problem += "; showing its last good results"
			}
			l.problems, l.active = append(l.problems, result.Line(problem)), append(l.active, report)
		case readable:
			l.active = append(l.active, report)
		case awaited:
		}
		if report.fresh {
			l.index.age()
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
