package collate_test

import (
	"strings"
	"testing"
	"time"
)

func TestOneRunInTwoFormatsIsOneTest(t *testing.T) {
	const traceback = ">   def test_x(self): pass\nE   assert 0\n\nt.py:4: AssertionError"
	p := newProject(t, "t.py", twins)
	p.plugin(".", "FAIL t.py test_y")
	p.plugin(".", failX, passX, "FAIL t.py test_y")
	p.now = p.now.Add(-time.Second)
	p.junit("junit.xml", "FAIL t.TestB test_x "+traceback, "PASS t.TestA test_x", "FAIL t test_y")
	p.expect("t.py:4 test_x", "t.py:5 test_y broken FF")
	if shown := p.load(); shown.Summary.Total != 3 || shown.Notable[0].Message != traceback || len(shown.Notable[0].Target.Clues.Frames) != 1 {
		t.Errorf("%+v, %+v", shown.Summary, shown.Notable[0])
	}
}

func TestReportsThatDisagree(t *testing.T) {
	for gap, see := range map[time.Duration][]string{
		50 * time.Minute:    {"t.py:1 test_a", "u.py:1 (collection error) file", "t.py:2 test_b"},
		70 * time.Minute:    {"t.py:2 test_b"},
		30 * 24 * time.Hour: {"t.py:2 test_b"},
	} {
		t.Run(gap.String(), func(t *testing.T) {
			p := newProject(t, "t.py", two, "u.py", two)
			p.junit("a.xml", "FAIL t test_a", "ERROR u (collection)", "PASS t test_b")
			p.now = p.now.Add(gap)
			p.junit("b.xml", "PASS t test_a", "FAIL t test_b", "PASS u test_a")
			p.expect(see...)
		})
	}
}

func TestAnOldFailureStaysAwayAfterASubsetRun(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.junit("junit.xml", "FAIL t test_a")
	p.now = p.now.Add(30 * 24 * time.Hour)
	p.plugin(".", "PASS t.py test_a", "PASS t.py test_b")
	p.plugin(".", "PASS t.py test_b")
	p.expect()
}

func TestAReportThatHadTheFailingRunOverrulesIt(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.plugin(".", "FAIL t.py test_a")
	p.now = p.now.Add(-time.Second)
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

func TestXMLOfTheSameRunNamesALoneTwin(t *testing.T) {
	p := newProject(t, "t.py", twins)
	both := func(plugin []string, junit ...string) {
		p.lastFailed(idA, idB)
		p.plugin(".", plugin...)
		p.now = p.now.Add(-time.Second)
		p.junit("junit.xml", junit...)
	}
	both([]string{failX, failX}, "FAIL t.TestA test_x assert 0", "FAIL t.TestB test_x assert 0")
	p.load()
	both([]string{failX}, "FAIL t.TestB test_x assert 0")
	p.expect("t.py:4 test_x broken FF", "t.py:2 test_x carried")
}

func TestALoneTwinsFailureStaysUntilAllHaveRunElsewhere(t *testing.T) {
	p := newProject(t, "t.py", twins)
	p.plugin(".", failX)
	p.now = p.now.Add(2 * time.Hour)
	p.junit("junit.xml", "FAIL t.TestB test_x assert 0")
	p.expect("t.py:2 test_x ambiguous [2 4]", "t.py:4 test_x")
	p.junit("junit.xml", "PASS t.TestA test_x", "PASS t.TestB test_x")
	p.expect("t.py:4 test_x passed fixed FP")
}

func TestNamingOneTwinsFailureDoesNotHideAnothers(t *testing.T) {
	p := newProject(t, "t.py", twins)
	p.plugin(".", passX, passX)
	p.plugin(".", failX) // TestA's, whose XML nothing saw
	p.lastFailed(idA, idB)
	p.plugin(".", failX)
	p.now = p.now.Add(-time.Second)
	p.junit("junit.xml", "FAIL t.TestB test_x assert 0")
	p.expect("t.py:2 test_x ambiguous [2 4]", "t.py:4 test_x")
}

func TestAGuessedFileClearsNoOtherProjectsFailure(t *testing.T) {
	p := newProject(t, "a/pytest.ini", "", "a/tests/t.py", two, "b/pytest.ini", "", "b/tests/t.py", two)
	p.plugin("a/report", "FAIL tests/t.py test_a")
	p.now = p.now.Add(2 * time.Hour)
	p.plugin("report", "PASS tests/t.py test_a")
	p.expect("a/tests/t.py:1 test_a")
}

func TestAnotherRunnersPassClearsOnlyItsOwnProjectsFailure(t *testing.T) {
	const failing = `<testsuite><testcase classname="App" name="renders" file="x.js" line="1"><failure>no</failure></testcase></testsuite>`
	for report, see := range map[string][]string{"b/junit.xml": {"a/x.js:1 renders"}, "a/new/junit.xml": nil} {
		p := newProject(t, "a/x.js", "renders\n", "a/old/junit.xml", failing)
		p.now = p.now.Add(2 * time.Hour)
		p.write(report, `<testsuite><testcase classname="App" name="renders"/></testsuite>`)
		p.expect(see...)
	}
}

func TestAFullRunClearsOldTwinsBesideAParametrizedOne(t *testing.T) {
	p := newProject(t, "t.py", twins+"class TestC:\n    def test_x(self, n): pass\n")
	p.plugin("old", "FAIL t.py test_x <t.TestA object at 0x1>", "FAIL t.py test_x <t.TestB object at 0x1>", "PASS t.py test_x[1]")
	p.now = p.now.Add(72 * time.Hour)
	p.plugin("new", passX, passX, "PASS t.py test_x[1]")
	if summary := p.load().Summary; summary.Total != 3 || summary.Passed != 3 {
		t.Errorf("got %+v", summary)
	}
}

func TestAMendedTwinClearsTheXMLOfItsFailingRun(t *testing.T) {
	p := newProject(t, "t.py", twins)
	p.lastFailed(idB)
	p.plugin(".", passX, failX)
	p.now = p.now.Add(-time.Second)
	p.junit("junit.xml", "PASS t.TestA test_x", "FAIL t.TestB test_x assert 0")
	p.load()
	p.lastFailed()
	p.plugin(".", passX)
	if summary := p.load().Summary; summary.Total != 2 || summary.Passed != 2 {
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
