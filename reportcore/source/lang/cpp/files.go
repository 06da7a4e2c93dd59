package cpp

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
)

// files finds the files of one report's tests.
type files struct {
	*locate.Resolver
	project func() string // the folder of a C++ build, or empty
}

// Suites uses the path that GoogleTest and doctest give,
// or else looks for a report's names in the project's test files.
func (Language) Suites(resolver *locate.Resolver) locate.Suites {
	return &files{resolver, sync.OnceValue(func() string {
		// Each folder of a project can have its own list, so the outermost is wanted.
		for _, folder := range slices.Backward(resolver.Chain) {
			if disk.Within(folder, resolver.ReportDir) && slices.ContainsFunc(buildFiles,
				func(name string) bool { return resolver.Project.IsFile(filepath.Join(folder, name)) }) {
				return folder
			}
		}
		return ""
	})}
}

var buildFiles = []string{cmakeLists, "meson.build", "configure.ac", "MODULE.bazel"}

func scopeOf(c *result.Case) string {
	if c.Suite == c.Name || Cpp.Owns(c.Suite) {
		return ""
	}
	return c.Suite
}

// Certain does not use CppUnit's path, which is that of the assertion, and is given for failures alone.
func (f *files) Certain(c *result.Case, _ result.Naming) (file, scope string) {
	if paths := f.candidates(c); len(paths) == 1 {
		return paths[0], scopeOf(c)
	}
	return "", ""
}

func (f *files) candidates(c *result.Case) []string {
	spelt := cmp.Or(c.More().File, c.Suite)
	if c.Suite != "" && Cpp.Owns(spelt) && strings.ContainsAny(spelt, `/\`) {
		return f.Path(spelt, "")
	}
	// These are how CppUnit, CTest and Catch2 name their tests.
	folder := f.project()
	familiar := c.Suite == "" && strings.Contains(c.Name, "::") || c.Suite == c.Name ||
		strings.HasSuffix(c.Suite, ".global")
	if folder == "" && familiar {
		folder = f.Home()
	}
	if folder == "" || c.More().File != "" && !Cpp.Owns(spelt) {
		return nil
	}
	catalogue := Cpp.CatalogueOf(f.Resolver, folder)
	names, _ := spellings(scopeOf(c), c.Name)
	testCase, _, _ := strings.Cut(c.Name, "/")
	for _, name := range append(names, testCase) {
		if paths := catalogue.Files(name); len(paths) > 0 {
			return paths
		}
	}
	return nil
}

// Guess goes by the trace.
func (f *files) Guess(test locate.Test) bool {
	return Cpp.Guess(test, scopeOf(test.Case), Cpp.Frames(test.Message))
}
