package reportcore

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/format"
	"pytest-report-lsp/reportcore/format/lastfailed"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// workers bounds parallel reading, as each holds a whole file in memory.
var workers = min(runtime.GOMAXPROCS(0), 4)

// wanted is a file to show, and how to read it.
type wanted struct {
	discover.Candidate
	folder snapshot.Folder
	read   func([]byte) (*result.Run, error)
	scope  string
}

// findReports discovers the reports and reads those that have changed.
func (l *load) findReports() {
	var reports, caches []wanted
	var missing []string
	configured := false
	l.watched = nil
	for _, folder := range l.folders {
		found := discover.Find(folder.Path, folder.Settings, l.surveys[folder.Path])
		l.problems, missing = append(l.problems, folder.Problems...), append(missing, found.Problems...)
		l.passed, l.watched = append(l.passed, found.Passed...), append(l.watched, found.Folders...)
		configured = configured || len(folder.Reports) > 0
		// A mapping goes first, as it may read a file that discovery also found.
		reports = append(reports, l.findRootReports(folder)...)
		for _, candidate := range found.Candidates {
			reports = append(reports, wanted{Candidate: candidate, folder: folder, read: format.Read})
		}
		for _, path := range found.Caches {
			caches = append(caches, wanted{Candidate: discover.Candidate{Path: path, Series: path, Origin: "pytest's cache"}, folder: folder, read: lastfailed.Read})
		}
	}
	before := l.reports
	l.reports = map[string]*tracked{}
	// Discovery does not see a report while it is being rewritten.
	for _, series := range slices.Sorted(maps.Keys(before)) {
		if report := before[series]; report.run != nil && report.run.Format != lastfailed.Name && !l.isExternal(report.Path) {
			reports = append(reports, report.wanted)
		}
	}
	if l.track(reports, before); len(l.active) == 0 {
		l.track(caches, before)
	}
	for _, problem := range missing {
		if !slices.ContainsFunc(l.active, func(t *tracked) bool { return t.run != nil && t.err != nil && isAbout(problem, t.Path) }) {
			l.problems, l.missing = append(l.problems, problem), configured
		}
	}
	l.problems = unique(l.problems)
	l.passed = slices.DeleteFunc(l.passed, func(p discover.Passed) bool { return l.reports[p.Path] != nil && l.reports[p.Path].run != nil })
	if !slices.ContainsFunc(l.active, func(t *tracked) bool { return l.selects(t.Path) }) {
		l.selected = ""
	}
}

// isAbout reports whether a problem names a report, or a folder or pattern that leads to it.
func isAbout(problem, path string) bool {
	subject, _, _ := strings.Cut(problem, ": ")
	if wildcard := strings.IndexAny(subject, "*?[{"); wildcard >= 0 {
		subject = filepath.Dir(subject[:wildcard+1])
	}
	return disk.Within(subject, path)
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
		}
		report.wanted, paths[file.Path], l.reports[file.Series] = file, true, report
		reports = append(reports, report)
	}
	var group errgroup.Group
	group.SetLimit(workers)
	for _, report := range reports {
		group.Go(func() error {
			report.refresh(l.patient)
			return nil
		})
	}
	_ = group.Wait()

	for _, report := range reports {
		l.watched = append(l.watched, filepath.Dir(report.Path))
		switch report.state() {
		case gone:
			delete(l.reports, report.Series)
		case unrelated:
			l.passed = append(l.passed, discover.Passed{Path: report.Path, Reason: report.err.Error()})
		case broken:
			problem := fmt.Sprintf("%s: %s", report.Path, report.err)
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
