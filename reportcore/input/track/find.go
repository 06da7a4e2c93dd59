package track

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/format/mapped"
	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/disk"
)

// wanted is a file to show, and how to read it.
type wanted struct {
	find.Candidate
	Folder    settings.Folder
	read      func([]byte) (*result.Run, error)
	UnderRoot bool
	OldName   string        // what version 1 of the store knew it by, where that is not LastingName
	Build     *layout.Build // that it is in, or nil

	content
	overwritten bool   // a run that is going on has the file, so its last results stay
	top         string // the root that it is under
	// These are from a preview at a file in a build or a zip.
	listed disk.Stamp
	start  result.Instant
}

// findReports discovers the reports and reads those that have changed.
func (s *search) findReports() {
	var reports []wanted
	unavailable := map[string]string{}
	for _, folder := range s.folders {
		found := s.discoverIn(folder)
		s.Problems = slices.Concat(s.Problems, folder.Problems, found.Problems)
		s.Passed, s.Watched = append(s.Passed, found.Passed...), append(s.Watched, found.Folders...)
		maps.Copy(unavailable, found.Unavailable)
		// A mapping goes first, as it may read a file that discovery also found.
		rooted, project := s.findRootReports(folder), s.projectOf(folder).Root
		files := slices.Concat(rooted, s.discovered(folder, found, slices.Concat(reports, rooted)), s.standardInput(folder))
		if s.NoRoots {
			files = slices.DeleteFunc(files, func(file wanted) bool {
				return file.UnderRoot && !slices.ContainsFunc(slices.Concat(folder.Reports, folder.Builds),
					func(named string) bool { return disk.Within(named, file.Path) })
			})
		}
		reports = append(reports, s.withoutRunning(byLastingName(project, s.byBuild(folder, project, s.openZips(files))))...)
		s.CacheRoots[folder.Path] = found.CacheRoots
	}
	unseen, before := s.unseen(reports), s.byName
	s.byName, s.previews, s.logs = map[string]*Report{}, s.previewsNow, s.logsNow
	s.track(append(reports, unseen...), before)
	// A report that is still tracked says for itself when it has been unreadable for too long.
	s.Problems = slices.DeleteFunc(Unique(s.Problems), func(problem string) bool {
		path := unavailable[problem]
		excused := path != "" && slices.ContainsFunc(unseen, func(w wanted) bool {
			return (w.Path == path || w.Entry == path) && s.byName[w.LastingName] != nil
		}) || s.byName[path] != nil && s.byName[path].UnderRoot // A mapping reads it.
		s.Missing = s.Missing || path != "" && !excused
		return excused
	})
	s.Passed = slices.DeleteFunc(s.Passed, func(p find.Passed) bool {
		return s.byName[p.Path] != nil && s.byName[p.Path].File != nil
	})
	if !slices.ContainsFunc(s.Reports, func(t *Report) bool { return s.Selects(t.Path) }) {
		s.Selected = ""
	}
}

// byLastingName makes one report of the files whose names differ only in a time stamp or a build's number.
func byLastingName(folder string, files []wanted) (reports []wanted) {
	index := map[string]int{}
	for _, file := range files {
		name := layout.LastingName(folder, file.Path)
		if name == file.Path || file.LastingName != file.Path || file.UnderRoot || file.IsPacked() {
			reports = append(reports, file)
			continue
		}
		file.LastingName, file.OldName = name, file.Path
		i, known := index[name]
		if !known {
			index[name], reports = len(reports), append(reports, file)
			continue
		}
		if mapped.CompareLabels(file.Path, reports[i].Path) > 0 {
			file.Earlier = append(reports[i].Earlier, reports[i].Path)
			reports[i] = file
		} else {
			reports[i].Earlier = append(reports[i].Earlier, file.Path)
		}
	}
	return reports
}

