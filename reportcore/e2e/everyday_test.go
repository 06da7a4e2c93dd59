//go:build e2e && unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// everyday is a project whose results are looked at after each run of pytest.
type everyday struct {
	*testing.T
	dir string
}

func newEveryday(t *testing.T, tests string) everyday {
	t.Parallel()
	d := everyday{t, tempDir(t)}
	writeFiles(t, d.dir, "pytest.ini", "[pytest]\n", "test_a.py", tests)
	return d
}

func (d everyday) run(exit int, args []string, failures ...string) {
	d.Helper()
	expectExit(d.T, withPlugin(d.T, d.dir, nil, fromNewestPytest(d.T, "pytest"), args...), exit)
	expectFailures(d.T, load(d.T, d.dir), failures...)
}

func (d everyday) runWithoutPlugin(exit int, args []string, failures ...string) {
	d.Helper()
	command := exec.CommandContext(d.Context(), fromNewestPytest(d.T, "pytest"), args...)
	command.Dir, command.Env = d.dir, append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1")
	expectExit(d.T, command, exit)
	expectFailures(d.T, load(d.T, d.dir), failures...)
}

func TestMendingAFileFailsNoTestThatDidNotRun(t *testing.T) {
	const (
		passing = "def test_one(): pass\ndef test_two(): pass\ndef test_three(): pass\n"
		failing = "def test_one(): pass\ndef test_two(): assert 0\ndef test_three(): pass\n"
	)
	for name, c := range map[string]struct {
		run      func(everyday, int, []string, ...string)
		mended   string
		args     []string
		exit     int
		failures []string
	}{
		"-k":                           {everyday.run, passing, []string{"-k", "not two"}, 0, nil},
		"--collect-only":               {everyday.run, passing, []string{"--collect-only"}, 0, nil},
		"-k and JUnit":                 {everyday.runWithoutPlugin, passing, []string{"-k", "not two", "--junitxml=junit.xml"}, 0, nil},
		"--collect-only and no plugin": {everyday.runWithoutPlugin, passing, []string{"--collect-only"}, 0, nil},
		"failure and no report":        {everyday.runWithoutPlugin, failing, nil, 1, []string{"test_a.py:2 exact"}},
	} {
		t.Run(name, func(t *testing.T) {
			d, report := newEveryday(t, passing), []string{"--junitxml=junit.xml"}
			c.run(d, 0, report)
			writeFiles(t, d.dir, "test_a.py", passing+"def broken(:\n")
			c.run(d, 2, report, "test_a.py:4 exact")
			writeFiles(t, d.dir, "test_a.py", c.mended)
			// Without a pause, the new cache would be taken for the last run's.
			time.Sleep(1100 * time.Millisecond)
			c.run(d, c.exit, c.args, c.failures...)
		})
	}
}

func TestRemovedParameterEndsWithAWholeRun(t *testing.T) {
	withCases := func(cases string) string {
		return "import pytest\n@pytest.mark.parametrize('n', [" + cases + "])\ndef test_n(n): assert n != 2\n"
	}
	d := newEveryday(t, withCases("1, 2, 3"))
	d.run(1, nil, "test_a.py:3 exact")
	writeFiles(t, d.dir, "test_a.py", withCases("1, 3"))
	d.run(0, []string{"-k", "1"}, "test_a.py:3 exact")
	d.run(0, nil)
	d.run(0, []string{"-k", "1"})
}

func (d everyday) expectStatus(text string, shown bool) {
	d.Helper()
	if out := expectExit(d.T, exec.CommandContext(d.Context(), binary, "status", d.dir), 0); strings.Contains(out, text) != shown {
		d.Errorf("%q is shown: %v\n%s", text, !shown, out)
	}
}

func TestUndoneChangeLosesItsMark(t *testing.T) {
	const good = "price = 6\nprice += 1\nname = 'tea'\n"
	for name, broken := range map[string]string{
		"replaced": strings.Replace(good, "6", "5", 1),
		"removed":  strings.Replace(good, "price += 1\n", "", 1),
		"added":    good + "price = 0\n",
	} {
		t.Run(name, func(t *testing.T) {
			d := newEveryday(t, "import shop\ndef test_price(): assert shop.price == 7\n")
			writeFiles(t, d.dir, "shop.py", good)
			d.run(0, nil)
			writeFiles(t, d.dir, "shop.py", broken)
			d.run(1, nil, "test_a.py:2 exact")
			writeFiles(t, d.dir, "shop.py", "import os\n"+broken)
			d.expectStatus("began to fail", true)
			writeFiles(t, d.dir, "shop.py", good)
			d.expectStatus("began to fail", false)
		})
	}
}

func TestDeletedFileIsCalledGone(t *testing.T) {
	d := newEveryday(t, "def test_a(): assert 0\n")
	d.run(1, nil, "test_a.py:1 exact")
	must(t, os.Remove(filepath.Join(d.dir, "test_a.py")))
	d.expectStatus("its file is gone", true)
}

func TestSkippingAFileEndsItsFailures(t *testing.T) {
	for name, run := range map[string]func(everyday, int, []string, ...string){"plugin": everyday.run, "JUnit": everyday.runWithoutPlugin} {
		t.Run(name, func(t *testing.T) {
			const test = "\ndef test_a(): assert 0\n"
			d, report := newEveryday(t, test), []string{"--junitxml=junit.xml"}
			run(d, 1, report, "test_a.py:2 exact")
			writeFiles(t, d.dir, "test_a.py", "import pytest; pytest.importorskip('no_such_module')"+test)
			run(d, 5, report)
			writeFiles(t, d.dir, "test_a.py", test)
			run(d, 1, report, "test_a.py:2 exact")
		})
	}
}

func TestTreeOfThePluginsRunsKeepsItsNamesAndIDs(t *testing.T) {
	d := newEveryday(t, "def test_a(): pass\ndef test_b(): pass\n")
	var seen [2][]string
	for i := range seen {
		d.run(0, nil)
		out := expectExit(t, exec.CommandContext(t.Context(), binary, "tree", "--format", "json", d.dir), 0)
		seen[i] = regexp.MustCompile(`"(id|label)": ".*"`).FindAllString(out, -1)
	}
	if len(seen[0]) < 2 || !strings.Contains(seen[0][1], "/py3") || !slices.Equal(seen[0], seen[1]) {
		t.Errorf("first %q, then %q", seen[0], seen[1])
	}
}
