package tree_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

const oneRoot = "test_roots = [{path = '../builds'}]\n"

func TestWorkedExample(t *testing.T) {
	folder, err := filepath.Abs("../../../testdata/xml/worked-example")
	must(t, err)
	want := []string{
		"Station | failed | 0/2 OK's (32/37)",
		"  Unit | failed | 1/3 OK's (32/34)",
		"    Barometer | passed | 16/16 OK's",
		"    Radio | failed | 16/17 OK's",
		"    Storage | error | 0/1 OK's",
		"  Scenario | failed | 0/2 OK's (0/3)",
		"    frost_0012 | failed | 0/2 OK's",
		"    storm_0340 | failed | 0/1 OK's",
	}
	t.Run("live", func(t *testing.T) {
		p := newProject(t, "")
		p.open(folder)
		shows(t, p.tree(), 3, want...)
	})
	t.Run("explored", func(t *testing.T) {
		p := newProject(t, "test_roots = [{path = '"+filepath.Join(folder, "Station")+"'}]")
		settings, err := os.ReadFile(filepath.Join(folder, ".vscode/settings.json"))
		must(t, err)
		p.write("work/.vscode/settings.json", string(settings))
		shows(t, p.explored(), 3, want...)
	})
}

func TestALevelWithOneChildSharesItsLine(t *testing.T) {
	p := newProject(t, oneRoot+"test_suites = [{category = 'Unit', name = '(.*).xml'}]", "builds/a.xml", junit("x"), "builds/b.xml", junit("y! z"))
	built := p.explored()
	shows(t, built, 0,
		"builds / Unit | failed | 1/2 OK's (2/3)",
		"  a | passed | 1/1 OK's", "    x | passed",
		"  b | failed | 1/2 OK's", "    y | failed", "    z | passed")

	root, file := at(built, 0), at(built, 0, 0)
	must(t, os.Remove(p.path("builds/b.xml")))
	built = p.explored()
	shows(t, built, 0, "builds / Unit / a | passed | 1/1 OK's", "  x | passed")
	equal(t, at(built, 0).Root, p.path("builds"))
	// A page that was opened for either line still finds it.
	equal(t, []string{built.Find(root.ID).ID, built.Find(file.ID).ID}, []string{root.ID, root.ID})
}

func TestNamedPrePathsGetALineAndPlainOnesDoNot(t *testing.T) {
	p := newProject(t, oneRoot+`pre_paths = [{name = '.*', pre_paths = [{name = 'firmware', path = 'out/fw'}, {path = 'out/app'}, 'x', 'y']}]
test_suites = [{category = 'Unit', name = '(.*).xml'}]`,
		"builds/out/fw/a.xml", junit("t"), "builds/out/app/b.xml", junit("t!"), "builds/x/c.xml", junit("t"), "builds/y/d.xml", junit("t"))
	shows(t, p.explored(), 2,
		"builds | failed | 2/3 OK's (3/4)",
		"  firmware / Unit / a | passed | 1/1 OK's",
		"  app / Unit / b | failed | 0/1 OK's",
		"  Unit | passed | 2/2 OK's (2/2)")
}

func TestRecognisedSubFoldersWithNoTestAreHidden(t *testing.T) {
	p := newProject(t, oneRoot+`pre_paths = [{category = 'MR', show_category = false, name = 'MR_(\d+)', pre_paths = ['out']}]`,
		"builds/MR_1/out/r.xml", junit("a"), "builds/MR_2/out/r.xml", junit("a!"), "builds/MR_3/out/r.xml", junit(""),
		"builds/MR_4/out/log.txt", "", "builds/other/out/r.xml", junit("a"))
	shows(t, p.explored(), 2, "builds | failed | 1/2 OK's (1/2)", "  1 / r.xml | passed | 1/1 OK's", "  2 / r.xml | failed | 0/1 OK's")
	must(t, os.Remove(p.path("builds/MR_2/out/r.xml")))
	shows(t, p.explored(), 1, "builds / 1 / r.xml | passed | 1/1 OK's")
}