// discovered lists what discovery found and no root has. An empty file is a report
// that was cut short if it is a shard, or has been a report before.
func (s *search) discovered(folder settings.Folder, found find.Found, rooted []wanted) []wanted {
	candidates, p := slices.Clip(found.Candidates), s.projectOf(folder)
	for _, file := range found.Passed {
		if name := layout.LastingName(p.Root, file.Path); file.Reason == find.Empty &&
			(layout.SeriesName(p.Root, name) != name || p.HadReport(name)) {
			candidates = append(candidates, find.Candidate{
				Path: file.Path, LastingName: file.Path, Origin: "an earlier run", Named: true,
			})
		}
	}
	taken := map[string]bool{}
	for _, file := range rooted {
		taken[file.Path] = true
	}
	var files []wanted
	for _, candidate := range candidates {
		if !taken[candidate.Path] {
			files = append(files, fileAt(candidate, folder, format.Read))
		}
	}
	return files
}

// unseen lists the reports on show that discovery has missed, as it does one that is being rewritten.
func (s *search) unseen(found []wanted) (unseen []wanted) {
	missed := maps.Clone(s.byName)
	for _, file := range found {
		delete(missed, file.LastingName)
	}
	for _, name := range slices.Sorted(maps.Keys(missed)) {
		report := missed[name]
		i := slices.IndexFunc(s.folders, func(f settings.Folder) bool { return f.Path == report.Folder.Path })
		switch {
		case i < 0, report.unwanted, report.File == nil, report.Build != nil, report.IsPacked(), s.isExternal(report.Path):
		case slices.ContainsFunc(found, func(w wanted) bool { return slices.Contains(w.Earlier, report.Path) }):
		// What the reports setting leads to needs no walk, so there a whole file is never missed.
		case len(s.folders[i].Reports) > 0 && report.untouched():
		default:
			report.Folder = s.folders[i]
			unseen = append(unseen, report.wanted)
		}
	}
	return unseen
}

func (s *search) track(files []wanted, before map[string]*Report) {
	var reports []*Report
	paths := map[string]bool{}
	for _, file := range files {
		if paths[file.Path] || s.byName[file.LastingName] != nil {
			continue
		}
		report := before[file.LastingName]
		if report != nil && report.Path == s.Selected {
			s.Selected = file.Path // The next of a dated series has another name.
		}
		// One build's results never stand in for those of the next.
		if report == nil || file.Build != nil && report.Path != file.Path {
			report = &Report{}
		}
		report.wanted, report.unwanted, paths[file.Path], s.byName[file.LastingName] = file, false, true, report
		reports = append(reports, report)
	}
	s.refresh(slices.DeleteFunc(slices.Clone(reports), s.IsPaused))

	for _, report := range reports {
		s.Watched = append(s.Watched, filepath.Dir(report.holder))
		switch report.state() {
		case gone:
			delete(s.byName, report.LastingName)
		case unrelated:
			s.Passed = append(s.Passed, find.Passed{Path: report.Path, Reason: report.err.Error()})
		case broken:
			problem := fmt.Sprintf("%s: %s", report.Path, report.Problem)
			if report.File != nil {
				problem += "; showing its last good results"
			}
			s.Problems, s.Reports = append(s.Problems, result.Line(problem)), append(s.Reports, report)
		case readable:
			s.Reports = append(s.Reports, report)
		case awaited:
		}
		if report.File != nil {
			for _, oddity := range report.File.Run.Problems {
				s.Problems = append(s.Problems, result.Line(report.Path+": "+oddity))
			}
		}
	}
}

func (s *search) refresh(reports []*Report) {
	var mu sync.Mutex
	done := 0
	inParallel(reports, func(buffer *[]byte, report *Report) {
		if s.progress == nil {
			report.refresh(buffer, s.Following)
		} else if s.ctx.Err() == nil { // Whoever is shown progress can cancel.
			report.refresh(buffer, s.Following)
			mu.Lock()
			defer mu.Unlock()
			done++
			s.progress(done, len(reports))
		}
	}, (*Report).fail)
}

// Unique drops repeats, in place.
func Unique(lines []string) []string {
	seen := make(map[string]bool, len(lines))
	return slices.DeleteFunc(lines, func(line string) bool {
		repeated := seen[line]
		seen[line] = true
		return repeated
	})
}
