package roots

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// recentBuilds is for how many builds a report is missed. After that, its job is taken to have been retired.
const recentBuilds = 3

// Build is the reports of one run of a CI pipeline, live or explored.
type Build struct {
	history.Build
	Path string

	uses map[string]int // of each lasting name
}

// InHistory is the part of the build that history knows.
func (b *Build) InHistory() *history.Build { return &b.Build }

// Add takes the build's files in the order of their paths, and returns the lasting name of each.
// pattern is the build's path with a * for its name.
func (b *Build) Add(pattern, path string, stamp disk.Stamp, start result.Instant) string {
	if b.uses == nil {
		b.uses = map[string]int{}
	}
	name := history.NameInBuild(pattern, b.Name, strings.TrimPrefix(path, b.Path))
	if b.uses[name]++; b.uses[name] > 1 {
		name = history.Repeated(name, b.uses[name])
	}
	b.Files = append(b.Files, history.BuildFile{Report: name, Path: path, Stamp: stamp})
	b.Ran(start)
	return name
}

// PathOf is where the build would have the report with a lasting name.
func (b *Build) PathOf(pattern, name string) string {
	return filepath.Join(b.Path, strings.TrimPrefix(name, pattern))
}

// Lack is a report that the newest build should have and has not.
type Lack struct{ LastingName, Why string }

// Lacks compares the last of some builds with those before it, so that a lost shard is never a pass. has holds the lasting
// names of its reports. covers says whether it ran every test that an earlier build ran in a report's series.
func Lacks(builds []*history.Build, has map[string]bool, covers func(earlier *history.Build, name string) bool) (lacks []Lack) {
	last, seen := len(builds)-1, map[string]bool{}
	for _, earlier := range slices.Backward(builds[max(0, last-recentBuilds):last]) {
		for _, file := range earlier.Files {
			if name := file.Report; !has[name] && !seen[name] && !covers(earlier, name) {
				lacks = append(lacks, Lack{name, fmt.Sprintf("build %s lacks this report, which build %s had", builds[last].Name, earlier.Name)})
			}
			seen[file.Report] = true
		}
	}
	return lacks
}

// ofNewestBuilds drops the reports of each build that a later one follows, as an exploration keeps no history.
// It adds an unreadable report for each that a newest build lacks.
func ofNewestBuilds(root string, reports []Report) []Report {
	byPath := reportsByPath(reports)
	byPattern, older := buildsOf(root, byPath), map[string]bool{}
	var lacking []Report
	for _, pattern := range slices.Sorted(maps.Keys(byPattern)) {
		builds := history.InOrder(byPattern[pattern], (*Build).InHistory)
		for _, build := range builds[:len(builds)-1] {
			for _, file := range build.Files {
				older[file.Path] = true
			}
		}
		lacking = append(lacking, lackingReports(root, pattern, builds, byPath)...)
	}
	return append(slices.DeleteFunc(reports, func(report Report) bool { return older[report.Path] }), lacking...)
}

// lastingNames has a name for each report. That of one in no build is its path.
func lastingNames(root string, reports []Report) []string {
	inBuilds := map[string]string{}
	for _, builds := range buildsOf(root, reportsByPath(reports)) {
		for _, build := range builds {
			for _, file := range build.Files {
				inBuilds[file.Path] = file.Report
			}
		}
	}
	names := make([]string, len(reports))
	for i := range reports {
		names[i] = cmp.Or(inBuilds[reports[i].Path], reports[i].Path)
	}
	return names
}

func reportsByPath(reports []Report) map[string]*Report {
	byPath := make(map[string]*Report, len(reports))
	for i := range reports {
		byPath[reports[i].Path] = &reports[i]
	}
	return byPath
}

// buildsOf gives the builds that reports are in, by their pattern.
func buildsOf(root string, reports map[string]*Report) map[string][]*Build {
	byPattern, byPath := map[string][]*Build{}, map[string]*Build{}
	for _, file := range slices.Sorted(maps.Keys(reports)) {
		parent, path, pattern := history.BuildIn(root, file)
		if path == "" {
			continue
		}
		if byPath[path] == nil {
			byPath[path] = &Build{Path: path, Build: history.Build{Name: result.Line(relative(parent, path))}}
			byPattern[pattern] = append(byPattern[pattern], byPath[path])
		}
		var start result.Instant
		if run := reports[file].Run; run != nil {
			start = result.At(run.Start)
		}
		byPath[path].Add(pattern, file, disk.Stamp{}, start)
	}
	return byPattern
}

// lackingReports stand for what the last of some builds lacks, each in that build's folder of the tree.
func lackingReports(root, pattern string, builds []*Build, reports map[string]*Report) (lacking []Report) {
	newest, all, has := builds[len(builds)-1], make([]*history.Build, len(builds)), map[string]bool{}
	for i, build := range builds {
		all[i] = build.InHistory()
	}
	for _, file := range newest.Files {
		has[file.Report] = true
	}
	testsOf := func(build *history.Build, name string) map[result.TestKey]bool {
		tests, series := map[result.TestKey]bool{}, history.SeriesName(root, name)
		for _, file := range build.Files {
			if history.SeriesName(root, file.Report) == series {
				for _, key := range reports[file.Path].Keys() {
					tests[key] = true
				}
			}
		}
		return tests
	}
	covers := func(earlier *history.Build, name string) bool {
		before, now := testsOf(earlier, name), testsOf(newest.InHistory(), name)
		return len(before) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(key result.TestKey) bool { return !now[key] })
	}
	folder := reports[newest.Files[0].Path].Folder
	for _, lack := range Lacks(all, has, covers) {
		path := newest.PathOf(pattern, lack.LastingName)
		lacking = append(lacking, Report{Path: path, Problem: lack.Why, Position: Position{Folder: folder, Label: relative(folder.Path, path)}})
	}
	return lacking
}
