package clients

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
	if err := os.WriteFile(helixUserPath(), []byte(text), 0o600); err != nil {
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
		"vscode/generic-client.json",
		"emacs/pytest-report.el", "sublime/LSP.sublime-settings",
	} {
		if !strings.Contains(docs, "\n"+read(t, path)+"```\n") {
			t.Errorf("docs/editors.md does not quote clients/%s as it is", path)
		}
	}
}
