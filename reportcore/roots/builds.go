package roots

import (
	"maps"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/result"
)

// ofNewestBuilds drops the reports of each build that a later one follows. An exploration keeps no history.
func ofNewestBuilds(root string, reports []Report) []Report {
	byPattern, buildOf := map[string]map[string]*history.Build{}, map[string]*history.Build{}
	for _, report := range reports {
		_, path, pattern := history.BuildIn(root, report.Path)
		if path == "" {
			continue
		}
		if byPattern[pattern] == nil {
			byPattern[pattern] = map[string]*history.Build{}
		}
		if byPattern[pattern][path] == nil {
			byPattern[pattern][path] = &history.Build{Name: filepath.ToSlash(path)}
		}
		buildOf[report.Path] = byPattern[pattern][path]
		if report.Run != nil {
			buildOf[report.Path].Ran(result.At(report.Run.Start))
		}
	}
	newest := map[*history.Build]bool{nil: true}
	for _, byPath := range byPattern {
		builds := history.InOrder(slices.Collect(maps.Values(byPath)), func(b *history.Build) *history.Build { return b })
		newest[builds[len(builds)-1]] = true
	}
	return slices.DeleteFunc(reports, func(report Report) bool { return !newest[buildOf[report.Path]] })
}