func TestCategories(t *testing.T) {
	const settings = `test_roots = [{path = '../MR_1'}, {path = '../JK_one'}, {path = '../MR_2'}, {path = '../unknown'}]
pre_paths = [{category = 'MR', name = 'MR_(.*)'}, {category = 'JK', name = 'JK_(.*)', show_category = false}]
`
	p := newProject(t, settings, "MR_1/r.xml", junit("a b!"), "MR_2/r.xml", junit("a"), "JK_one/log.txt", "", "unknown/r.xml", junit("a"))
	equal(t, at(p.tree(), 0).Status, tree.Unexplored)
	built := p.explored()
	shows(t, built, 2,
		"MR | failed | 1/2 OK's (2/3)",
		"  1 / r.xml | failed | 1/2 OK's",
		"  2 / r.xml | passed | 1/1 OK's",
		"(JK) one | empty | no tests",
		"unknown | empty | nothing recognised")
	equal(t, []string{at(built, 0).Kind, at(built, 0).Category, at(built, 0).Root}, []string{"category", "MR", ""})

	p.write("work/pytest-report-lsp.toml", settings+"group_root_folders_by_category = false")
	flat := p.tree()
	shows(t, flat, 1,
		"(MR) 1 / r.xml | failed | 1/2 OK's", "one | empty | no tests",
		"(MR) 2 / r.xml | passed | 1/1 OK's", "unknown | empty | nothing recognised")
	equal(t, at(flat, 0).ID, at(built, 0, 0).ID)
}

func TestEachKindOfEmptyRootSaysWhy(t *testing.T) {
	p := newProject(t, "test_roots = [{path = '../gone'}, {path = '../bare'}, {path = '../other'}]\npre_paths = [{name = 'bare'}]",
		"bare/log.txt", "", "other/r.xml", junit("a"))
	shows(t, p.tree(), 0, "gone | missing | folder not found", "bare | unexplored | not explored yet", "other | empty | nothing recognised")
	built := p.explored()
	shows(t, built, 0, "gone | missing | folder not found", "bare | empty | no tests", "other | empty | nothing recognised")
	tooltipHas(t, at(built, 0), p.path("gone"), "This folder was not found on the disk.")
	tooltipHas(t, at(built, 1), "No test was found.", "Explored "+view.Date(at(built, 1).Date))
	tooltipHas(t, at(built, 2), "No entry of pre_paths fits this folder, or a folder directly in it.")
}

func TestARootThatIsBeingExploredKeepsItsTree(t *testing.T) {
	p := newProject(t, oneRoot, "builds/r.xml", junit("a!"))
	p.explored()
	v := p.view()
	v.Roots[0].Scanning = true
	shows(t, tree.Build(v, tree.Options{}), 0, "builds / r.xml | scanning | scanning…", "  a | failed")
}

func TestAnUnreadableFileIsShownByNameAndIsNotGreen(t *testing.T) {
	for _, root := range []string{"builds", "work/builds"} {
		p := newProject(t, "test_roots = [{path = '../"+root+"'}]", root+"/good.xml", junit("a"), root+"/cut.xml", `<testsuite><testcase name="a"/>`)
		built := p.explored()
		shows(t, built, 1, "builds | unreadable | 1/2 OK's (1/1), 1 file unreadable")
		cut := at(built, 0, 0)
		equal(t, []string{cut.Label, cut.Status, cut.Location.Path}, []string{"cut.xml", tree.Unreadable, p.path(root + "/cut.xml")})
	}
}

func TestSkipsAreOnNeitherSideOfACounter(t *testing.T) {
	p := newProject(t, oneRoot, "builds/a.xml", junit("x y?"), "builds/b.xml", junit("z?"))
	shows(t, p.explored(), 2, "builds | passed | 1/1 OK's (1/1), 2 skipped", "  a.xml | passed | 1/1 OK's, 1 skipped", "  b.xml | skipped | 0/0 OK's, 1 skipped")
}

func TestFailedFirstKeepsTheOrderOnEachSide(t *testing.T) {
	p := newProject(t, oneRoot, "builds/r.xml", junit("d c! b a!"))
	const top = "builds / r.xml | failed | 2/4 OK's"
	natural, sorted := p.explored(), tree.Build(p.view(), tree.Options{FailedFirst: true})
	shows(t, natural, 0, top, "  d | passed", "  c | failed", "  b | passed", "  a | failed")
	shows(t, sorted, 0, top, "  c | failed", "  a | failed", "  d | passed", "  b | passed")
	equal(t, at(sorted, 0, 0).ID, at(natural, 0, 1).ID)
}

