//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"
)

const (
	neovimInit    = ".config/nvim/init.lua"
	neovimOptions = `
vim.diagnostic.config({ virtual_text = true })
vim.keymap.set('n', 'grx', vim.lsp.codelens.run)
vim.o.cmdheight = 3
vim.o.swapfile = false
`
	neovimRuff = `
vim.lsp.config('ruff', { cmd = { 'ruff', 'server' }, filetypes = { 'python' }, root_markers = { '.git' } })
vim.lsp.enable('ruff')
`
	neovimStatusline = `vim.o.statusline = "%t:%l <%{v:lua.require'pytest-report'.statusline()}>"`
)

func installPlugin(u *user) {
	u.copy("../neovim", ".local/share/nvim/site/pack/local/start/pytest-report")
	u.append(neovimInit, neovimOptions+neovimStatusline)
}

func runLens(term terminal, title string) {
	term.t.Helper()
	term.press("grx")
	term.enter(term.see(`(\d+): ` + title)[1])
}

func TestNeovimFollowsRunsBesideRuff(t *testing.T) {
	for name, install := range map[string]func(*user){
		"plugin": installPlugin,
		"setup": func(u *user) {
			u.append(neovimInit, neovimOptions)
			u.setup("neovim", neovimInit)
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, "testdata/project")
			u.append("project/tests/test_price.py", unusedImport)
			install(u)
			u.append(neovimInit, neovimRuff)

			term := u.open("nvim", "tests/test_price.py")
			term.see(ruffsWarning)
			// Neovim's own lens refresh stops working after an edit.
			term.enter(":call append(1, '# unsaved') | call search('def test_price')")
			term.followRuns()
			term.see(`Open report.*Copy error.*flaky · 33%`)

			runLens(term, "Copy error")
			u.waitForFile("clipboard", "assert 2 == 7")
			term.enter(`:echo 'register:' trim(@")`)
			term.see("register: assert 2 == 7")
			runLens(term, "Open report")
			u.waitForFile("opened", "report/pytest_html_report.html")

			u.pytest(7)
			term.seeNo("Copy error")
		})
	}
}

func TestNeovimCommands(t *testing.T) {
	u := newUser(t, "testdata/project")
	u.copy("testdata/cppunit", "project/native")
	installPlugin(u)
	u.pytest(1)

	term := u.open("nvim")
	term.see("<2 failing>")

	term.enter(":echo getcompletion('PytestReport s', 'cmdline') getcompletion('PytestReport select r', 'cmdline')")
	term.see(`\['select', 'summary'\] \['report/output.json'\]`)
	term.enter(":PytestReport select report/output.json")
	term.see("<1 failing>")
	term.enter(":PytestReport select all")
	term.see("<2 failing>")

	term.enter(":PytestReport failures")
	term.see(`tests/test_price.py\|9 col 5 error\| .*assert 1 == 7`)
	term.enter("/money_test.cpp")
	term.press("Enter")
	term.see(`money_test.cpp:1 <`)
	term.see("Copy error") // a lens, so the C++ file was attached

	term.enter(":cclose | PytestReport tree")
	term.see("✗ test_price")
	term.enter("/✗ test_price\\>\\(\\.py\\)\\@!")
	term.press("c")
	u.waitForFile("clipboard", "assert 1 == 7")
	term.press("Enter")
	term.see(`test_price.py:9 <`)

	term.enter(":PytestReport details")
	u.waitForFile("opened", ".html")
	term.enter(":PytestReport open")
	u.waitForFile("opened", "report/pytest_html_report.html")

	term.enter(":PytestReport summary")
	term.see(`tests/test_price.py:9`)
	u.pytest(7)
	term.see("1 failed, 3 passed")
	term.seeNo("✗ test_price")
	term.see("<1 failing>")

	term.enter(":PytestReport refresh")
	term.enter(":checkhealth pytest-report")
	term.see(`OK Report: .*report/output.json`)
	term.enter(":silent! helptags ALL")
	term.enter(":help :PytestReport")
	term.see("Put the failures in the")
}

func TestNeovimTreeExploresARoot(t *testing.T) {
	u := newUser(t, "testdata/project")
	u.copy("testdata/cppunit", "nightly")
	installPlugin(u)
	u.append(neovimInit, `
vim.lsp.config('pytest_report', { settings = { pytestReport = { testRoots = { { path = '../nightly' } } } } })
vim.api.nvim_create_autocmd('User', { pattern = 'PytestReportStatus', command = "echo 'loaded'" })`)
	term := u.open("nvim")
	term.see("loaded")
	term.enter(":PytestReport tree")
	term.see("nightly +not explored")
	term.press("r")
	term.see(`(?s)testZero.*testAdd`)
	term.press("f")
	term.see(`(?s)testAdd.*testZero`)
	term.press("d")
	u.waitForFile("opened", "details-")
	term.press("Enter")
	term.seeNo("testAdd")
	term.press("K")
	term.see(u.home + "/nightly")
}

