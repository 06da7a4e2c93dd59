package checkout

import (
	"slices"
	"strings"
)

// FolderKind sorts the folders that a search can pass over. Fewer searches skip each kind than the one before.
type FolderKind int

const (
	// Installed folders hold other people's code, whose file names are often the project's too.
	Installed FolderKind = iota + 1
	// Dependencies are skipped even under a configured root.
	Dependencies
	// ToolData holds nothing of the user's, unless a root leads there.
	ToolData
	// Samples may be the user's code, but a report in one is not that of a run.
	Samples
)

var folderNames = [...][]string{
	Installed:    {"site-packages", "dist-packages", "node_modules", ".venv", ".tox", ".nox"},
	Dependencies: append([]string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}, Marks...),
	ToolData: {
		".idea", ".vscode", ".cache", ".direnv", ".gradle", ".terraform", ".next", ".yarn", ".pnpm-store",
		"__pypackages__", ".pixi", ".eggs", ".pytype", ".hypothesis", ".ipynb_checkpoints",
		"CMakeFiles", ".nyc_output", "lcov-report", "htmlcov",
	},
	Samples: {"testdata", "fixtures", "venv"},
}

// EnvironmentMarks are the entries that show a folder of any name to be a Python environment.
var EnvironmentMarks = []string{"pyvenv.cfg", "conda-meta"}

// Covers reports whether a folder of this name is of this kind or an earlier one.
func (k FolderKind) Covers(name string) bool {
	return slices.ContainsFunc(folderNames[:k+1], func(names []string) bool { return slices.Contains(names, name) }) ||
		k >= ToolData && strings.HasSuffix(name, ".egg-info")
}
