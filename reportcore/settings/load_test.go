package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const (
	vscode = ".vscode/settings.json"
	user   = "xdg/pytest-report-lsp/config.toml"
	own    = "pytest-report-lsp.toml"
)

// sources holds file contents by name, and the editor's JSON as "init" and "editor".
type sources map[string]string

func load(t testing.TB, from sources, flags ...string) (Loaded, string) {
	folder := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(folder, "xdg"))
	t.Setenv("HOME", filepath.Join(folder, "home"))
	t.Setenv("USERPROFILE", filepath.Join(folder, "home"))
	for name, text := range from {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(folder, Overrides{InitializationOptions: []byte(from["init"]), Editor: []byte(from["editor"]), Reports: flags}), folder
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func entry(l Loaded, key string) Entry {
	for _, e := range l.InForce {
		if e.Key == key {
			return e
		}
	}
	return Entry{}
}

func TestDefaults(t *testing.T) {
	l, folder := load(t, sources{"init": "null", "editor": `{"pytestReport": [], "history": {"maxBuilds": null}}`, own: ""})
	equal(t, l.Settings, Default())
	equal(t, l.Problems, nil)
	equal(t, entry(l, "reports"), Entry{"reports", "[]", "default"})
	equal(t, l.Files, []string{
		filepath.Join(folder, vscode), filepath.Join(folder, user),
		filepath.Join(folder, "pyproject.toml"), filepath.Join(folder, own),
	})
}

func TestLaterSourcesWin(t *testing.T) {
	from := sources{}
	for i, step := range []struct{ name, text, source string }{
		{"editor", `{"inherited": {"pytestHtmlReporter": {"history": {"maxBuilds": 1}, "autoRefresh": false}}}`, "VS Code user settings"},
		{vscode, `{"pytestHtmlReporter.history.maxBuilds": 2}`, vscode},
		{vscode, `{"pytestReport.history.maxBuilds": 3, "pytestHtmlReporter.history.maxBuilds": 2}`, vscode},
		{user, "history.maxBuilds = 4", user},
		{"pyproject.toml", "[tool.pytest-report-lsp.history]\nmax-builds = 5", "pyproject.toml"},
		{own, "[history]\nmax_builds = 6", own},
		{"init", `{"history.maxBuilds": 7}`, "initializationOptions"},
		{"editor", `{"pytestReport": {"history": {"maxBuilds": 8}, "inherited": {"pytestHtmlReporter.autoRefresh": false}}}`, "editor settings"},
	} {
		from[step.name] = step.text
		l, _ := load(t, from)
		want := Default()
		want.AutoRefresh, want.History.MaxBuilds = false, i+1
		equal(t, l.Settings, want)
		equal(t, entry(l, "history.maxBuilds").Source, step.source)
		equal(t, l.Problems, nil)
	}
}

func TestSpellings(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("[tool.pytest-report-lsp]\r\nmaxErrorLength = 7\r\n")
	for _, from := range []sources{
		{"editor": `{"MAX_ERROR-length": 7.0}`},
		{"editor": `{"pytestReport.maxErrorLength": 7}`},
		{"editor": `{"pytest_report": {"maxErrorLength": 7, "serverPath": "x", "testing": false, "trace": {"server": "off"}}, "pylsp": {"a": 1}}`},
		{"editor": `{"maxErrorLength": 7, "reports": {}, "history": []}`},
		{"pyproject.toml": utf16},
		{"pyproject.toml": "[tool]\npytest_report_lsp = {maxErrorLength = 7}"},
		{"pyproject.toml": "[tool.\"pytest-report-lsp\"]\nmaxErrorLength = 7"},
		{own: utf16},
		{own: "\ufeffmaxErrorLength = 7"},
		{vscode: "\ufeff{\r\n// note\r\n\"a\": 1, \"a\": 2, \"pytestHtmlReporter\": {\"maxErrorLength\": 7,},} // end"},
	} {
		if l, _ := load(t, from); l.MaxErrorLength != 7 || l.Problems != nil {
			t.Errorf("%q: %d, %q", from, l.MaxErrorLength, l.Problems)
		}
	}
}

func TestReports(t *testing.T) {
	from := sources{vscode: `{"pytestHtmlReporter.reportJsonPaths": ["a/../b", "~/c", "${workspaceFolder}/d", "~e/*.xml"]}`}
	l, folder := load(t, from)
	equal(t, l.Reports, []string{filepath.Join(folder, "b"), filepath.Join(folder, "home/c"), filepath.Join(folder, "d"), filepath.Join(folder, "~e/*.xml")})
	equal(t, l.DiscoverIfMissing, true)
	equal(t, entry(l, "reports").Source, vscode)

	l, _ = load(t, from, "/flag")
	equal(t, entry(l, "reports"), Entry{"reports", `["/flag"]`, "--report"})
	equal(t, l.DiscoverIfMissing, false)

	from[own] = `reports = "one.xml"`
	from["init"] = `{"reports": [3]}`
	l, folder = load(t, from)
	equal(t, l.Reports, []string{filepath.Join(folder, "one.xml")})
	equal(t, l.DiscoverIfMissing, false)

	from["editor"] = `{"reports": []}`
	l, _ = load(t, from)
	equal(t, l.Reports, nil)
}

func TestProblemsAreNamedOnceAndTheRestApplies(t *testing.T) {
	table := `{"autoRefresh": "no", "history": {"maxBuilds": 10001, "flakyFlips": 1, "kept": 1}, "maxErrorLength": 1.5, "a\nb\u001b[0m": 1}`
	l, _ := load(t, sources{"init": table, "editor": table, own: "history = 3\nmaxErrorLength = nan", vscode: `{"xml-tests-explorer.failed_first": 1}`})
	equal(t, l.Problems, []string{
		`.vscode/settings.json: xml-tests-explorer.failed_first: expected true or false, got 1`,
		`pytest-report-lsp.toml: history: expected a table, got 3`,
		`pytest-report-lsp.toml: maxErrorLength: expected a whole number from 1 to 100000, got a number that is not finite`,
		`initializationOptions: autoRefresh: expected true or false, got "no"`,
		`initializationOptions: maxErrorLength: expected a whole number from 1 to 100000, got 1.5`,
		`initializationOptions: history.maxBuilds: expected a whole number from 1 to 10000, got 10001`,
		`initializationOptions: a b: unknown key`,
		`initializationOptions: history.kept: unknown key`,
	})
	want := Default()
	want.History.FlakyFlips = 1
	equal(t, l.Settings, want)
}

func TestBrokenFiles(t *testing.T) {
	deep := strings.Repeat("[", 5_000_000)
	for _, c := range []struct{ name, text, want string }{
		{"pyproject.toml", "[project\ndependencies = ['pytest-report-lsp']", ""},
		{"pyproject.toml", "[tool]\nbroken", ""},
		{"pyproject.toml/file", "", ""},
		{".vscode", "a file", ""},
		{vscode, `{"editor.tabSize": `, ""},
		{"pyproject.toml", "[tool.pytest-report-lsp]\nreports = = 1", "pyproject.toml: its settings are not used: line 2"},
		{vscode, "{\n\"pytestReport.reports\": ]", ".vscode/settings.json: its settings are not used: line 2"},
		{vscode, `{"pytestReport.reports": ` + deep, ".vscode/settings.json: its settings are not used: more than"},
		{own, "reports = " + deep, own + ": its settings are not used"},
		{own + "/file", "", own + ": its settings are not used: not a regular file"},
		{"editor", `"on"`, `editor settings: the settings: expected a table, got "on"`},
	} {
		l, _ := load(t, sources{c.name: c.text, "init": `{"failedFirst": true}`})
		if got := strings.Join(l.Problems, "\n"); !l.FailedFirst || (got == "") != (c.want == "") || !strings.HasPrefix(got, c.want) {
			t.Errorf("%s %.40q: %q", c.name, c.text, got)
		}
	}
}

func TestXMLKeys(t *testing.T) {
	l, folder := load(t, sources{vscode: `{
		"xml-tests-explorer.group_root_folders_by_category": false,
		"xml-tests-explorer.test_roots": [{"name": "Weekly", "path": "w"}, {"path": "."}, "bare"],
		"xml-tests-explorer.pre_paths": [
			{"category": "PR", "show_category": false, "name": "pr(\\d+)", "path": ".*/ci/.*", "pre_paths": [{"name": "n", "path": "a/b"}, "c"]},
			{"category": "Rest"}],
		"xml-tests-explorer.test_suites": [{"category": "U", "name": "(.*).xml", "base_path": "u/", "xml_path_date": "r.@_at", "xml_path_case_order": "@_n",
			"cases": [{"type": "success", "xml_path_case": "r.ok"},
				{"type": "failing", "xml_path_case": "r.bad", "xml_path_case_label": "l", "xml_path_case_source_file": "f", "xml_path_case_source_line": "n",
				 "xml_path_case_message_type": "t", "xml_path_case_message_content": "c", "xml_path_case_order": "o", "xml_path_case_date": "d"}]}]}`})
	want := Default()
	want.GroupRootFoldersByCategory = false
	want.TestRoots = []TestRoot{{"Weekly", filepath.Join(folder, "w")}, {"", folder}, {"", filepath.Join(folder, "bare")}}
	want.PrePaths = []Shape{
		{"PR", false, `pr(\d+)`, ".*/ci/.*", []PrePath{{"n", "a/b", false}, {"", "c", true}}},
		{"Rest", true, "(.*)", "", []PrePath{{"", ".", true}}},
	}
	want.TestSuites = []TestSuite{{"U", "(.*).xml", "u/", "r.@_at", []CaseMapping{
		{Type: "success", XMLPathCase: "r.ok", XMLPathCaseOrder: "@_n"},
		{"failing", "r.bad", "l", "f", "n", "t", "c", "o", "d"},
	}}}
	l.ProjectPaths = nil
	equal(t, l.Settings, want)
	equal(t, l.Problems, nil)
}

func TestBadXMLEntries(t *testing.T) {
	l, _ := load(t, sources{"editor": `{
		"test_roots": [{"name": "x"}, 4],
		"pre_paths": [{"name": "(?!x)"}, {"path": "(a"}, {"name": "kept", "size": 1}],
		"test_suites": [{"name": "a", "cases": [{"type": "success", "xml_path_case": "a"}, {"type": "fail", "xml_path_case": "b"}]},
			{"name": "kept", "category": 1}]}`})
	equal(t, l.Problems, []string{
		"editor settings: test_roots[0]: path is missing",
		"editor settings: test_roots[1]: expected a table, got 4",
		"editor settings: pre_paths[0].name: the pattern `(?!x)` is refused: invalid or unsupported Perl syntax: `(?!`",
		"editor settings: pre_paths[1].path: the pattern `(a` is refused: missing closing ): `(a`",
		"editor settings: pre_paths[2].size: unknown key",
		`editor settings: test_suites[0].cases[1].type: expected "failing", "success" or "skipped", got "fail"`,
		"editor settings: test_suites[1].category: expected a string, got 1",
	})
	equal(t, l.TestRoots, nil)
	equal(t, len(l.PrePaths), 1)
	equal(t, l.TestSuites, []TestSuite{{Name: "kept"}})
}

func BenchmarkLoad(b *testing.B) {
	_, folder := load(b, sources{"pyproject.toml": "[tool.pytest-report-lsp]\nmaxErrorLength = 80"})
	for b.Loop() {
		Load(folder, Overrides{})
	}
}

func TestAProjectsHistorySettingsHoldInItsSubfolders(t *testing.T) {
	_, project := load(t, sources{
		".git/HEAD": "", own: "maxErrorLength = 5\n[history]\nkeepSource = false\nmaxBuilds = 7\nflakyFlips = 7",
		vscode: `{"pytestReport.history.carryFailures": false}`, "a/" + own: "history.max-builds = 8",
		"a/b/" + own: "history.flakyFlips = 9",
	})
	t.Setenv("HOME", t.TempDir()) // The home folder is no project.
	t.Setenv("USERPROFILE", t.TempDir())
	l, want := Load(filepath.Join(project, "a", "b"), Overrides{}), Default()
	want.History = History{Enabled: true, MaxBuilds: 8, FlakyFlips: 9}
	equal(t, l.Settings, want)
	equal(t, slices.Contains(l.Files, filepath.Join(project, own)), true)
}
