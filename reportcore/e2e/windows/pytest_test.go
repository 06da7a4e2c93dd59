//go:build e2e && windows

package e2e

import (
	"bufio"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore"
)

const (
	shop      = "def net():\n    return 10\n\n\ndef tax():\n    return 2\n\n\ndef name():\n    return 'cart'\n"
	shopTests = `import shop


def test_total():
    assert shop.net() + shop.tax() == 12


def test_name():
    assert shop.name()


def test_nothing():
    pass
`
	testFile = "tests/test_shop.py"
)

var wrongTax = strings.Replace(shop, "return 2", "return 30", 1)

func newShop(t *testing.T, source string) *project {
	return newProject(t, "", "pytest.ini", "[pytest]\npythonpath = src\n", "src/shop.py", source, testFile, shopTests)
}

func TestAFailureIsShownWitnessedAndRunAgain(t *testing.T) {
	p := newShop(t, shop)
	p.witnessed(0, "pytest", "--strict-markers")
	// Only now, as pytest makes its cache by renaming a folder, and Wine 8 goes on telling changes by the old name.
	editor := p.openEditor()
	pytest, err := exec.LookPath("pytest")
	p.must(err)
	if note := p.notes()[0]; !strings.EqualFold(note.Command.Program, pytest) || note.Command.Dir != p.dir ||
		!slices.Equal(note.Command.Args, []string{"--strict-markers"}) || note.Packages == 0 {
		t.Errorf("the witness noted %+v", note)
	}

	p.write("src/shop.py", wrongTax)
	p.dir = strings.ToLower(p.dir[:1]) + p.dir[1:] // As in VS Code's terminal.
	p.witnessed(1, "pytest", "--strict-markers")
	editor.awaitError(testFile, "== 12")
	p.cli(1, "status", "--exit-code").says(testFile+":4", "[new failure] test_total", "src/shop.py:6")
	p.witnessed(1, reportcore.Name, "rerun", `.\tests\test_shop.py::test_total`).says("--strict-markers", "1 failed in")

	p.write("src/shop.py", shop)
	p.witnessed(0, reportcore.Name, "rerun", `tests\test_shop.py:5`).says("1 passed in")
	editor.awaitError(testFile, "")
}

func TestAChangedPackageIsNamed(t *testing.T) {
	p := newProject(t, "", "pytest.ini", "[pytest]\npythonpath = ../site-packages\n",
		"test_dep.py", "import dep\n\n\ndef test_dep():\n    assert dep.WORKS\n",
		"../site-packages/dep.py", "WORKS = True\n", "../site-packages/dep-1.0.dist-info/METADATA", "")
	p.witnessed(0, "python", "-m", "pytest")
	p.run(0, "cmd", "/c", "ren", `..\site-packages\dep-1.0.dist-info`, "dep-2.0.dist-info")
	p.write("../site-packages/dep.py", "WORKS = False\n")
	p.witnessed(1, "python", "-m", "pytest")
	p.cli(0, "status").says("dep 1.0 → 2.0")
}

func TestOnlyAffectedTestsRun(t *testing.T) {
	p := newShop(t, shop)
	p.witnessed(0, "pytest", "-n2")
	p.cli(0, "rerun", "--affected").says("No test fails, is new or is outdated.")
	p.write("src/shop.py", strings.Replace(shop, "cart", "basket", 1))
	p.witnessed(0, reportcore.Name, "rerun", "--affected").says("test_name", "1 passed in")
	p.cli(0, "status", "--exit-code")
}

func TestWatchRunsTheTestsOfEachSave(t *testing.T) {
	p := newShop(t, shop)
	p.witnessed(0, "pytest")
	watch := p.command(reportcore.Name, "rerun", "--affected", "--watch")
	printed, err := watch.StdoutPipe()
	p.must(errors.Join(err, watch.Start()))
	defer func() { _, _ = watch.Process.Kill(), watch.Wait() }()
	lines := bufio.NewScanner(printed)
	untilItWaits := func() (text string) {
		for !strings.Contains(text, "Waiting for a save") && lines.Scan() {
			text += lines.Text() + "\n"
		}
		return text
	}
	untilItWaits()
	p.write("src/shop.py", wrongTax)
	output{t, untilItWaits()}.says("1 failed in", "[new failure] test_total")
	p.write("src/shop.py", shop)
	output{t, untilItWaits()}.says("1 passed in", "!failing")
}

func TestDiagnoseFindsTheEdit(t *testing.T) {
	p := newShop(t, shop)
	p.witnessed(0, "pytest")
	p.write("src/shop.py", strings.Replace(wrongTax, "return 10", "return 5 + 5", 1))
	p.witnessed(1, "pytest")
	p.cli(0, "diagnose", "test_total").says("src/shop.py:6", "!src/shop.py:2")
}

func TestClearingTheCacheWhileTheServerWatches(t *testing.T) {
	p := newShop(t, wrongTax)
	p.witnessed(1, "pytest")
	editor := p.openEditor()
	editor.awaitError(testFile, "== 12")
	p.write("src/shop.py", shop)
	p.witnessed(0, "pytest", "--cache-clear").says("3 passed in", "!Warning")
	editor.awaitError(testFile, "")
	p.write("src/shop.py", wrongTax)
	p.witnessed(1, "pytest", "--cache-clear").says("!Warning")
	editor.awaitError(testFile, "== 12")
}