func TestNeovimShowsANestedProjectOnce(t *testing.T) {
	u := newUser(t, "testdata/cppunit")
	u.copy("testdata/project", "project/backend")
	installPlugin(u)
	term := u.open("nvim")
	term.see("<1 failing") // The backend may be a tick newer than the report, which then reads as stale.
	term.enter(":edit backend/tests/test_price.py")
	u.project += "/backend"
	u.pytest(1)
	term.see("<2 failing")
	term.see("assert 1 == 7")
	term.enter(":lua print('servers', #vim.lsp.get_clients(), 'errors', #vim.diagnostic.get(0, { severity = 1 }))")
	term.see("servers 1 errors 1")
}

func TestNeovimSaysHowToInstall(t *testing.T) {
	u := newUser(t, "testdata/project")
	installPlugin(u)
	u.append(neovimInit, "\nvim.lsp.config('pytest_report', { cmd = { 'absent-server' } })")
	term := u.open("nvim", "tests/test_price.py")
	term.see("def test_price")
	term.enter(":PytestReport failures")
	term.see("absent-server was not found. Run `go install")
	term.enter(":checkhealth pytest-report")
	term.see("ERROR absent-server was not found")
}

func TestNeovimOpensTheDemo(t *testing.T) {
	const line = "nvim -u clients/neovim/demo.lua testdata/demo/tests/test_cart.py"
	docs, err := os.ReadFile("../../docs/editors.md")
	must(t, err)
	if !strings.Contains(string(docs), line) {
		t.Errorf("docs/editors.md does not show %q", line)
	}
	u := newUser(t, "testdata/project")
	u.project = absolute(t, "../..")
	term := u.open(strings.Fields(line)...)
	term.see(`test_cart.py +\d+ failing`)
	term.see("Copy error")
}

func TestNeovimOpensAFileThatHasBecomeShorter(t *testing.T) {
	u := newUser(t, "testdata/project")
	installPlugin(u)
	u.pytest(1)
	term := u.open("nvim")
	term.see("<1 failing>")
	must(t, os.WriteFile(u.project+"/tests/test_price.py", []byte("def test_price():\n    pass\n"), 0o600))
	term.enter(":edit tests/test_price.py")
	term.see(`def test_price\(\):.*assert 1 == 7|out of bounds`)
	term.enter(":edit")
	term.enter(":echo 'errors: [' . v:errmsg . ']'")
	term.see(`errors: \[\]`)
	term.see(`def test_price\(\):.*assert 1 == 7`)
}

func TestNeovimFindsTheRootOfEachLanguage(t *testing.T) {
	for marker, file := range map[string]string{
		".pytest.ini": "a.py", ".pytest.toml": "a.py", "go.mod": "a.go", "package.json": "a.tsx",
		"pom.xml": "A.java", "settings.gradle.kts": "A.kt", "Cargo.toml": "a.rs", "CMakeLists.txt": "a.cpp",
	} {
		t.Run(marker, func(t *testing.T) {
			u := newUser(t, "testdata/cppunit")
			u.append("other/"+marker, "")
			u.append("other/src/"+file, "\n")
			u.setup("neovim", neovimInit)
			u.append(neovimInit, `vim.api.nvim_create_autocmd('LspAttach', { callback = function(event)
  print('root: ' .. vim.lsp.get_client_by_id(event.data.client_id).root_dir .. '.')
end })`)
			u.open("nvim", "../other/src/"+file).see(`root: \S+/other\.`)
		})
	}
}

func TestNeovimExploresARootThatOnlyTheProjectNames(t *testing.T) {
	u := newUser(t, "testdata/project")
	u.copy("testdata/cppunit", "nightly")
	u.append("project/pytest-report-lsp.toml", `test_roots = "../nightly"`)
	installPlugin(u)
	u.append(neovimInit, "\nvim.api.nvim_create_autocmd('User', { pattern = 'PytestReportStatus', command = \"echo 'loaded'\" })")
	term := u.open("nvim")
	term.see("loaded")
	term.enter(":PytestReport tree")
	term.see("nightly +not explored")
	term.press("r")
	term.see("testAdd")
}

func TestNeovimTellsOfDoubtfulRuns(t *testing.T) {
	u := newUser(t, "testdata/project")
	installPlugin(u)
	u.pytest(7)
	term := u.open("nvim", "tests/test_price.py")
	term.see("<2 passing>")
	// A cache that is written just after a report is taken for that run's.
	eventually(func() bool {
		u.run("env", "PRICE=7", "pytest", "-o", "addopts=", "--disable-plugin-autoload")
		return strings.Contains(term.screen(), "run since")
	})
	term.see("<2 passing.*run since>")
	u.append("project/tests/test_stop.py", "def test_stop():\n    raise KeyboardInterrupt\n")
	_ = u.command("env", "PRICE=7", "pytest", "--junitxml=report/junit.xml").Run() // It exits with 2.
	term.see("<.*interrupted.*>")
	term.enter(":PytestReport tree")
	term.see(`\? report/junit.xml`)
}
