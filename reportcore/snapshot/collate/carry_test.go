package collate_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
)

const two = "def test_a(): pass\ndef test_b(): pass\n"

func TestAFailureIsCarriedUntilItPassesOrIsGone(t *testing.T) {
	p := newProject(t, "t.py", two+"def test_c(): pass")
	p.plugin(".", "FAIL t.py test_a assert 0", "PASS t.py test_b", "FAIL t.py test_c")
	p.plugin(".", "PASS t.py test_b")
	p.expect("t.py:1 test_a carried", "t.py:3 test_c carried")
	if shown := p.load(); shown.Notable[0].Message != "assert 0" || shown.Summary.Carried != 2 || shown.Summary.Total != 1 {
		t.Errorf("%+v, %+v", shown.Notable[0].Case, shown.Summary)
	}
	p.write("t.py", two)
	p.plugin(".", "PASS t.py test_a")
	p.expect("t.py:1 test_a passed fixed FP")
}

func TestParameterSiblings(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.plugin(".", "FAIL t.py test_a[1]", "PASS t.py test_a[2]", "FAIL t.py test_b[1]")
	p.plugin(".", "PASS t.py test_a[2]")
	p.expect("t.py:1 test_a[1] carried", "t.py:2 test_b[1] carried")
	p.plugin(".", "PASS t.py test_a[3]")
	p.expect("t.py:2 test_b[1] carried")
}

func TestCollectionErrors(t *testing.T) {
	const broken = "ERROR a/t.py (collection) a/t.py:1: in <module>\n    import gone\nE   ModuleNotFoundError: No module named 'gone'"
	p := newProject(t, "a/t.py", "import gone\n"+two, "a/conftest.py", "", "u.py", two)
	p.plugin(".", "FAIL a/t.py test_a")
	p.plugin(".", broken)
	p.expect("a/t.py:1 (collection error)", "a/t.py:2 test_a carried")
	p.plugin(".", "ERROR a (collection)")
	p.plugin(".", "PASS u.py test_a")
	p.expect("a/t.py:2 test_a carried", "a/t.py:1 (collection error) carried", "a/conftest.py:1 (collection error) file carried")
	p.edit()
	p.plugin(".", "PASS a/t.py test_b")
	p.expect("a/t.py:2 test_a carried")
	// The file was whole in between, so this is no streak.
	p.edit()
	p.plugin(".", broken)
	p.expect("a/t.py:1 (collection error) regressed FPF", "a/t.py:2 test_a carried")
}

func TestARenamedTestIsNotTakenForALibrarys(t *testing.T) {
	const class = "class TestA(lib.Base):\n    def test_b(self): pass\n"
	p := newProject(t, "t.py", class+"    def test_a(self): pass\n")
	p.junit("junit.xml", "FAIL t.TestA test_a t.py:3: AssertionError", "FAIL t.TestA test_lib /usr/lib/python3.11/lib.py:9: KeyError")
	p.write("t.py", class)
	p.expect("t.py:1 test_a file", "t.py:1 test_lib")
	p.junit("junit.xml", "PASS t.TestA test_b")
	p.expect("t.py:1 test_lib carried")
}

func TestARunCountsOnce(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.plugin(".", "FAIL t.py test_a")
	p.load()
	p.must(clock.SetFileTime(filepath.Join(p.dir, "output.json"), clock.Now()))
	p.expect("t.py:1 test_a")
	p.plugin(".", "FAIL t.py test_a")
	p.expect("t.py:1 test_a broken FF")
	p.must(os.RemoveAll(filepath.Join(p.dir, "archive")))
	p.expect("t.py:1 test_a broken FF")
}

func TestAnUndatedReportIsNewOnlyAfterAnotherRun(t *testing.T) {
	p := newProject(t, "t.py", two)
	for _, outcome := range []string{"<failure/>", "<failure/>", "", "", "<failure/>", "<failure/>"} {
		p.write("junit.xml", `<testsuite name="pytest"><testcase classname="t" name="test_a">`+outcome+"</testcase></testsuite>")
		p.load()
	}
	p.expect("t.py:1 test_a flaky FPF")
}

func TestForgettingOutlastsTheArchive(t *testing.T) {
	const a, b = "t.py:1 test_a broken FFF", "t.py:2 test_b carried broken FF"
	for name, c := range map[string]struct {
		test    int // 1 + its index
		history bool
		see     []string
	}{
		"a carried failure": {2, false, []string{a}},
		"a test's history":  {1, true, []string{"t.py:1 test_a", b}},
		"the report":        {0, false, []string{"t.py:1 test_a"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "t.py", two)
			p.plugin(".", "FAIL t.py test_a", "FAIL t.py test_b")
			p.plugin(".", "FAIL t.py test_a", "FAIL t.py test_b")
			p.plugin(".", "FAIL t.py test_a")
			p.expect(a, b)
			p.session(func(workspace *reportcore.Workspace, loaded *snapshot.Snapshot) {
				workspace.Forget(reportcore.Forgetting{Test: append([]*snapshot.Test{nil}, loaded.Notable...)[c.test], History: c.history})
			})
			p.expect(c.see...)
			p.plugin(".", "FAIL t.py test_b")
			if notable := p.load().Notable; len(notable) != 2 || notable[0].Name != "test_b" {
				t.Errorf("a new failure is hidden: %v", notable)
			}
		})
	}
}

func TestPytestsCacheStandsInForAReport(t *testing.T) {
	p := newProject(t, "t.py", twoClasses+"class TestC(lib.Base): pass\n", "u.py", "")
	p.lastFailed(idB, "t.py::test_y[a::b]", "t.py::TestA", "u.py", "t.py::test_gone", "t.py::TestC::test_gone", "gone.py::test_x")
	// TestC may have any test, as its base is out of sight.
	p.expect("t.py:1 (collection error)", "t.py:4 test_x", "t.py:6 test_gone", "t.py:5 test_y[a::b]", "u.py:1 (collection error) file")
}

func TestACacheThatComesJustAfterItsReportIsNoPlainRun(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.lastFailed("t.py::test_a")
	p.junit("py312.xml", "FAIL t test_a")
	p.load()
	p.junit("py311.xml", "PASS t test_a", "FAIL t test_b")
	p.load()
	p.sameRun()
	p.lastFailed("t.py::test_b")
	p.expect("t.py:1 test_a", "t.py:2 test_b")
	p.now = p.now.Add(time.Minute)
	p.lastFailed() // by a plain run, which continues py311
	p.expect("t.py:1 test_a", "t.py:2 test_b passed fixed FP")
}

func TestAPlainRunContinuesARunThatEndedNoTest(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.lastFailed("t.py::test_a")
	p.junit("py312.xml", "FAIL t test_a")
	p.load()
	// This is what pytest writes when its first test is interrupted.
	p.write("py311.xml", `<testsuite name="pytest" timestamp="`+p.now.Format(time.RFC3339Nano)+`"><testcase time="0.000"/></testsuite>`)
	p.lastFailed()
	p.expect("t.py:1 test_a")
}
