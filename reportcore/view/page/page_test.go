package page

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

func project(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return folder
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, folder string) *reportcore.Workspace {
	t.Helper()
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	folder, err := filepath.Abs(folder)
	must(t, err)
	w := reportcore.Open(reportcore.Config{Folders: []string{folder}})
	t.Cleanup(func() { must(t, w.Close()) })
	w.Survey(t.Context())
	return w
}

func viewOf(t *testing.T, w *reportcore.Workspace) *view.View {
	t.Helper()
	s, err := w.Load(t.Context(), nil)
	must(t, err)
	return view.New(s)
}

func load(t *testing.T, folder string) *view.View {
	t.Helper()
	return viewOf(t, open(t, folder))
}

func markdownOf(t *testing.T, v *view.View, node string) string {
	t.Helper()
	text, err := Markdown(v, node)
	must(t, err)
	return string(text)
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// run is an output.json of one file, whose tests are "name STATUS message".
func run(start int, tests ...string) string {
	for i, test := range tests {
		fields := append(strings.SplitN(test, " ", 3), "")
		tests[i] = fmt.Sprintf(`"%d": {"test_name": %q, "status": %q, "message": %q}`, i, fields[0], fields[1],
			fields[2])
	}
	return fmt.Sprintf(`{"content": {"suites": {"0": {"suite_name": "test_a.py", "tests": {%s}}}}, "start_time": %d}`,
		strings.Join(tests, ","), 1_700_000_000+start)
}

const demo = "../../../testdata/demo"

func TestMarkdownHoldsEachFailureWhole(t *testing.T) {
	v := load(t, demo)
	text := markdownOf(t, v, "")
	wantAll(t, text, "Score: **14/22**, 64% pass rate", "## Failing tests (8)",
		"| 4 | `KeyError: 'quantity'` | `shop/inventory.py:16` |", "| 8/11 | `tests/test_cart.py` | 3 | 2 | 1 | 0 |")
	for _, test := range v.Tests {
		if test.Status.Failing() {
			wantAll(t, text, view.Fence(test.Message), view.Badge(test), view.Evidence(test),
				view.Code(v.RerunCommand(test)), view.ZonedDate(test.When()))
		}
	}
}

func TestAPageTellsNoAgeThatWouldGoStale(t *testing.T) {
	v := load(t, demo)
	v.Now = v.Reports[0].Start.Add(72 * time.Hour)
	html, err := exportedHTML(v, "")
	must(t, err)
	if strings.Contains(string(html), "days ago") {
		t.Error("the page says how long ago its tests ran")
	}
}

func TestEveryNodeHasAPageWithItsOwnCounts(t *testing.T) {
	v := load(t, "../../../testdata/xml/worked-example")
	for nodes := tree.Build(v, tree.Options{}).Nodes(nil, 0); len(nodes) > 0; nodes = append(nodes[1:],
		nodes[0].Children...) {
		counts := nodes[0].Counts
		wantAll(t, markdownOf(t, v, nodes[0].ID), view.Code(nodes[0].Label),
			fmt.Sprintf("**%d/%d**", counts.Passing(), counts.Total))
	}
	for _, render := range []func(*view.View, string) ([]byte, error){exportedHTML, Markdown} {
		if _, err := render(v, "nowhere"); err == nil {
			t.Error("an unknown node has a page")
		}
	}
}

func TestEachStateWithoutFailuresSaysWhy(t *testing.T) {
	const configured = "reports = ['output.json', 'other.xml']"
	for want, files := range map[string]map[string]string{
		"No test report was found": {},
		"No report could be read": {"pytest-report-lsp.toml": configured,
			"output.json": `{"content": {"suites": {`},
		"No tests":                     {"junit.xml": `<testsuite name="pytest" tests="0"/>`},
		"All tests passed":             {"output.json": run(0, "test_a PASS")},
		"No failures":                  {"output.json": run(0, "test_a PASS", "test_b SKIP")},
		"Every test was skipped":       {"output.json": run(0, "test_b SKIP")},
		"No failures in what was read": {"pytest-report-lsp.toml": configured, "output.json": run(0, "test_a PASS")},
	} {
		v := load(t, project(t, files))
		text := markdownOf(t, v, "")
		wantAll(t, text, "**"+want+".**")
		if strings.Contains(text, v.Folders[0].Path) {
			t.Errorf("the workspace's path is in:\n%s", text)
		}
	}
}

func TestASubsetRunKeepsCarriedAndFlakyTests(t *testing.T) {
	v := load(t, project(t, map[string]string{
		"test_a.py":             "def test_a(): pass\ndef test_b(): pass\ndef test_c(): pass\n",
		"archive/output_1.json": run(1, "test_a PASS", "test_b PASS", "test_c PASS"),
		"archive/output_2.json": run(2, "test_a PASS", "test_b FAIL", "test_c PASS"),
		"archive/output_3.json": run(3, "test_a PASS", "test_b PASS", "test_c FAIL assert 0"),
		"output.json":           run(4, "test_a PASS"),
	}))
	wantAll(t, markdownOf(t, v, ""), "**1/1**", "## Carried failures (1)", "not in the last run; failed on ",
		"## Flaky tests (1)", "oldest first: 0 1 1 (0); a partial run", "| `test_b` | passed | ✓✗✓ likely flaky")
	doc, err := build(v, "", false)
	must(t, err)
	var histories []string
	for _, r := range doc.Cases {
		histories = append(histories, doc.Pieces[r[fieldHistory]])
	}
	if want := []string{"", "1\tPFP.\t", "1\tPPF.\t"}; !slices.Equal(histories, want) || doc.Notice != nil {
		t.Errorf("histories %q and notice %v, want %q and none", histories, doc.Notice, want)
	}
}

func TestEarlierRunsStayWholeAsTheSuiteGrows(t *testing.T) {
	tests, files := []string{"test_a FAIL assert 0"}, map[string]string{}
	for i, name := range []string{"archive/output_1", "archive/output_2", "archive/output_3", "output"} {
		tests = append(tests, fmt.Sprintf("test_%d PASS", i))
		files[name+".json"] = run(i, slices.Clone(tests)...)
	}
	wantAll(t, markdownOf(t, load(t, project(t, files)), ""), "oldest first: 1 1 1 1")
}

func TestAnInterruptedRunHasANoticeAndNoPassRate(t *testing.T) {
	for _, outcome := range []string{"", "<failure/>"} {
		v := load(t, project(t, map[string]string{
			"junit.xml": `<testsuite name="pytest"><testcase classname="test_a" name="test_a">` + outcome + `</testcase><testcase time="0"/></testsuite>`,
		}))
		for _, node := range []string{"", tree.Build(v, tree.Options{}).Nodes(nil, 1)[0].ID} {
			text := markdownOf(t, v, node)
			if wantAll(t, text, "**The run was interrupted.**"); strings.Contains(text, "pass rate") {
				t.Errorf("a pass rate is in:\n%s", text)
			}
		}
	}
}

func TestAnInterruptedRunIsPartialHoweverLateItStopped(t *testing.T) {
	const passed = `<testcase classname="test_a" name="test_a"/>`
	folder := project(t, map[string]string{"junit.xml": `<testsuite name="pytest">` + passed + `<testcase time="0"/></testsuite>`})
	w := open(t, folder)
	viewOf(t, w)
	must(t, os.WriteFile(filepath.Join(folder, "junit.xml"),
		[]byte(`<testsuite name="pytest" timestamp="2026-01-02T03:04:05">`+passed+`</testsuite>`), 0o600))
	wantAll(t, markdownOf(t, viewOf(t, w), ""), "(0) 0; a partial run is in brackets")
}

func TestOnlyEqualErrorsShareACause(t *testing.T) {
	long := "ValueError: " + strings.Repeat("x", 200)
	text := markdownOf(t, load(t, project(t, map[string]string{"output.json": run(0,
		"test_a FAIL OSError: full", "test_b FAIL OSError: full", "test_c FAIL "+long+"1", "test_d FAIL "+long+"2",
		"test_e FAIL", "test_f FAIL")})), "")
	wantAll(t, text, "|--:|---|---|\n| 2 | `OSError: full` |  |\n\n## Failing tests (6)", "| `ValueError` | 2 |",
		"| `Other` | 2 |")
}

func TestAnExportHoldsNoPathOfTheMachineAndNoCapturedOutput(t *testing.T) {
	elsewhere, folder := t.TempDir(), project(t, map[string]string{"test_a.py": "def test_a(): pass\n"})
	t.Setenv("USERPROFILE", t.TempDir()) // Windows keeps temporary folders in the home folder.
	inPython := strings.ReplaceAll(strings.ToLower(folder[:1])+folder[1:], `\`, `\\`)
	for name, text := range map[string]string{
		"pytest-report-lsp.toml": fmt.Sprintf("reports = ['junit.xml', '%s/gone.xml']", elsewhere),
		"junit.xml": `<testsuite name="pytest"><testcase classname="test_a" name="test_a"><failure>OSError: no ` +
			inPython + `/data in ` + folder + `</failure><system-out>printed secret</system-out></testcase></testsuite>`,
	} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	v := load(t, folder)
	for _, render := range []func(*view.View, string) ([]byte, error){exportedHTML, Markdown} {
		text, err := render(v, "")
		must(t, err)
		wantAll(t, string(text), "OSError: no ./data in .", "…/gone.xml")
		for _, private := range []string{filepath.Dir(folder), "printed secret"} {
			if strings.Contains(string(text), private) {
				t.Errorf("%q is in the export", private)
			}
		}
	}
}

func TestOnlyAWholeFolderIsShortened(t *testing.T) {
	p := newPaths(view.New(&snapshot.Snapshot{Folders: []settings.Folder{{Path: "/app"}}}), false)
	if got, want := p.shorten("/app/a /src/app/b /apple \x1b[1m/app/c"),
		"./a /src/app/b /apple \x1b[1m./c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneRunIsNotThreeZeros(t *testing.T) {
	text := markdownOf(t, load(t, project(t, map[string]string{"output.json": run(0, "test_a FAIL")})), "")
	if wantAll(t, text, "- Changes: only one run is known", "| 1 | – | – | – |"); strings.Contains(text,
		"New errors: ") {
		t.Errorf("changes are counted in:\n%s", text)
	}
}

func TestReportTextCannotLeaveThePagesData(t *testing.T) {
	v := load(t, project(t, map[string]string{"output.json": run(0,
		"test_a[</script><!--{{script}}] FAIL <script>{{data}}</script>")}))
	html, err := exportedHTML(v, "")
	must(t, err)
	for part, want := range map[string]int{"<script": 2, "</script": 2, "<!--": 0, "function start()": 1} {
		if got := strings.Count(string(html), part); got != want {
			t.Errorf("%q is in the page %d times, want %d", part, got, want)
		}
	}
}

func TestThePolicyAllowsOnlyThePagesOwnStyleAndScript(t *testing.T) {
	html, err := exportedHTML(load(t, t.TempDir()), "")
	must(t, err)
	parts := regexp.MustCompile(`(?s)Policy" content="(.*?)".*<style>(.*?)</style>.*<script type="module">(.*)</script>`).FindStringSubmatch(string(html))
	wantAll(t, parts[1], "default-src 'none'", "style-src "+hashOf(parts[2])+";", "script-src "+hashOf(parts[3])+";")
}

func TestEverySourceFileIsInThePage(t *testing.T) {
	files, err := web.ReadDir("web")
	must(t, err)
	for _, f := range files {
		if !slices.Contains(slices.Concat(styles, scripts, []string{"page.html"}), f.Name()) {
			t.Errorf("%s is left out", f.Name())
		}
	}
}

func TestAColouredMessageIsThePlainMessageWithItsColours(t *testing.T) {
	for raw, want := range map[string]string{
		"\n   a\n     b \n":                        "a\n  b",
		"  \x1b[31m a\x1b[0m\n\n    b\x1b[2J\r\n ": "\x1b[31ma\x1b[0m\n\n b",
		"\x1b[1mé\x1b]0;x\a\xff\x1b[0m":            "\x1b[1mé\x1b[0m",
		"\x1b[0m \n":                               "",
	} {
		got := withColours(raw, view.PlainMessage(raw))
		if got != want || result.Plain(got) != view.PlainMessage(raw) {
			t.Errorf("%q gives %q, want %q", raw, got, want)
		}
	}
}

func TestAnExploredRootHasItsCasesAndItsUnreadableFiles(t *testing.T) {
	nightly := project(t, map[string]string{
		"a.xml":   `<testsuite name="s"><testcase classname="s" name="one"><failure type="Late">too slow</failure></testcase><testcase classname="s" name="two"/></testsuite>`,
		"cut.xml": `<testsuite name="s"><testcase classname="s" name="one">`,
	})
	w := open(t, project(t, map[string]string{"pytest-report-lsp.toml": fmt.Sprintf("test_roots = [{name = 'Nightly', path = '%s'}]", nightly)}))
	wantAll(t, markdownOf(t, viewOf(t, w), ""), "Problem: `Nightly: not explored yet`")
	must(t, w.Explore(t.Context(), reportcore.Exploring{Asked: []string{nightly}}, func(string, int, int) {}))
	text := markdownOf(t, viewOf(t, w), "")
	wantAll(t, text, "**1/2**", "`s::one` **failed**\n\n```text\ntoo slow\n```\n\n- History: Only one run is known.\n- Failure type: `Late`\n- Report: `Nightly/a.xml`", " (file)", filepath.FromSlash("Problem: `Nightly/cut.xml: "))
	if strings.Contains(text, nightly) {
		t.Errorf("the root's path is in:\n%s", text)
	}
}

func exportedHTML(v *view.View, node string) ([]byte, error) {
	write, err := HTML(v, node)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = write(&page)
	return page.Bytes(), err
}
