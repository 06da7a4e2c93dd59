//go:build e2e && unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/past/ran"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

// traps is testdata/oracle/traps.txtar, with no editor open.
type traps struct {
	*testing.T
	dir, python string
	runs        int
}

func newTraps(t *testing.T) *traps {
	t.Parallel()
	venv := os.Getenv("RECORDING_VENV")
	if venv == "" {
		t.Fatal("RECORDING_VENV is not set: source .ci/plugin-tools")
	}
	return &traps{T: t, dir: unpack(t, "traps.txtar"), python: filepath.Join(venv, "bin", "python")}
}

// pytest runs, and waits for the witness.
func (p *traps) pytest(exit int, args ...string) string {
	p.Helper()
	command := withPlugin(p.T, p.dir, nil, p.python, append([]string{"-m", "pytest", "-q"}, args...)...)
	command.Env = append(command.Env, "PYTEST_REPORT_LSP_BINARY="+binary)
	out := expectExit(p.T, command, exit)
	p.runs++
	await(p.T, "the witness", func() bool { return len(p.stored("*.json", p.dir, `"read":true`)) >= p.runs })
	return out
}

// stored lists the files among the witness's notes that hold some texts.
func (p *traps) stored(pattern string, texts ...string) []string {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "*", "*", "*.runs", pattern))
	return slices.DeleteFunc(paths, func(path string) bool {
		data, _ := os.ReadFile(path)
		return slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(string(data), text) })
	})
}

func (p *traps) edit(file, old, with string) (undo func()) {
	p.Helper()
	text, err := os.ReadFile(filepath.Join(p.dir, file))
	if old != "" && !strings.Contains(string(text), old) {
		p.Fatalf("%s lacks %q", file, old)
	}
	writeFiles(p.T, p.dir, file, strings.Replace(string(text), old, with, 1))
	if err != nil {
		return func() { must(p.T, os.Remove(filepath.Join(p.dir, file))) }
	}
	return func() { writeFiles(p.T, p.dir, file, string(text)) }
}

func (p *traps) load() *snapshot.Snapshot {
	opening.Lock()
	workspace := reportcore.Open(reportcore.Config{Folders: []string{p.dir}})
	opening.Unlock()
	workspace.Survey(p.Context())
	loaded, err := workspace.Load(p.Context(), nil)
	must(p.T, err)
	must(p.T, workspace.Close())
	return loaded
}

func (p *traps) command(args ...string) string {
	command := exec.CommandContext(p.Context(), binary, args...)
	command.Dir = p.dir
	return expectExit(p.T, command, 0)
}

// The tests of each file. One that starts a process is outdated by any edit, and goes unsaid.
const (
	plainTests    = "total rate negative positive decorated data empty"
	cachedTests   = "library[1] library[2] table[1] table[2] global[1] global[2] lazy[1] lazy[2]"
	databaseTests = "first second asks indirect indirect_again"
	importsByName = " by_name[LATE] by_name[Late] "
	allTests      = plainTests + " " + cachedTests + " " + databaseTests + importsByName +
		"colour limit thread server[1] server[2] generator[1] generator[2]"
)

func (p *traps) expectOutdated(when, names string) {
	p.Helper()
	var got []string
	for _, test := range p.load().Tests {
		if test.Outdated && test.Name != "test_process" {
			got = append(got, strings.TrimPrefix(test.Name, "test_"))
		}
		if !test.Outdated && test.Name == "test_process" && names != "" {
			p.Errorf("%s: the test that starts a process is not outdated", when)
		}
	}
	want := strings.Fields(names)
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		p.Errorf("%s:\n got %v\nwant %v", when, got, want)
	}
}

func TestAnEditOutdatesTheTestsThatItMayReach(t *testing.T) {
	p := newTraps(t)
	p.pytest(0)
	p.expectOutdated("with no edit", "")
	for _, c := range []struct{ what, file, old, with, want string }{
		{"a function", "shop/plain.py", "price * count", "price + count", "total"},
		{"a function that no test ran", "shop/plain.py", "return 0", "return 1", " "},
		{"a comment", "shop/plain.py", "RATE", "# per cent\n\nRATE", " "},
		{"a method", "shop/plain.py", "range(0)", "range(1)", "empty"},
		{"a closure", "shop/plain.py", "() * 2", "() * 3", "decorated"},
		{"a test", "tests/test_plain.py", "== 6", "== 7", "total"},
		{"a constant", "shop/plain.py", "RATE = 2", "RATE = 3", plainTests + importsByName},
		{"a class attribute", "shop/plain.py", "size = 5", "size = 6", plainTests + importsByName},
		{"a default", "shop/plain.py", "count=3", "count=4", plainTests + importsByName},
		{"a decorator", "shop/plain.py", "@doubled\n", "", plainTests + importsByName},
		{"a function that ran at import", "shop/plain.py", "return wrapper", "return 1", plainTests + importsByName},
		{"a syntax error", "shop/plain.py", "return 0", "return (0", plainTests + importsByName},
		{"below lru_cache", "shop/costly.py", "11", "1", cachedTests + importsByName},
		{"below a table", "shop/costly.py", "12", "1", "table[1] table[2]"},
		{"below a global", "shop/costly.py", "13", "1", "global[1] global[2]"},
		{"below a lazy attribute", "shop/costly.py", "14", "1", "lazy[1] lazy[2]"},
		{"below a session fixture", "shop/costly.py", "15", "1", databaseTests},
		{"a call at import", "shop/costly.py", "16", "1", cachedTests + importsByName + databaseTests + " limit"},
		{"a module imported by name", "shop/late.py", "17", "1", allTests},
		{"a thread", "shop/workers.py", "**2", "**3", "thread"},
		{"a generator", "shop/workers.py", "19", "1", "generator[1] generator[2]"},
		{"a process", "shop/script.py", "20", "1", " "},
		{"a fixture", "tests/conftest.py", `"!"`, `"?"`, "colour"},
		{"conftest.py", "tests/conftest.py", "red", "blue", allTests},
		{"a package", "shop/__init__.py", "", "X = 1\n", allTests},
		{"data", "tests/prices.txt", "21", "22", allTests},
		{"configuration", "pytest.ini", "testpaths", "xfail_strict = true\ntestpaths", allTests},
		{"a new module", "shop/new.py", "", "X = 1\n", allTests},
		{"a new file of tests", "tests/test_new.py", "", "def test_new(): pass\n", " "},
	} {
		undo := p.edit(c.file, c.old, c.with)
		p.expectOutdated(c.what, c.want)
		undo()
	}
	// The thread lives on, so it counts for each test from its start.
	p.edit("shop/workers.py", "18", "1")
	p.expectOutdated("a thread's loop", "server[1] server[2] generator[1] generator[2]")
}

