//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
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
			term.see("imported but unused")
			// Neovim's own lens refresh stops working after an edit.
			term.enter(":call append(1, '# unsaved') | call search('def test_price')")
			term.followRuns()
			term.see(`flaky · 33%.*Copy error.*Open report`)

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
	term.see(`money_test.cpp:3 <`)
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
	term.see("1 fixed test")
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
	term.see("<1 failing>")
	term.enter(":edit backend/tests/test_price.py")
	u.project += "/backend"
	u.pytest(1)
	term.see("<2 failing>")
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
	u.project, err = filepath.Abs("../..")
	must(t, err)
	term := u.open(strings.Fields(line)...)
	term.see(`test_cart.py +\d+ failing`)
	term.see("Copy error")
}
