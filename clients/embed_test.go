package clients

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func useHelixLanguages(t *testing.T, text string) {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", folder)
	t.Setenv("AppData", folder)
	if text == "" {
		return
	}
	if err := os.Mkdir(filepath.Join(folder, "helix"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(helixLanguagesPath(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestEveryEditorHasSetup(t *testing.T) {
	useHelixLanguages(t, "")
	for _, editor := range Editors() {
		text, err := Setup(editor)
		if err != nil || !strings.Contains(text, "pytest-report-lsp") {
			t.Errorf("Setup(%q) = %q, %v", editor, text, err)
		}
		if (editor == "vscode" || editor == "sublime") && !json.Valid([]byte(text)) {
			t.Errorf("Setup(%q) is not JSON", editor)
		}
	}
}

func TestUnknownEditorNamesTheChoices(t *testing.T) {
	if _, err := Setup("ed"); err == nil || !strings.Contains(err.Error(), "neovim, helix") {
		t.Errorf("got %v", err)
	}
}

func TestDocsQuoteTheShippedFiles(t *testing.T) {
	docs := read(t, "../docs/editors.md")
	for _, path := range []string{
		"helix/languages.toml", "helix/keys.toml", "vscode/generic-client.json",
		"emacs/pytest-report.el", "sublime/LSP.sublime-settings",
	} {
		if !strings.Contains(docs, "\n"+read(t, path)+"```\n") {
			t.Errorf("docs/editors.md does not quote clients/%s as it is", path)
		}
	}
}

func TestHelixSetupKeepsTheUsersServers(t *testing.T) {
	const python = "[[language]]\nname = \"python\"\n"
	defaults := []any{"ty", "ruff", "jedi", "pylsp", "pytest-report"}
	for name, test := range map[string]struct {
		own  string
		want []any
	}{
		"no file":        {"", defaults},
		"no list":        {python + "auto-format = true", defaults},
		"other language": {"[[language]]\nname = \"go\"\nlanguage-servers = [\"gopls\"]\n", defaults},
		"own list": {
			python + `language-servers = ["pyright", { name = "ruff", only-features = ["format"] }]`,
			[]any{"pyright", map[string]any{"name": "ruff", "only-features": []any{"format"}}, "pytest-report"},
		},
		"already set up": {helixLanguages, defaults},
	} {
		t.Run(name, func(t *testing.T) {
			useHelixLanguages(t, test.own)
			text, err := Setup("helix")
			if err != nil {
				t.Fatal(err)
			}
			var appended struct{ Language []map[string]any }
			if err := toml.Unmarshal([]byte(test.own+text), &appended); err != nil {
				t.Fatalf("%v in:\n%s", err, test.own+text)
			}
			got := appended.Language[len(appended.Language)-1]["language-servers"]
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestHelixSetupNamesABrokenFile(t *testing.T) {
	useHelixLanguages(t, "[[language")
	if _, err := Setup("helix"); err == nil || !strings.Contains(err.Error(), "languages.toml") {
		t.Errorf("got %v", err)
	}
}
