//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"
)

// runHelixAction moves down the menu of code actions to a title, and runs it.
func runHelixAction(term terminal, title string) {
	term.t.Helper()
	term.press("Space", "a")
	term.see(title)
	lines := strings.Split(term.screen(), "\n")
	row := func(text string) int {
		for index, line := range lines {
			if strings.Contains(line, text) {
				return index
			}
		}
		return -1
	}
	// The menu starts on the line below the cursor, with its first entry selected.
	for range row(title) - row("def test_price") - 1 {
		term.press("Down")
	}
	term.press("Enter")
	term.seeNo(title)
}

// awaitRuff starts ruff again if it must. On a busy machine Helix can send it a file before "initialized", and it quits.
func awaitRuff(term terminal) {
	term.t.Helper()
	restarts := 0
	eventually(func() bool {
		log, _ := os.ReadFile(term.home + "/.cache/helix/helix.log")
		if strings.Count(string(log), "expected initialized notification") > restarts {
			restarts++
			term.enter(":lsp-restart linter")
		}
		return strings.Contains(term.screen(), ruffsWarning)
	})
}

func TestHelixFollowsRunsBesideRuff(t *testing.T) {
	u := newUser(t, "testdata/project")
	u.append("project/tests/test_price.py", unusedImport)
	u.append(".config/helix/languages.toml", `
[language-server.linter]
command = "ruff"
args = ["server"]

[[language]]
name = "python"
language-servers = ["linter"]`)
	u.setup("helix", ".config/helix/languages.toml")
	u.append(".config/helix/config.toml", "[editor]\nend-of-line-diagnostics = \"hint\"\n")
	u.setup("helix", ".config/helix/config.toml", "--keys")

	term := u.open("hx", "tests/test_price.py:9:5")
	awaitRuff(term)
	term.followRuns()

	runHelixAction(term, "Copy error")
	u.waitForFile("clipboard", "assert 2 == 7")
	runHelixAction(term, "Open report")
	u.waitForFile("opened", "report/pytest_html_report.html")

	term.press("Space", "t", "s")
	term.see(`tests/test_price.py:9`)
}

func TestHelixServesCppWithInlineTablesAndAProjectsOwnList(t *testing.T) {
	u := newUser(t, "testdata/cppunit")
	u.append(".config/helix/languages.toml", `language-server = { linter = { command = "ruff" } }
language = [{ name = "python", language-servers = ["linter"] }]`)
	u.append("project/.helix/languages.toml", "[[language]]\nname = \"cpp\"\nlanguage-servers = [\"clangd\"]\n")
	u.append(".config/helix/config.toml", "[editor]\nend-of-line-diagnostics = \"hint\"\n")
	program := binaries + "/pytest-report-lsp"
	const leftOut = ".helix/languages.toml leaves pytest-report out for cpp"

	u.run(program, "setup", "helix", "--write")
	if account := u.run(program, "doctor"); !strings.Contains(account, leftOut) {
		t.Errorf("doctor misses the project's list:\n%s", account)
	}
	u.run(program, "setup", "helix", "--write", "--project")
	if account := u.run(program, "doctor"); strings.Contains(account, "Helix") {
		t.Errorf("doctor still complains:\n%s", account)
	}
	for language, other := range map[string]string{"python": "linter", "go": "gopls", "tsx": "typescript-language-server"} {
		if health := u.run("hx", "--health", language); !strings.Contains(health, other) || !strings.Contains(health, program) {
			t.Errorf("%s lacks a server:\n%s", language, health)
		}
	}
	u.open("hx", "money_test.cpp").see("equality assertion failed")
}
