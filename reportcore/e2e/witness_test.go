//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	rightSum  = "def add(a, b):\n    return a + b\n"
	wrongSum  = "def add(a, b):\n    return a - b\n"
	sumsTests = `import os, pausing, sums
def test_add():
    assert sums.add(1, 1) == 2
def test_other():
    pausing.pause()
def test_last():
    assert "FAIL" not in os.environ
`
)

func newSums(t *testing.T, files ...string) *terminal {
	t.Parallel()
	return newTerminal(t, append([]string{"sums.py", rightSum, "test_sums.py", sumsTests}, files...)...)
}

func (s *terminal) pausePytest(env ...string) pausedRun {
	command := s.command(wheelTool(s.T, "pytest"))
	command.Env = append(command.Env, env...)
	return s.pause(command)
}

func TestCoverageFailsTheRun(t *testing.T) {
	s := newSums(t, "unused.py", "print()\n")
	s.pytest(1, "-p", "pytest_cov", "--cov=.", "--cov-fail-under=100")
	s.expect("failed", "is under the required 100%", "!100% pass rate")
	s.pytest(0, "-p", "pytest_cov", "-W", "error")
	s.expect("failed", "is under the required 100%")
	s.pytest(0, "-p", "pytest_cov", "-k", "test_add")
	s.expect("failed", "is under the required 100%")
	s.pytest(0, "-p", "pytest_cov")
	s.expect("passed")
}

func TestAnUnusedSnapshotFailsTheRun(t *testing.T) {
	s := newSums(t, "__snapshots__/test_sums.ambr", "# serializer version: 1\n# name: test_gone\n  1\n# ---\n")
	s.pytest(1, "-p", "syrupy")
	s.expect("failed", "1 snapshot is unused")
}

func TestPytestExitFailsTheRun(t *testing.T) {
	s := newSums(t, "conftest.py", `import os, pytest
@pytest.fixture(scope="session", autouse=True)
def database():
    if "DOWN" in os.environ:
        pytest.exit("no database")
`)
	s.pytest(0)
	s.env = append(s.env, "DOWN=1")
	s.pytest(2)
	s.expect("failed", "pytest.exit: no database")
	s.pytest(5, "-k", "nothing")
	s.expect("failed", "pytest.exit: no database")
	s.env = s.env[:len(s.env)-1]
	s.pytest(0)
	s.expect("passed")
}

func TestCtrlCBeforeTheFirstResult(t *testing.T) {
	s := newSums(t, "conftest.py", `import os
def pytest_runtest_call():
    if "STOP" in os.environ:
        raise KeyboardInterrupt
`)
	s.pytest(0)
	s.env = append(s.env, "STOP=1")
	s.pytest(2)
	s.expect("unfinished", "0 of 3 ran", "!pytest has run since")
}

func TestAPausedRunHidesNoLaterFailure(t *testing.T) {
	s := newSums(t)
	paused := s.pausePytest()
	s.expect("unfinished", "running 1/3")
	s.write("sums.py", wrongSum)
	s.pytest(1)
	s.expect("failed", "test_add", "!fixed")
	paused.finish()
	s.expect("failed", "test_add", "!fixed")
}

func TestARunThatDiedInAContainer(t *testing.T) {
	s := newSums(t)
	paused := s.pausePytest()
	// A container's pytest is often its process 1, and the host's process 1 never ends.
	logs, _ := filepath.Glob(filepath.Join(s.dir, ".pytest_cache/d/report-lsp/*.jsonl"))
	log, err := os.ReadFile(logs[0])
	must(t, err)
	before, after, _ := strings.Cut(string(log), `"pid":`)
	must(t, os.WriteFile(logs[0], []byte(before+`"pid":1`+strings.TrimLeft(after, "0123456789")), 0o600))
	s.expect("unfinished", "running 1/3")
	paused.kill()
	s.expect("unfinished", "interrupted", "test_other", "!running")
	s.write("sums.py", wrongSum)
	s.pytest(1)
	s.expect("failed", "test_add", "!fixed", "!running")
}

func TestASlowRunFailsAfterAQuickOne(t *testing.T) {
	s := newSums(t)
	slow := s.pausePytest("FAIL=1")
	s.pytest(0, "-k", "last")
	slow.finish()
	s.expect("failed", "test_last", "!fixed")
}

func TestPartialRunsAreNotGreen(t *testing.T) {
	s := newSums(t)
	s.pytest(0, "-k", "other")
	s.expect("partial")
	if page := s.expectExit(0, binary, "status", "--format", "markdown"); strings.Contains(page, "All tests passed") {
		t.Error(page)
	}
	s.pytest(0)
	s.expect("passed")
	s.write("sums.py", wrongSum)
	s.pytest(0, "-k", "other")
	s.expect("partial", "2 not run since your edits")
	s.pytest(1, "-x")
	s.expect("failed", "1 of 3 ran", "!pass rate")
}

