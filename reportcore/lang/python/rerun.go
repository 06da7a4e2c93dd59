package python

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/lang/rerun"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
)

// Pytest is the program that reruns Python's tests.
const Pytest rerun.Program = "pytest"

// Rerun runs tests from their workspace folder. Where a result could be of several tests, it runs them all.
func (Language) Rerun(request rerun.Request) []rerun.Command {
	var ids []string
	doctests := false
	for _, test := range request.Tests {
		path := test.Target.File
		if path == "" {
			if path, _, _ = strings.Cut(test.Suite, "::"); !IsSource(path) {
				continue
			}
		}
		path = rerun.Path(request.Folder, path)
		if strings.HasPrefix(test.Name, "(") {
			ids = append(ids, strings.TrimSuffix(path, "/conftest.py"))
			continue
		}
		function := result.Function(test.Name)
		doctests = doctests || IsSource(path) &&
			(strings.Contains(function, ".") || function+".py" == filepath.Base(path) && !strings.HasPrefix(function, "test"))
		for _, class := range classesOf(test) {
			ids = append(ids, strings.Join(slices.DeleteFunc([]string{path, class, test.Name}, func(part string) bool { return part == "" }), "::"))
		}
	}
	if len(ids) == 0 {
		return nil
	}
	if doctests {
		ids = slices.Insert(ids, 0, "--doctest-modules")
	}
	return []rerun.Command{{Dir: request.Folder, Program: Pytest, Args: ids}}
}

func classesOf(test rerun.Test) (classes []string) {
	for _, candidate := range test.Placement.Candidates {
		classes = append(classes, candidate.Class)
	}
	switch {
	case len(classes) > 0:
		return classes
	case test.Placement.Kind == locate.Exact:
		return []string{test.Placement.Class}
	}
	return []string{test.Target.Class}
}
