package rerun

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/source/locate"
)

// Above is the nearest folder above a path that has one of some files, or empty.
func Above(sources *locate.Sources, path string, names ...string) string {
	for folder := filepath.Dir(path); path != "" && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if slices.ContainsFunc(names, func(name string) bool {
			return sources.File(filepath.Join(folder, name)) != nil
		}) {
			return folder
		}
	}
	return ""
}

// ByFolder groups the tests by the nearest folder that has one of some files. Those with none are left out.
func (r Request) ByFolder(names ...string) iter.Seq2[string, []Test] {
	groups := map[string][]Test{}
	for _, test := range r.Tests {
		if folder := Above(r.Sources, test.Target.File, names...); folder != "" {
			groups[folder] = append(groups[folder], test)
		}
	}
	return func(yield func(string, []Test) bool) {
		for _, folder := range slices.Sorted(maps.Keys(groups)) {
			if !yield(folder, groups[folder]) {
				return
			}
		}
	}
}

// Unique is a sorted copy without repeats.
func Unique(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