func TestANewTestThatNeverRan(t *testing.T) {
	s := newSums(t)
	s.pytest(0)
	s.write("test_sums.py", sumsTests+"def test_new():\n    assert 0\n")
	s.pytest(0, "-k", "not new")
	s.expect("partial")
}

func TestTheFolderOfAllTestsIsAWholeRun(t *testing.T) {
	t.Parallel()
	s := newTerminal(t, "sums.py", rightSum, "tests/test_sums.py", sumsTests)
	s.pytest(0, "tests")
	s.expect("passed")
	s.write("more/test_more.py", "def test_more():\n    assert 0\n")
	s.pytest(0, "tests")
	s.expect("partial")
}

func TestASyntaxErrorIsAFailure(t *testing.T) {
	s := newSums(t)
	s.pytest(0)
	s.write("test_bad.py", "def test_(\n")
	s.pytest(2)
	s.expect("failed", "test_bad.py:1", "!interrupted")
}

func TestADeselectedFailureStays(t *testing.T) {
	s := newSums(t, "test_parts.py", "import pytest\n@pytest.mark.parametrize('n', [0, 1])\ndef test_n(n): assert n\n",
		"conftest.py", `import os
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if item.name != os.environ.get("OTHER_SHARD")]
`)
	s.pytest(1)
	s.env = append(s.env, "OTHER_SHARD=test_n[0]")
	s.pytest(0)
	s.expect("failed", "test_n[0]")
	s.write("sums.py", rightSum+"LIMIT = 1\n")
	s.pytest(0)
	s.expect("partial", "test_n[0]")
}

func TestOnlyARunOfEveryParameterReplacesOne(t *testing.T) {
	const test = "import pytest\n@pytest.mark.parametrize('n', %s)\ndef test_n(n): assert n\n"
	s := newSums(t, "test_parts.py", fmt.Sprintf(test, "[0, 1]"))
	s.pytest(1)
	s.write("test_parts.py", fmt.Sprintf(test, "[0, 1, 2, 3]"))
	s.pytest(0, "test_parts.py::test_n[2]")
	s.expect("partial", "test_n[0]")
	s.pytest(0, "-k", "3")
	s.expect("partial", "test_n[0]")
	s.write("test_parts.py", fmt.Sprintf(test, "[1, 4]"))
	s.pytest(0, "test_parts.py")
	s.expect("partial", "!test_n[0]")
}

func TestBreakFixAndBreakWithNoEditor(t *testing.T) {
	// This suite rewrites a tracked file with the same bytes.
	s := newSums(t, "data.txt", "same", "test_data.py", "def test_data():\n    open('data.txt', 'w').write('same')\n")
	s.expectExit(0, "git", "add", ".")
	for i, text := range []string{rightSum, wrongSum, rightSum, wrongSum} {
		s.write("sums.py", text)
		s.pytest(i % 2)
	}
	s.expect("failed", "sums.py:2", "!flaky")
}

func TestAnUpgradeIsNoFlake(t *testing.T) {
	s := newSums(t, "test_dep.py", "import dep\ndef test_dep():\n    assert dep.VERSION == '1.0'\n")
	s.pytest(0)
	s.install("2.0")
	s.expect("partial")
	s.pytest(1)
	s.expect("failed", "dep 1.0 → 2.0")
	s.install("1.0")
	s.pytest(0)
	s.expect("passed", "!flaky")
	s.install("2.0")
	s.write("sums.py", rightSum+"def unrelated():\n    pass\n")
	s.pytest(1)
	s.expect("failed", "dep 1.0 → 2.0", "!flaky", "!sums.py:")
}

func TestAConfigurationInAFolderOfItsOwn(t *testing.T) {
	t.Parallel()
	s := newTerminal(t, "config/pytest.ini", "[pytest]\n",
		"one/test_same.py", "def test_twin():\n    assert 0\n", "two/test_same.py", "def test_twin():\n    pass\n")
	s.pytest(1, "-c", "config/pytest.ini", "--import-mode=importlib", "one", "two")
	s.expect("failed", "one/test_same.py:1", "1 passed", "!gone", "!two/test_same.py")
}

