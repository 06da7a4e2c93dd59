package python

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

// workspace makes empty files in a repository, and returns a Project on its folder "w".
func workspace(t *testing.T, files string) (top string, project *locate.Project) {
	top = t.TempDir()
	index := map[string][]string{}
	for _, name := range strings.Fields(".git/HEAD w/README " + files) {
		path := filepath.Join(top, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(name, "w/") {
			index[filepath.Base(path)] = append(index[filepath.Base(path)], path)
		}
	}
	return top, &locate.Project{Folders: []string{filepath.Join(top, "w")}, Index: func(base string) []string {
		return index[base]
	}}
}

func short(top string, paths ...string) string {
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(paths, " "), top+string(filepath.Separator), ""))
}

func suitesOf(project *locate.Project, reportDir string, run *result.Run) *suites {
	return Language{}.Suites(locate.NewResolver(project, locate.NewSources(source.NewCache().Get, Language{}.Enclosing),
		reportDir, run)).(*suites)
}

func TestSuites(t *testing.T) {
	const monorepo = "w/a/pytest.ini w/a/tests/x.py w/b/pytest.ini w/b/tests/x.py w/b/tests/y.py"
	for name, c := range map[string]struct {
		files, reportDir, suites string
		want                     string // for the first suite: its file, its class and its rivals
	}{
		"the workspace":          {"w/tests/x.py w/lib/tests/x.py", "w/report", "tests/x.py", "w/tests/x.py"},
		"the report's project":   {monorepo + " w/tests/x.py", "w/b/report", "tests/x.py", "w/b/tests/x.py"},
		"where most suites are":  {monorepo, "w/report", "tests/x.py tests/y.py", "w/b/tests/x.py"},
		"a tie":                  {monorepo, "w/report", "tests/x.py", "w/a/tests/x.py w/b/tests/x.py"},
		"a tie, to the nearest":  {"w/a/tests/x.py w/old/a/tests/x.py", "w/report", "tests/x.py", "w/a/tests/x.py"},
		"not in another project": {monorepo, "w/a/report", "tests/y.py", ""},
		"not by base name":       {"w/tests/unit/x.py w/tests/y.py", "w", "tests/api/x.py tests/y.py", ""},
		"a gone file has no double": {"w/tests/y.py w/tests/z.py w/old/tests/x.py", "w",
			"tests/x.py tests/y.py tests/z.py", ""},
		"above the workspace":      {"pytest.ini w/x.py", "w", "w/x.py", "w/x.py"},
		"a report from elsewhere":  {monorepo, "downloads", "tests/y.py", "w/b/tests/y.py"},
		"backslashes":              {"w/tests/x.py", "w", `tests\x.py`, "w/tests/x.py"},
		"a runner's path":          {"w/x.py w/tests/x.py", "w", "/home/runner/work/shop/tests/x.py", "w/tests/x.py"},
		"a drive":                  {"w/a/x.py w/b/x.py", "w", `D:\ci\b\x.py`, "w/b/x.py"},
		"out of the workspace":     {"x.py", "w", "../x.py", ""},
		"a class":                  {"w/x.py", "w", "x.py::TestA", "w/x.py TestA"},
		"a folder":                 {"w/tests/conftest.py", "w", "tests/", "w/tests/conftest.py"},
		"no file in site-packages": {"w/x.py", "w", "site-packages/./", ""},
		"dotted":                   {"w/tests/x.py", "w", "tests.x.TestA.TestB", "w/tests/x.py TestA::TestB"},
		"a dot in a folder":        {"w/tests/v1.2/x.py", "w", "tests.v1.2.x", "w/tests/v1.2/x.py"},
		"a folder named alike":     {"w/tests/x.py w/tests/x/data.txt", "w", "tests.x.TestA", "w/tests/x.py TestA"},
		"dotted, in a monorepo":    {monorepo, "w", "tests.x.TestA tests.y", "w/b/tests/x.py TestA"},
		"a prefix":                 {monorepo, "w/b", "py3.linux.tests.x.TestA", "w/b/tests/x.py TestA"},
		"a text doctest":           {"w/docs/guide.txt", "w", "docs.guide.txt", "w/docs/guide.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			top, project := workspace(t, c.files)
			run := &result.Run{Naming: result.PytestDotted}
			if strings.ContainsAny(c.suites, `/\:`) {
				run.Naming = result.PytestPath
			}
			for suite := range strings.FieldsSeq(c.suites) {
				run.Cases = append(run.Cases, result.Case{Suite: suite})
			}
			found := suitesOf(project, filepath.Join(top, c.reportDir), run).Suite(run.Cases[0].Suite)
			got := []string{found.File, found.Class}
			if found.Clues != nil {
				got = append(got, found.Clues.Rivals...)
			}
			if got := strings.Join(strings.Fields(short(top, got...)), " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestFitBreaksATie(t *testing.T) {
	top, project := workspace(t, "w/a/x.py w/b/x.py")
	run := &result.Run{Naming: result.PytestPath, Cases: []result.Case{{Suite: "x.py", Name: "test_b"}}}
	if err := os.WriteFile(filepath.Join(top, "w/b/x.py"), []byte("def test_b(): pass"), 0o600); err != nil {
		t.Fatal(err)
	}
	found := suitesOf(project, project.Folders[0], run).Suite("x.py")
	if short(top, found.File) != "w/b/x.py" || found.Clues != nil {
		t.Errorf("%+v", found)
	}
}

func TestTracebackPaths(t *testing.T) {
	top, project := workspace(t, "w/conftest.py w/tests/conftest.py w/tests/api/conftest.py "+
		"w/tests/api/x.py w/src/shop/utils.py w/src/shop/case.py")
	resolver := suitesOf(project, project.Folders[0], &result.Run{Naming: result.PytestPath})
	for path, want := range map[string]string{
		"tests/conftest.py":                       "w/tests/conftest.py",
		"conftest.py":                             "w/conftest.py",
		"x.py":                                    "w/tests/api/x.py",
		"../src/shop/utils.py":                    "w/src/shop/utils.py",
		"/app/tests/api/conftest.py":              "w/tests/api/conftest.py",
		"/app/conftest.py":                        "w/conftest.py",
		"/app/shop/utils.py":                      "w/src/shop/utils.py",
		`C:\ci\src\shop\utils.py`:                 "w/src/shop/utils.py",
		`\\host\share\tests\conftest.py`:          "w/tests/conftest.py",
		"/opt/other/utils.py":                     "",
		"/usr/lib/python3.11/unittest/case.py":    "",
		".venv/Lib/site-packages/shop/utils.py":   "",
		filepath.Join(top, "w/src/shop/utils.py"): "w/src/shop/utils.py",
	} {
		if got := short(top, resolver.Path(path, filepath.Join(top, "w/tests/api/x.py"))...); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
