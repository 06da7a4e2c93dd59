package collate_test

import (
	"strings"
	"testing"
	"time"
)

func TestOneRunInTwoFormatsIsOneTest(t *testing.T) {
	const traceback = ">   def test_x(self): pass\nE   assert 0\n\nt.py:4: AssertionError"
	p := newProject(t, "t.py", twoClasses)
	p.plugin(".", "FAIL t.py test_y")
	p.plugin(".", failX, passX, "FAIL t.py test_y")
	p.sameRun()
	p.junit("junit.xml", "FAIL t.TestB test_x "+traceback, "PASS t.TestA test_x", "FAIL t test_y")
	p.expect("t.py:4 test_x", "t.py:5 test_y broken FF")
	if shown := p.load(); shown.Summary.Total != 3 || shown.Notable[0].Message != traceback || len(shown.Notable[0].Target.Clues.Frames) != 1 {
		t.Errorf("%+v, %+v", shown.Summary, shown.Notable[0])
	}
}

func TestOnlyAnEditLetsOneReportEndAnothersFailure(t *testing.T) {
	all := []string{"t.py:1 test_a", "u.py:1 (collection error) file", "t.py:2 test_b"}
	for name, c := range map[string]struct {
		between func(*project)
		see     []string
	}{
		"at once":       {func(*project) {}, all},
		"a month later": {func(p *project) { p.now = p.now.Add(30 * 24 * time.Hour) }, all},
		"after an edit": {(*project).edit, []string{"t.py:2 test_b regressed PF", "t.py:1 test_a passed fixed FP"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "t.py", two, "u.py", two)
			p.junit("a.xml", "FAIL t test_a", "ERROR u (collection)", "PASS t test_b")
			c.between(p)
			p.junit("b.xml", "PASS t test_a", "FAIL t test_b", "PASS u test_a")
			p.expect(c.see...)
		})
	}
}

func TestAnOldFailureStaysAwayAfterASubsetRun(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.junit("junit.xml", "FAIL t test_a")
	p.edit()
	p.plugin(".", "PASS t.py test_a", "PASS t.py test_b")
	p.plugin(".", "PASS t.py test_b")
	p.expect("t.py:1 test_a passed fixed FP")
}

func TestAReportThatHadTheFailingRunOverrulesIt(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.plugin(".", "FAIL t.py test_a")
	p.sameRun()
	p.junit("junit.xml", "FAIL t test_a")
	p.plugin(".", "PASS t.py test_a")
	p.expect("t.py:1 test_a passed fixed FP")
}

func TestProjectsOfAMonorepoStayApart(t *testing.T) {
	p := newProject(t, "a/pytest.ini", "", "a/tests/t.py", two, "b/pytest.ini", "", "b/tests/t.py", two)
	p.plugin("a/report", "FAIL tests/t.py test_a")
	p.now = p.now.Add(2 * time.Hour)
	p.junit("b/junit.xml", "PASS tests.t test_a", "FAIL tests.t test_b")
	p.expect("a/tests/t.py:1 test_a", "b/tests/t.py:2 test_b")
}

func TestXMLOfTheSameRunGivesTheClass(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	both := func(plugin []string, junit ...string) {
		p.lastFailed(idA, idB)
		p.plugin(".", plugin...)
		p.sameRun()
		p.junit("junit.xml", junit...)
	}
	both([]string{failX, failX}, "FAIL t.TestA test_x assert 0", "FAIL t.TestB test_x assert 0")
	p.load()
	both([]string{failX}, "FAIL t.TestB test_x assert 0")
	p.expect("t.py:4 test_x broken FF", "t.py:2 test_x carried")
}

func TestAnAmbiguousFailureStaysUntilAllHaveRunElsewhere(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.plugin(".", failX)
	p.now = p.now.Add(2 * time.Hour)
	p.junit("junit.xml", "FAIL t.TestB test_x assert 0")
	p.expect("t.py:2 test_x ambiguous [2 4]", "t.py:4 test_x")
	p.edit()
	p.junit("junit.xml", "PASS t.TestA test_x", "PASS t.TestB test_x")
	p.expect("t.py:4 test_x passed fixed FP")
}

func TestNamingOneFailureDoesNotHideAnother(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.plugin(".", passX, passX)
	p.plugin(".", failX) // TestA's, whose XML nothing saw
	p.lastFailed(idA, idB)
	p.plugin(".", failX)
	p.sameRun()
	p.junit("junit.xml", "FAIL t.TestB test_x assert 0")
	p.expect("t.py:2 test_x ambiguous [2 4] carried", "t.py:4 test_x regressed PF")
}

func TestAGuessedFileClearsNoOtherProjectsFailure(t *testing.T) {
	p := newProject(t, "a/pytest.ini", "", "a/tests/t.py", two, "b/pytest.ini", "", "b/tests/t.py", two)
	p.plugin("a/report", "FAIL tests/t.py test_a")
	p.edit()
	p.plugin("report", "PASS tests/t.py test_a")
	p.expect("a/tests/t.py:1 test_a")
}

func TestAPassWithNoFileEndsAFailureOnlyInItsOwnSeries(t *testing.T) {
	const failing = `<testsuite><testcase classname="App" name="renders" file="x.js" line="1"><failure>no</failure></testcase></testsuite>`
	for report, stands := range map[string]bool{"b/junit.xml": true, "a/new/junit.xml": true, "a/old/junit.xml": false} {
		p := newProject(t, "a/x.js", "renders\n", "a/old/junit.xml", failing)
		p.load()
		p.edit()
		p.write(report, `<testsuite><testcase classname="App" name="renders"/></testsuite>`)
		if summary := p.load().Summary; (summary.Failed == 1) != stands || summary.Passed != 1 || summary.Carried != 0 {
			t.Errorf("after a pass in %s: %+v", report, summary)
		}
	}
}

func TestAFullRunClearsASharedNameBesideAParametrizedOne(t *testing.T) {
	p := newProject(t, "t.py", twoClasses+"class TestC:\n    def test_x(self, n): pass\n")
	p.plugin("old", "FAIL t.py test_x <t.TestA object at 0x1>", "FAIL t.py test_x <t.TestB object at 0x1>", "PASS t.py test_x[1]")
	p.edit()
	p.plugin("new", passX, passX, "PASS t.py test_x[1]")
	if summary := p.load().Summary; summary.Total != 3 || summary.Passed != 3 {
		t.Errorf("got %+v", summary)
	}
}

func TestLeavingTheCacheClearsTheXMLOfTheFailingRun(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.lastFailed(idB)
	p.plugin(".", passX, failX)
	p.sameRun()
	p.junit("junit.xml", "PASS t.TestA test_x", "FAIL t.TestB test_x assert 0")
	p.load()
	p.lastFailed()
	p.plugin(".", passX)
	if summary := p.load().Summary; summary.Failing() != 0 || summary.Carried != 0 || summary.Passed == 0 {
		t.Errorf("got %+v", summary)
	}
}

func TestEachEnvironmentsErrorIsShown(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.junit("py/311.xml", "FAIL t test_a ImportError: tomllib")
	p.junit("py/312.xml", "FAIL t test_a KeyError: 1")
	shown := p.load()
	test := shown.Notable[0]
	if got, want := shown.Message(test, shown.Place(test)), "failed in py/312.xml, another error in py/311.xml"; !strings.Contains(got, want) {
		t.Errorf("got %q", got)
	}
	if text := shown.CaseMarkdown(test); !strings.Contains(text, "tomllib") || !strings.Contains(text, "KeyError") {
		t.Errorf("got %q", text)
	}
}
