//go:build e2e

package junit

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pytest-report-lsp/reportcore/result"
)

type expected struct {
	suite, name string
	status      result.Status
	retries     int32
	says        []string
}

// runPytest runs the real pytest on the sample project and reads out.xml.
func runPytest(t *testing.T, arguments string) *result.Run {
	t.Helper()
	archive, err := txtar.ParseFile("../../../../testdata/xml/pytest-project.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("pytest", strings.Fields("-p no:randomly --continue-on-collection-errors "+arguments)...)
	command.Dir = dir
	if strings.Contains(arguments, "--color=yes") {
		command.Env = append(os.Environ(), "PY_COLORS=1") // The flag alone does not reach tracebacks.
	}
	output, runErr := command.CombinedOutput()
	data, err := os.ReadFile(filepath.Join(dir, "out.xml"))
	if err != nil {
		t.Fatalf("%v\n%v\n%s", err, runErr, output)
	}
	run := read(t, data)
	if run.Naming != result.PytestDotted || run.Start.IsZero() {
		t.Errorf("naming %d, start %v", run.Naming, run.Start)
	}
	return run
}

func TestRealPytest(t *testing.T) {
	const a, junit = "tests.test_a", "--junitxml=out.xml "
	all := []expected{
		{a + ".TestA.TestInner", "test_method", result.Failed, 0, []string{"assert 1 == 7"}},
		{a, "test_third_try", result.Passed, 2, nil},
		{a, "test_never", result.Failed, 2, []string{"never"}},
		{a, "test_fail_and_teardown", result.Failed, 0, []string{"in the call", "in teardown"}},
		{a, "test_skip_and_teardown", result.Error, 0, []string{"in teardown"}},
		{a, "test_subtests", result.Failed, 0, []string{"subtest 0", "subtest 1"}},
		{a, "test_xfail", result.XFailed, 0, []string{"known"}},
		{a, "test_grouped[a@b]", result.Passed, 0, nil},
		{"tests.v1.2.test_dots", "test_dots", result.Passed, 0, nil},
		{"tests.test_broken", result.CollectionError, result.Error, 0, []string{"no_such_module"}},
		{"tests.test_skipped", result.ModuleSkipped, result.Skipped, 0, []string{"not here"}},
	}
	for name, scenario := range map[string]struct {
		arguments string
		want      []expected
	}{
		"default":   {junit + "tests", all},
		"renamed":   {junit + "-o junit_suite_name=unit -o junit_logging=all tests/v1.2", all[8:9]},
		"loadgroup": {junit + "-n 2 --dist loadgroup tests/test_a.py", all[:8]},
		"each": {junit + "--dist each --tx 2*popen tests/v1.2 tests/test_a.py::test_grouped",
			all[7:9]},
		"prefix": {junit + "--junit-prefix=p.q tests/v1.2 tests/test_broken.py", []expected{
			{"p.q.tests.v1.2.test_dots", "test_dots", result.Passed, 0, nil},
			{"p.q.tests.test_broken", result.CollectionError, result.Error, 0, nil},
		}},
		"colour": {junit + "--color=yes tests/test_a.py::TestA", []expected{
			{a + ".TestA.TestInner", "test_method", result.Failed, 0, []string{"\x1b[31mtests/test_a.py\x1b[0m:15"}},
		}},
		"interrupted": {junit + "other/test_interrupt.py", []expected{{"other.test_interrupt", "test_first", result.Passed, 0, nil}}},
		"plugin": {"--report-junit=out.xml tests/test_a.py::test_third_try tests/test_a.py::test_xfail",
			[]expected{all[1], all[6]}},
		"plugin collection": {"--report-junit=out.xml tests/test_broken.py tests/test_skipped.py", all[9:]},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cases := runPytest(t, scenario.arguments).Cases
			if len(cases) != len(scenario.want) {
				t.Errorf("%d cases, want %d: %+v", len(cases), len(scenario.want), cases)
			}
			for _, want := range scenario.want {
				if !slices.ContainsFunc(cases, func(c result.Case) bool {
					return c.Suite == want.suite && c.Name == want.name && c.Status == want.status && c.Retries == want.retries &&
						!slices.ContainsFunc(want.says, func(text string) bool { return !strings.Contains(c.Message, text) })
				}) {
					t.Errorf("no %+v in %+v", want, cases)
				}
			}
		})
	}
}

func TestRealPytestOutsideItsRootdir(t *testing.T) {
	cases := runPytest(t, "--junitxml=out.xml -o junit_family=xunit1 --rootdir=other tests/v1.2/test_dots.py").Cases
	if len(cases) != 1 || cases[0].Name != "test_dots" || !strings.HasSuffix(cases[0].More().File, "test_dots.py") || cases[0].More().Line != 1 {
		t.Errorf("got %+v", cases)
	}
}