func TestRecordsLastOverPartialRuns(t *testing.T) {
	p := newTraps(t)
	p.pytest(0, "-n", "2")
	p.edit("shop/plain.py", "price * count", "count * price")
	p.edit("shop/plain.py", "number < 0", "0 > number")
	p.expectOutdated("after two edits", "total negative positive")
	p.pytest(0, "-k", "negative or positive")
	p.expectOutdated("after a partial run", "total")

	for _, test := range p.load().Tests {
		want, checked := map[string]ran.Answer{"test_negative": ran.Yes, "test_positive": ran.No}[test.Name]
		record := test.Report.Records.Of(test.Run().Witness)
		if got, byLine := record.RanLines(test.Key, "shop/plain.py", "sign", 15, 16); checked && (got != want || !byLine) {
			t.Errorf("%s ran the line: %v, by line: %v", test.Name, got, byLine)
		}
	}

	// The store has its own copy of the first run's record.
	firstRun, err := filepath.Glob(filepath.Join(p.dir, ".pytest_cache/d/report-lsp/ran/*.gw?.ran"))
	must(t, err)
	for _, path := range firstRun {
		must(t, os.Remove(path))
	}
	p.pytest(0, "-k", "total or process")
	p.expectOutdated("after the rest", "")
	if status := p.command("status"); !strings.Contains(status, "2 passed") || !strings.Contains(status, "26 unaffected") {
		t.Errorf("status says:\n%s", status)
	}
	p.edit("shop/costly.py", "15", "1")
	p.expectOutdated("after another edit", databaseTests)

	if out := p.command("rerun", "--print", "shop/plain.py:14"); !strings.Contains(out, "test_negative") ||
		!strings.Contains(out, "test_positive") || strings.Contains(out, "test_total") {
		t.Errorf("the tests that ran a function are run by %s", out)
	}
	offers := view.New(p.load()).Actions(filepath.Join(p.dir, "shop/plain.py"), 14, nil, true)
	if len(offers) != 1 || offers[0].Title != "Rerun the 2 tests that ran this function" {
		t.Errorf("a function has the actions %v", offers)
	}
	p.command("forget")
	if kept := p.stored("ran/"+filepath.Base(firstRun[0]), ""); len(kept) > 0 {
		t.Errorf("forget left %v", kept)
	}
}

func TestAnInstalledCopyOutdatesAll(t *testing.T) {
	p := newTraps(t)
	site := filepath.Join(tempDir(t), "site-packages")
	must(t, os.CopyFS(filepath.Join(site, "shop"), os.DirFS(filepath.Join(p.dir, "shop"))))
	p.edit("pytest.ini", "pythonpath = .", "pythonpath = "+site)
	p.pytest(0)
	p.edit("shop/plain.py", "return 0", "return 1")
	p.expectOutdated("with a copy", allTests)
}

func TestWithNoRecordAllAreOutdated(t *testing.T) {
	p := newTraps(t)
	p.pytest(0, "-o", "report_lsp_record=false")
	p.edit("shop/plain.py", "return 0", "return 1")
	p.expectOutdated("with no record", allTests)
	if doctor := p.command("doctor"); !strings.Contains(doctor, "not recorded, as report_lsp_record is off") {
		t.Errorf("doctor says:\n%s", doctor)
	}
}

func TestCoverageIsTheSameBesideTheRecord(t *testing.T) {
	p := newTraps(t)
	p.pytest(0)
	p.edit("shop/plain.py", "number < 0", "0 > number") // so that lines are recorded too
	for _, core := range []string{"ctrace", "sysmon"} {
		writeFiles(t, p.dir, ".coveragerc", "[run]\ncore = "+core+"\n[report]\nshow_missing = true\n")
		table := func(record string) string {
			_, table, _ := strings.Cut(p.pytest(0, "--cov=shop", "-o", "report_lsp_record="+record), "Name  ")
			table, _, _ = strings.Cut(table, " passed")
			return table
		}
		if without, with := table("false"), table("true"); with != without || !strings.Contains(with, "shop/plain.py") {
			t.Errorf("%s without the record:\n%s\nwith it:\n%s", core, without, with)
		}
	}
	p.edit("shop/plain.py", "price * count", "count * price")
	if got := p.load().TestsThatRan(filepath.Join(p.dir, "shop/plain.py"), "sign"); len(got) != 2 {
		t.Errorf("%d tests ran the function", len(got))
	}
}
