package python

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
)

var testDef = plain.Regexp(`^\s*(?:async\s+)?def\s+(test\w*)`)

// HasOtherTests reports whether the source has a test that is not among those that ran, in their files or in the test
// files beside them. ran has the names of the functions, by the path of their file.
func HasOtherTests(f *locate.Sources, ran map[string]map[string]bool) bool {
	paths, listed := slices.Collect(maps.Keys(ran)), map[string]bool{}
	for path := range ran {
		folder := filepath.Dir(path)
		if listed[folder] {
			continue
		}
		listed[folder] = true
		entries, _ := disk.ReadDir(folder)
		for _, entry := range entries {
			name, other := entry.Name(), filepath.Join(folder, entry.Name())
			if strings.HasPrefix(name, "test_") && strings.HasSuffix(name, ".py") && ran[other] == nil {
				paths = append(paths, other)
			}
		}
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		file := f.File(path)
		return file != nil && strings.HasSuffix(path, ".py") && !ran[path][result.ModuleSkipped] &&
			hasOtherTest(f, file, ran[path])
	})
}

func hasOtherTest(f *locate.Sources, file *source.File, ran map[string]bool) bool {
	for line := range file.Lines() {
		text := file.Line(line)
		if !strings.Contains(text, "def test") {
			continue
		}
		// A fixture can have a test's name.
		isFixture := line > 0 && strings.Contains(file.Line(line-1), "fixture")
		if match := testDef().FindStringSubmatch(text); match != nil && !ran[match[1]] && !isFixture {
			if name, targets := (Language{}).TestsAt(f, file, line); name == match[1] && len(targets) > 0 {
				return true
			}
		}
	}
	return false
}
