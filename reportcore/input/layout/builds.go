package layout

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/format/mapped"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// recentBuilds is for how many builds a report is missed. After that, its job is taken to have been retired.
const recentBuilds = 3

// Build is the reports of one run of a CI pipeline.
type Build struct {
	Name, Path string
	Start      result.Instant // of its earliest run; zero when none has a date
	Files      []BuildFile

	uses map[string]int // of each lasting name
}

// BuildFile is a report in a build.
type BuildFile struct {
	Report, Path string
	Stamp        disk.Stamp
}

// InOrder sorts builds, oldest first: by their runs' own dates, else by name. The time of a download never decides.
func InOrder(all []*Build) []*Build {
	slices.SortStableFunc(all, func(a, b *Build) int { return mapped.CompareLabels(a.Name, b.Name) })
	byStart := func(a, b *Build) int { return cmp.Compare(a.Start, b.Start) }
	dated := slices.DeleteFunc(slices.Clone(all), func(b *Build) bool { return b.Start == 0 })
	if slices.IsSortedFunc(dated, byStart) {
		return all
	}
	// The names say nothing of the order, so a build with no date may be the newest, and must not be hidden.
	slices.SortStableFunc(dated, byStart)
	return append(dated, slices.DeleteFunc(all, func(b *Build) bool { return b.Start != 0 })...)
}

// Add takes the build's files in the order of their paths, and returns the lasting name of each.
// pattern is the build's path with a * for its name.
func (b *Build) Add(pattern, path string, stamp disk.Stamp, start result.Instant) string {
	if b.uses == nil {
		b.uses = map[string]int{}
	}
	name := NameInBuild(pattern, b.Name, strings.TrimPrefix(path, b.Path))
	if b.uses[name]++; b.uses[name] > 1 {
		name = Repeated(name, b.uses[name])
	}
	b.Files = append(b.Files, BuildFile{Report: name, Path: path, Stamp: stamp})
	if start != 0 && (b.Start == 0 || start < b.Start) {
		b.Start = start
	}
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
func Lacks(builds []*Build, has map[string]bool, covers func(earlier *Build, name string) bool) (lacks []Lack) {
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
