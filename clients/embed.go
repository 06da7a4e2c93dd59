// Package clients holds the editor configurations that ship with the server,
// so that the setup command prints exactly the files that are tested.
package clients

import (
	_ "embed" // for the shipped files
	"fmt"
	"strings"
)

var (
	//go:embed neovim/lsp/pytest_report.lua
	neovimConfig string
	//go:embed helix/languages.toml
	helixLanguages string
	//go:embed helix/keys.toml
	helixKeys string
	//go:embed vscode/generic-client.json
	vscodeSettings string
	//go:embed emacs/pytest-report.el
	emacsCommand string
	//go:embed sublime/LSP.sublime-settings
	sublimeSettings string
)

// Editors lists the names that Setup accepts.
func Editors() []string {
	return []string{"neovim", "helix", "vscode", "emacs", "sublime"}
}

// HelixKeys returns the text to append to Helix's config.toml.
func HelixKeys() string { return "\n" + helixKeys }

// Setup returns the text to add to an editor's configuration. Text that is
// meant for appending starts with a newline, in case the file ends without one.
func Setup(editor string) (string, error) {
	switch editor {
	case "neovim":
		return "\nvim.lsp.config('pytest_report', (function()\n" + neovimConfig +
			"end)())\nvim.lsp.enable('pytest_report')\n", nil
	case "helix":
		return helixSetup()
	case "vscode":
		return vscodeSettings, nil
	case "emacs":
		return "\n" + emacsCommand, nil
	case "sublime":
		return sublimeSettings, nil
	}
	return "", fmt.Errorf("unknown editor %q: choose one of %s", editor, strings.Join(Editors(), ", "))
}
