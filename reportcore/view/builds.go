package view

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/plain"
)

// BuildsRead says how many builds the verdicts rest on, when older ones were left out. Otherwise it is empty.
func (v *View) BuildsRead() string {
	read, omitted := 0, 0
	for _, report := range v.Shown() {
		if report.Build != "" {
			read, omitted = max(read, len(report.Window)), max(omitted, report.Omitted)
		}
	}
	if omitted == 0 {
		return ""
	}
	return fmt.Sprintf("This is from the newest %s, and leaves out %d older. history.maxBuilds sets how many count.",
		Count(read, "build"), omitted)
}

// notABuild matches what a path has besides the number of a build: a version, a shard, and all but digits.
var notABuild = plain.Regexp(`(?i)(?:py|python|node|jdk|java|go|ruby|shard|split|group|part|chunk)s?[-_ /]?[\d.]+|` +
	`\d+(?:\.\d+)+|\D`)

// BuildsHint names --builds when numbered folders repeat the same tests and are not taken as builds. It can be empty.
func (v *View) BuildsHint() string {
	numbers, repeated := map[*snapshot.Report]string{}, 0
	for _, report := range v.Shown() {
		if report.Build == "" {
			numbers[report] = notABuild().ReplaceAllString(filepath.ToSlash(v.Relative(report.Name)), "")
		}
	}
	for _, test := range v.Tests {
		own := numbers[test.Report]
		isRepeat := func(t *snapshot.Test) bool { return numbers[t.Report] != "" && numbers[t.Report] != own }
		if own != "" && slices.ContainsFunc(test.Others, isRepeat) {
			repeated++
		}
	}
	if v.HasBaseline || 2*repeated <= len(v.Tests) {
		return ""
	}
	return "Reports with numbers in their paths repeat the same tests, and were read as environments of one build. " +
		"If they are successive builds, name their folder with --builds."
}

// FailuresPerBuild is "2 1 0 3", oldest first, or empty with one build. A build's counts are of all its shards.
func FailuresPerBuild(report *snapshot.Report) string {
	if len(report.Window) == 0 {
		return ""
	}
	var counts []string
	runs := report.RunsIn(report.LastSeries())
	if len(runs) < 2 {
		return ""
	}
	for _, run := range runs {
		counts = append(counts, fmt.Sprint(report.Runs[run].Failing))
	}
	if name := report.Runs[runs[0]].SeriesName; name != "" && report.Build != "" {
		counts = append(counts, "(all of "+name+")")
	}
	return strings.Join(counts, " ")
}

// SeenSeries remembers whose failures per build have been shown.
type SeenSeries map[[2]string]bool

// First reports whether a report's counts are new, as the shards of a build share theirs.
func (c SeenSeries) First(report *snapshot.Report) bool {
	series := [2]string{report.Build, report.Path}
	if report.Build != "" && len(report.Window) > 0 {
		series[1] = fmt.Sprint(report.Runs[report.Window[0]].Series)
	}
	first := !c[series]
	c[series] = true
	return first
}