func TestDatesAreDayFirstAndSayWhenTheyAreOnlyTheFiles(t *testing.T) {
	const settings = `
[[test_suites]]
name = '(.*).xml'
xml_path_date = 'run.@_at'
cases = [{type = 'success', xml_path_case = 'run.ok', xml_path_case_label = '@_name', xml_path_case_date = '@_at'}]`
	for _, root := range []string{"builds", "work/builds"} {
		p := newProject(t, "test_roots = [{path = '../"+root+"'}]"+settings,
			root+"/dated.xml", `<run at="2024-03-04T05:06:07"><ok name="a" at="2024-03-04T05:07:00"/><ok name="b"/></run>`,
			root+"/undated.xml", `<run><ok name="c"/></run>`)
		must(t, clock.SetFileTime(p.path(root+"/undated.xml"), time.Date(2024, 1, 2, 3, 4, 5, 0, time.Local)))
		built := p.explored()
		tooltipHas(t, at(built, 0, 0, 0), "Ran 2024-03-04 05:07", "Report: "+p.path(root+"/dated.xml"))
		tooltipHas(t, at(built, 0, 0, 1), "Ran 2024-03-04 05:06")
		tooltipHas(t, at(built, 0, 1), "Ran 2024-01-02 03:04 (the date of the report file)")
		tooltipHas(t, at(built, 0, 1, 0), "Ran 2024-01-02 03:04 (the date of the report file)")
	}
}

func TestEvolutionIsAgainstThePreviousRun(t *testing.T) {
	for _, root := range []string{"builds", "work/builds"} {
		p := newProject(t, "test_roots = [{path = '../"+root+"'}]", root+"/r.xml", junit("breaks mends! stays!"))
		equal(t, at(p.explored(), 0).Evolution, tree.Evolution{})
		p.write("work/mended.cpp", "int mended;", root+"/r.xml", junit("breaks! mends stays! added bad!"))
		built := p.explored()
		equal(t, at(built, 0).Evolution, tree.Evolution{NewErrors: 2, Fixed: 1, NewTests: 2})
		tooltipHas(t, at(built, 0), "2 new errors, 1 fixed, 2 new tests")
		if root == "builds" {
			shows(t, built, 0, "builds / r.xml | failed | 2/5 OK's",
				"  breaks | failed | new error", "  mends | passed | fixed", "  stays | failed", "  added | passed | new test", "  bad | failed | new test, failing")
		}
	}
}

func TestAnExploredCaseIsAtItsSourceOrElseItsReport(t *testing.T) {
	p := newProject(t, oneRoot+"test_suites = [{category = 'Unit', name = 'out/(.*).xml'}]", "builds/src/a.cpp", strings.Repeat("check();\n", 9), "builds/out/r.xml", `<TestRun><FailedTests>
<FailedTest id="1"><Name>A::one</Name><FailureType>Assertion</FailureType><Location><File>src/a.cpp</File><Line>7</Line></Location><Message>no good</Message></FailedTest>
<FailedTest id="2"><Name>A::two</Name><Location><File>gone.cpp</File><Line>9</Line></Location></FailedTest></FailedTests></TestRun>`)
	built := p.explored()
	equal(t, at(built, 0, 0).Location, &tree.Location{Path: p.path("builds/src/a.cpp"), Line: 7})
	equal(t, at(built, 0, 1).Location, &tree.Location{Path: p.path("builds/out/r.xml"), Line: 1})
	tooltipHas(t, at(built, 0, 1), "Source: gone.cpp:9")
	cases := casesOf(built, at(built, 0, 0))
	c := cases[0]
	equal(t, []any{len(cases), c.Explored, c.Label, c.Type, c.FileLabel, c.FailureType, c.Snippet, c.DateOfFile},
		[]any{1, true, "A::one", "Unit", "r", "Assertion", "no good", true})
}

func TestACategoryDoesNotPromiseToExploreWhatOnlyTheProjectNames(t *testing.T) {
	root := func(path string) snapshot.Root {
		return snapshot.Root{Root: roots.Root{Path: path, Label: path, Category: "MR", Grouped: true, Unasked: true}}
	}
	built := tree.Build(view.New(&snapshot.Snapshot{Roots: []snapshot.Root{root("1"), root("2")}}), tree.Options{})
	tooltipHas(t, at(built, 0), "Refresh each folder's own line to explore it. This line skips those that only the project's settings name.")
	tooltipHas(t, at(built, 0, 0), "Refresh this line to explore it.")
}
