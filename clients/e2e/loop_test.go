//go:build e2e

// From plain pytest to a failure, its diff and output, a fix, and a rerun, with the companion plugin.

package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

const (
	receiptFile    = "tests/test_receipt.py"
	receiptFailure = `def test_receipt\(\):.*test_receipt: .*total 1`
)

func newPluginUser(t *testing.T) *user { return newPluginUserOf(t, "testdata/live") }

func newPluginUserOf(t *testing.T, project string) *user {
	u := newUser(t, project)
	install := u.command(absolute(t, "install-plugin"), u.project, binaries+"/pytest-report-lsp")
	install.Env = nil // pip needs its own settings
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return u
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	must(t, err)
	return path
}

// startPytest starts a run whose last test goes on until finish is called.
func (u *user) startPytest() (finish func()) {
	pytest := u.command(u.project + "/.venv/bin/pytest")
	must(u.t, pytest.Start())
	return func() {
		u.append("go-on", "")
		_ = pytest.Wait() // A test fails.
	}
}

// editOutside changes the project behind the editor's back, and logs how long the editor takes to say so.
func (term terminal) editOutside() {
	term.t.Helper()
	start := time.Now()
	term.append("project/prices.py", "MUG = 5\n")
	term.see("code changed since")
	term.t.Log("shown as stale after", time.Since(start))
}

func TestNeovimReadsFixesAndReruns(t *testing.T) {
	u := newPluginUser(t)
	installPlugin(u)
	term := u.open("nvim", receiptFile)
	term.see("def test_slow")

	finish := u.startPytest()
	term.see(receiptFailure)
	term.see(`<running 2/3 · 1 failing>`)
	finish()
	term.see(`<1 failing>`)
	term.see(`✓ def test_header`)

	term.enter("/def test_receipt")
	term.enter(":PytestReport explain")
	term.see(`(?s)Expected +. *Actual.*total 15[^\n]*total 12`)
	term.enter(":echo 'diffs' getwinvar(1, '&diff') getwinvar(2, '&diff') getwinvar(3, '&diff')")
	term.see("diffs 1 1 0")
	term.enter(":wincmd b | call search('printer warm')")
	term.see("printer warmed up")
	term.enter(":wincmd t")
	term.press("q")
	term.seeNo("Actual")

	term.enter(":call setline(7, substitute(getline(7), '4', '5', ''))")
	term.enter(":PytestReport rerun")
	term.see("Unsaved changes are not part of this run")
	term.see(`(?s)1 failed in.*Process exited`) // A terminal is replaced only once its run has ended.
	term.enter(":write")
	term.see("2 not run since your edits, 1 unaffected")
	runLens(term, "Rerun")
	term.see("1 passed in")
	term.see(`✓ def test_receipt\(\): *\n`)
	term.seeNo("1 failed in")

	const showMarks = `:echo 'marks:' uniq(map(nvim_buf_get_extmarks(0, nvim_get_namespaces()['pytest-report.marks'], 0, -1, ` +
		`{'details': 1}), 'v:val[3].sign_hl_group'))`
	term.seeNo("code changed since")
	term.editOutside()
	term.enter(showMarks)
	term.see(`marks: \['PytestReportPassedStale'\]`)

	term.enter("?def test_header")
	term.enter(":let g:pytest_report_passing_marks = v:false | PytestReport rerun")
	term.seeNo("code changed since")
	term.seeNo("✓ def")
}

func useHelix(u *user) {
	u.setup("helix", ".config/helix/languages.toml")
	u.append(".config/helix/config.toml", "[editor]\nend-of-line-diagnostics = \"hint\"\n")
	u.setup("helix", ".config/helix/config.toml", "--keys")
}

func TestHelixReadsFixesAndReruns(t *testing.T) {
	u := newPluginUser(t)
	useHelix(u)
	term := u.open("hx", receiptFile+":14")
	term.see("def test_slow")

	finish := u.startPytest()
	term.see(receiptFailure)
	finish()
	term.see("Tests: 1 failed, 2 passed")

	term.press("Space", "t", "e")
	term.see(`At index 2 diff: 'total 12' != 'total 15'`)
	term.press("C-d", "C-d")
	term.seeAndClose("printer warmed up")

	term.enter("/4")
	term.press("r", "5")
	term.enter(":write")
	term.see("code changed since")
	term.enter(":14")
	term.press("Space", "t", "t")
	term.seeAndClose("1 passed in")
	term.see(`def test_receipt\(\): *\n`)

	term.seeNo("code changed since")
	term.editOutside()
}

func TestHelixKeysTakeAFileNameAsText(t *testing.T) {
	const name = "test_é 'a' \"b\" $(touch ran) `touch ran`;touch ran;%sh{touch ran}.py"
	u := newUser(t, "testdata/live")
	useHelix(u)
	u.append("project/"+name, "def test_odd():\n    pass\n")
	term := u.open("hx", name)
	term.see("def test_odd")
	term.press("Space", "t", "t")
	term.see("1 passed in")
	if _, err := os.Stat(u.project + "/ran"); err == nil {
		t.Error("the shell obeyed the file's name")
	}
}
