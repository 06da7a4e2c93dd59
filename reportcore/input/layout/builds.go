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

// HowToDrop ends a message about a missing report.
const HowToDrop = "if its environment was dropped on purpose, add --dropped NAME, with the name that the path gives it"

// InOrder sorts builds, oldest first: by their numbers, as an old build can be run again, else by their runs' own
// dates, else by name. The time of a download never decides.
func InOrder(all []*Build) []*Build {
	if !slices.ContainsFunc(all, func(b *Build) bool {
		return numberOf(b.Name) == "" || ShapeOf(b.Name) != ShapeOf(all[0].Name)
	}) {
		slices.SortStableFunc(all, func(a, b *Build) int {
			return cmp.Or(mapped.CompareLabels(numberOf(a.Name), numberOf(b.Name)), cmp.Compare(a.Start, b.Start))
		})
		return all
	}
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

// Lacks compares the last of some builds with those before it, so that a lost shard is never a pass. has holds the
// lasting names of its reports. covers says whether a build can do without a report of an earlier one.
func Lacks(builds []*Build, has map[string]bool, covers func(later, earlier *Build, name string) bool) (lacks []Lack) {
	last, seen := builds[len(builds)-1], map[string]bool{}
	builds = slices.DeleteFunc(slices.Clone(builds), func(b *Build) bool { return len(b.Files) == 0 && b != last })
	builds = builds[max(0, len(builds)-1-recentBuilds):]
	for i, earlier := range slices.Backward(builds[:len(builds)-1]) {
		for _, file := range earlier.Files {
			name := file.Report
			retires := func(later *Build) bool { return covers(later, earlier, name) }
			if !has[name] && !seen[name] && !slices.ContainsFunc(builds[i+1:], retires) {
				why := fmt.Sprintf("build %s lacks this report, which build %s had", last.Name, earlier.Name)
				lacks = append(lacks, Lack{name, why + "; " + HowToDrop})
			}
			seen[name] = true
		}
	}
	return lacks
}

// IsDropped reports whether a report's path has one of some names, in whole words.
func IsDropped(report string, names []string) bool {
	spaced := func(text string) string { return " " + strings.Join(wordsOf(text), " ") + " " }
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(spaced(report), spaced(name)) })
}