func TestTheCommandStaysOutOfTheLog(t *testing.T) {
	s := newSums(t)
	s.env = append(s.env, "PYTEST_ADDOPTS=-o junit_suite_name=secret-one")
	s.pytest(0, "-o", "junit_family=xunit1", "--junit-prefix=secret-two")
	logs, _ := filepath.Glob(filepath.Join(s.dir, ".pytest_cache/d/report-lsp/*.jsonl"))
	log, err := os.ReadFile(logs[0])
	must(t, err)
	if command := s.notes()[0].Command; strings.Contains(string(log), "secret") ||
		!strings.HasSuffix(command.Addopts, "secret-one") || len(command.Args) != 3 {
		t.Errorf("%+v\n%s", command, log)
	}
}

func TestAWitnessThatCannotWorkCostsTheRunNothing(t *testing.T) {
	s := newSums(t, "test_child.py", "import os, pytest\ndef test_alone():\n    pytest.raises(OSError, os.wait)\n")
	// Not even root can make a folder under a file.
	for _, fault := range []string{"PYTEST_REPORT_LSP_BINARY=/no/such/program", "XDG_STATE_HOME=" + os.DevNull} {
		command := s.command(wheelTool(t, "pytest"), "-q", "-W", "error")
		command.Env = append(command.Env, fault)
		if out := expectExit(t, command, 0); strings.Count(out, "\n") != 2 {
			t.Error(out)
		}
		s.expect("passed", "4 passed")
	}
}

func TestStaleResultsStayStaleWhileARunGoesOn(t *testing.T) {
	s := newSums(t)
	s.pytest(0)
	s.write("sums.py", rightSum+"LIMIT = 1\n")
	paused := s.pausePytest()
	defer paused.finish()
	for _, row := range status(t, s.dir, s.env...) {
		if row.Outdated != (row.Name != "test_add") {
			t.Errorf("%s is outdated: %v", row.Name, row.Outdated)
		}
	}
	s.expect("unfinished")
}

func TestPartialRunsWithJUnitAlone(t *testing.T) {
	s := newSums(t)
	s.env = append(s.env, "PYTEST_REPORT_LSP_OFF=1")
	s.expectExit(0, wheelTool(t, "pytest"), "--junitxml=junit.xml", "-k", "other")
	s.expect("partial")
	// JUnit XML has no sign of a Ctrl-C in a fixture.
	s.write("conftest.py", "def pytest_runtest_setup(item):\n    if 'last' in item.name: raise KeyboardInterrupt\n")
	s.expectExit(2, wheelTool(t, "pytest"), "--junitxml=junit.xml")
	if outcome := s.outcome(); outcome == "passed" {
		t.Error(outcome)
	}
}

func TestOtherOptionsAreAnotherSeries(t *testing.T) {
	s := newSums(t, "test_old.py", "import warnings\ndef test_old():\n    warnings.warn('old')\n")
	s.pytest(1, "-W", "error")
	s.pytest(0)
	s.expect("failed", "fails only with -W error", "!flaky")
	s.witnessed(func() { s.expectExit(1, binary, "rerun", "--failed") })
	s.write("test_old.py", "import warnings\ndef test_old():\n    warnings.warn('old')\n    assert 0\n")
	s.pytest(1, "-W", "error")
	s.pytest(1)
	s.expect("failed", "another error with -W error")
}

func TestARerunRepeatsSwitchesAndAsksForOtherVariables(t *testing.T) {
	s := newSums(t, "conftest.py", "import os\nos.environ['MADE_HERE'] = 'word'\nos.environ.get('DB_URL')\n")
	plain := s.env
	s.pytest(0)
	s.env = append(slices.Clip(plain), "FAIL=1", "DB_URL=postgres://me:swordfish@db")
	s.pytest(1)
	s.env = plain
	s.expect("failed", "$DB_URL, $FAIL changed since it last passed")
	s.witnessed(func() {
		if said := s.expectExit(1, binary, "rerun", "--failed"); !strings.Contains(said, "ran with $DB_URL set.") {
			t.Error(said)
		}
	})
	s.pytest(0)
	s.expect("passed", "!flaky")
}

// Python takes its bytecode for current while the source has the same size, and a time in the same second.
func TestARerunAfterAQuickEditRunsTheNewCode(t *testing.T) {
	s := newSums(t)
	s.env = append(s.env, "PYTHONDONTWRITEBYTECODE=")
	path := filepath.Join(s.dir, "sums.py")
	before, err := os.Stat(path)
	must(t, err)
	s.pytest(0)
	s.write("sums.py", wrongSum)
	must(t, os.Chtimes(path, time.Time{}, before.ModTime()))
	// As if it had been compiled at once, however slow this machine is.
	compiled, _ := filepath.Glob(filepath.Join(s.dir, "__pycache__", "sums.*"))
	must(t, os.Chtimes(compiled[0], time.Time{}, before.ModTime()))
	s.witnessed(func() { s.expectExit(1, binary, "rerun", "--affected") })
	s.expect("failed", "test_add")
}
