package tree_test

import (
	"fmt"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/view/page"
	"pytest-report-lsp/reportcore/view/tree"
)

const (
	testA = "def test_one(): pass\n\nclass TestK:\n    def test_two(self): pass\n"
	testB = "def test_three(): pass\n"
)

func pytestProject(t *testing.T, settings string, files ...string) *project {
	return newProject(t, settings, append([]string{"work/test_a.py", testA, "work/test_b.py", testB}, files...)...)
}

func labels(cases []tree.Case) (all []string) {
	for _, c := range cases {
		all = append(all, c.FileLabel+" "+c.Label)
	}
	return all
}

func TestALiveReportIsARootOfItsOwnWithBadgesAndCarriedFailures(t *testing.T) {
	p := pytestProject(t, "", "work/junit.xml", pytest("test_a:test_one test_b:test_three! test_a.TestK:test_two"))
	p.view()
	p.write("work/junit.xml", pytest("test_a:test_one test_a.TestK:test_two!"))
	built := p.tree()
	shows(t, built, 0,
		"work/junit.xml | failed | 1/2 passed, 1 carried",
		"  test_a.py | failed | 1/2 passed",
		"    test_one | passed",
		"    TestK::test_two | failed | new failure",
		"  test_b.py | carried | 0/0 passed, 1 carried",
		"    test_three | carried")
	two := at(built, 0, 0, 1)
	equal(t, two.Location, &tree.Location{Path: p.path("work/test_a.py"), Line: 4})
	equal(t, built.Find(two.ID), two)
	equal(t, p.view().Find(two.Test).Name, "test_two")
}

func TestFailedFirstAlsoOrdersAReportsSourceFiles(t *testing.T) {
	p := pytestProject(t, "", "work/junit.xml", pytest("test_a:test_one test_b:test_three!"))
	shows(t, tree.Build(p.view(), tree.Options{FailedFirst: true}), 2,
		"work/junit.xml | failed | 1/2 passed", "  test_b.py | failed | 0/1 passed", "  test_a.py | passed | 1/1 passed")
}

func TestATestInTwoReportsIsUnderBothButListedOnce(t *testing.T) {
	p := pytestProject(t, oneRoot, "work/a.xml", pytest("test_a:test_one! test_b:test_three"), "work/b.xml", pytest("test_a:test_one!"), "builds/r.xml", junit("far"))
	built := p.explored()
	equal(t, labels(casesOf(built, at(built, 0))), []string{"test_a.py test_one", "test_b.py test_three"})
	equal(t, labels(casesOf(built, at(built, 1))), []string{"test_a.py test_one"})
	equal(t, labels(casesOf(built, nil)), []string{"test_a.py test_one", "test_b.py test_three", "r.xml far"})
}

func TestASelectionNarrowsTheTree(t *testing.T) {
	p := pytestProject(t, oneRoot, "work/a.xml", pytest("test_a:test_one!"), "work/b.xml", pytest("test_b:test_three"), "builds/r.xml", junit("far"))
	p.explored()
	p.workspace.Select(p.path("work/b.xml"))
	shows(t, p.tree(), 1, "work/b.xml / test_b.py | partial | 1/1 passed")
	p.workspace.Select(p.path("builds"))
	shows(t, p.tree(), 1, "builds / r.xml | passed | 1/1 OK's")
}

func TestSuitesThatFitNothingAddNoRootBesideOtherReports(t *testing.T) {
	p := pytestProject(t, "test_suites = [{name = 'results/(.*).xml'}]")
	shows(t, p.tree(), 1, "work | empty | no tests")
	p.write("work/junit.xml", pytest("test_b:test_three"))
	shows(t, p.tree(), 1, "work/junit.xml / test_b.py | partial | 1/1 passed")
}

func TestPytestsCacheHasNoScore(t *testing.T) {
	p := pytestProject(t, "", "work/.pytest_cache/v/cache/lastfailed", `{"test_b.py::test_three": true}`)
	equal(t, at(p.tree(), 0).Description, "1 failed")
}

func TestAnInterruptedRunUnderAnExploredRootIsNoPass(t *testing.T) {
	// pytest leaves a case with no name for the test that Ctrl-C ended.
	report := strings.Replace(pytest("test_a:test_one"), "</testsuite>", `<testcase time="0.000"/></testsuite>`, 1)
	p := newProject(t, oneRoot, "builds/r.xml", report)
	shows(t, p.explored(), 1, "builds / r.xml | interrupted | 1/1 OK's, interrupted")
	markdown, err := page.Markdown(p.view(), "")
	must(t, err)
	equal(t, strings.Contains(string(markdown), "The run was interrupted"), true)

	must(t, p.workspace.Close())
	p.open(p.path("work"))
	shows(t, p.tree(), 1, "builds / r.xml | interrupted | 1/1 OK's, interrupted")
}

func TestNamesakesHaveTheirOwnIDs(t *testing.T) {
	built := newProject(t, oneRoot, "builds/r.xml", junit("same same!")).explored()
	equal(t, []string{built.Find(at(built, 0, 0).ID).Status, built.Find(at(built, 0, 1).ID).Status}, []string{tree.Passed, tree.Failed})
	equal(t, built.Find("unknown"), nil)
}

func TestOnlyTheCasesAskedForArePlaced(t *testing.T) {
	v := pytestProject(t, "", "work/junit.xml", pytest("test_a:test_one! test_b:test_three!")).view()
	opened := map[string]bool{}
	v.SetSources(func(path string) *source.File {
		opened[v.Relative(path)] = true
		return v.Text(path)
	})
	built := tree.Build(v, tree.Options{})
	built.Nodes(nil, 2)
	equal(t, opened, map[string]bool{})
	built.Nodes(at(built, 0, 1), 1)
	equal(t, opened, map[string]bool{"test_b.py": true})
}

func BenchmarkOneLevelOf100000Cases(b *testing.B) {
	var words strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&words, "suite%d:case%d ", i/200, i)
	}
	v := newProject(b, "", "work/junit.xml", junit(words.String())).view()
	for b.Loop() {
		built := tree.Build(v, tree.Options{})
		built.Nodes(at(built, 0, 0), 1)
	}
}

func TestAFlakyTestThatPassesIsNotFixed(t *testing.T) {
	p := pytestProject(t, "")
	for _, run := range []string{"test_a:test_one test_b:test_three!", "test_a:test_one! test_b:test_three!"} {
		p.write("work/junit.xml", pytest(run))
		p.view()
	}
	p.write("work/junit.xml", pytest("test_a:test_one test_b:test_three"))
	equal(t, at(p.tree(), 0).Evolution, tree.Evolution{})
}

func TestCasesWithAndWithoutAFileStayTogether(t *testing.T) {
	p := newProject(t, "", "work/a.cpp", "one\n", "work/r.xml",
		`<testsuite><testcase name="good"/><testcase name="bad" file="a.cpp" line="1"><failure>boom</failure></testcase></testsuite>`)
	shows(t, p.tree(), 0, "work/r.xml | failed | 1/2 passed", "  good | passed", "  bad | failed")
}
