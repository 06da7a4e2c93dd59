package runner

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
	"pytest-report-lsp/reportcore/view"
)

// Affected lists the failing tests, then the new ones, then the outdated ones. folders are those of the code.
func Affected(v *view.View, folders []string) (tests []*snapshot.Test) {
	outdated := slices.DeleteFunc(slices.Clone(v.Tests), func(test *snapshot.Test) bool {
		return !test.Outdated || test.Status.Failing() || test.Gone
	})
	for _, test := range slices.Concat(v.FailuresToRerun(), newTests(v, folders), outdated) {
		// The edit may have changed its parameters, and one id that pytest cannot find stops it.
		tests = append(tests, view.WholeFunction(test))
	}
	return tests
}

// NewInFolder lists the tests that have no result yet, if a name is that of a folder.
func NewInFolder(v *view.View, folders []string, name string) []*snapshot.Test {
	path, _ := filepath.Abs(name)
	path = disk.Real(path)
	folders = slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return !disk.Within(path, folder) })
	if len(folders) == 0 {
		return nil
	}
	return newTests(v, folders)
}

var function = plain.Regexp(`^\s*(?:async\s+)?def\s+(\w+)`)

// newTests finds pytest's tests that have no result, in the files that were written after the oldest result.
// It looks only among the known tests, since pytest may be told to pass over other folders.
func newTests(v *view.View, folders []string) (tests []*snapshot.Test) {
	known := map[string]map[string][]string{} // the classes of each function, by file
	var oldest time.Time
	top := ""
	for _, test := range v.Tests {
		path, name := test.Target.File, result.Function(test.Name)
		if !test.Report.Pytest || path == "" {
			continue
		}
		if known[path] == nil {
			known[path] = map[string][]string{}
		}
		if !slices.Contains(known[path][name], test.Target.Class) {
			known[path][name] = append(known[path][name], test.Target.Class)
		}
		if top == "" || test.When().Before(oldest) {
			oldest, top = test.When(), cmp.Or(top, filepath.Dir(path))
		}
		for !disk.Within(top, path) && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
	}
	for _, folder := range folders {
		if top == "" || !disk.Within(top, folder) {
			continue
		}
		entries, _ := disk.ReadDir(folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if known[path] == nil && !result.IsPytestFile(entry.Name()) {
				continue
			}
			if info, err := entry.Info(); err == nil && info.ModTime().After(oldest) {
				tests = append(tests, newTestsIn(v, path, known[path])...)
			}
		}
	}
	return tests
}

func newTestsIn(v *view.View, path string, known map[string][]string) (tests []*snapshot.Test) {
	file, lines := v.Text(path), map[string][]int{}
	var names []string
	for line := 0; file != nil && line < file.Lines(); line++ {
		if match := function().FindStringSubmatch(file.Line(line)); match != nil {
			if lines[match[1]] == nil {
				names = append(names, match[1])
			}
			lines[match[1]] = append(lines[match[1]], line)
		}
	}
	for _, name := range names {
		for i := 0; len(lines[name]) > len(known[name]) && i < len(lines[name]); i++ {
			tests = append(tests, v.DeclaredAt(path, lines[name][i])...)
		}
	}
	return tests
}
