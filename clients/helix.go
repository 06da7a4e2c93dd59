package clients

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pytest-report-lsp/reportcore/disk"
)

const (
	helixServerName   = "pytest-report"
	helixServersKey   = "language-servers = "
	maxHelixFileBytes = 4 << 20
)

// helixSetup fits the shipped file to the user's languages.toml. Helix lets the
// last list of servers replace the others, and refuses a table defined twice.
func helixSetup() (string, error) {
	path := helixLanguagesPath()
	data, _, err := disk.Read(path, maxHelixFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	var own struct {
		Servers   map[string]any `toml:"language-server"`
		Languages []struct {
			Name    string `toml:"name"`
			Servers []any  `toml:"language-servers"`
		} `toml:"language"`
	}
	if err := toml.Unmarshal(disk.Text(data), &own); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if _, defined := own.Servers[helixServerName]; defined {
		return "\n# " + helixServerName + " is already defined in Helix's languages.toml.\n", nil
	}
	for _, language := range slices.Backward(own.Languages) {
		if language.Name == "python" && language.Servers != nil {
			line, err := toml.Marshal(struct {
				Servers []any `toml:"language-servers,inline"`
			}{append(language.Servers, helixServerName)})
			head, _, _ := strings.Cut(helixLanguages, helixServersKey)
			return "\n" + head + string(line), err
		}
	}
	return "\n" + helixLanguages, nil
}

// helixLanguagesPath follows Helix, which uses ~/.config on macOS too.
func helixLanguagesPath() string {
	folder := os.Getenv("XDG_CONFIG_HOME")
	if runtime.GOOS == "windows" {
		folder = os.Getenv("AppData")
	} else if folder == "" {
		folder = filepath.Join(os.Getenv("HOME"), ".config")
	}
	return filepath.Join(folder, "helix", "languages.toml")
}
