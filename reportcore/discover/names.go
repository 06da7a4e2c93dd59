package discover

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/disk"
)

// The names that pytest and pytest-html-reporter give their files.
const (
	jsonReport    = "output.json"
	htmlReport    = "pytest_html_report.html"
	archiveFolder = "archive"
	cacheFolder   = ".pytest_cache"
)

// conventionalFolders are looked at after a project's own folder, in this order.
var conventionalFolders = []string{"report", "reports", "test-reports", ".reports", "test-results"}

// belongsToTool reports whether a folder of this name holds nothing of the user's.
func belongsToTool(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", ".jj", ".idea", ".cache", ".direnv", ".gradle", ".terraform",
		"node_modules", ".next", ".yarn", ".pnpm-store",
		"site-packages", "dist-packages", "__pypackages__", ".venv", "venv", ".tox", ".nox", ".pixi", ".eggs",
		"__pycache__", cacheFolder, ".mypy_cache", ".ruff_cache", ".pytype", ".hypothesis", ".ipynb_checkpoints":
		return true
	}
	return false
}

// holdsNoRuns also covers the folders of test input, where a report is a sample.
func holdsNoRuns(name string) bool {
	return belongsToTool(name) || name == "testdata" || name == "fixtures"
}

func isEnvironment(entries []fs.DirEntry) bool {
	return has(entries, "pyvenv.cfg") || has(entries, "conda-meta")
}

// has searches entries that are sorted by name.
func has(entries []fs.DirEntry, name string) bool {
	_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
		return strings.Compare(e.Name(), name)
	})
	return found
}

// isArchive reports whether a folder is where the plugin keeps past runs.
func isArchive(folder string) bool {
	if filepath.Base(folder) != archiveFolder || !disk.IsFolder(folder) {
		return false
	}
	if beside := filepath.Dir(folder); exists(filepath.Join(beside, jsonReport)) || exists(filepath.Join(beside, htmlReport)) {
		return true
	}
	opened, err := os.Open(folder)
	if err != nil {
		return false
	}
	defer opened.Close()
	names, _ := opened.Readdirnames(8)
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(name, "output_") && hasExtension(name, ".json")
	})
}

func hasExtension(name, extension string) bool {
	return strings.EqualFold(filepath.Ext(name), extension)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Relevant reports whether a change to this file or folder could alter what
// Find returns or what a report holds. It goes by the name alone. A folder or a
// configured report can have any name, so only well-known kinds are ruled out,
// source files among them.
func Relevant(path string) bool {
	name := filepath.Base(path)
	switch name {
	case ".git", "__pycache__", ".mypy_cache", ".ruff_cache", ".hypothesis", ".DS_Store", ".coverage", ".gitignore",
		"nodeids", "stepwise", // pytest's other caches
		"4913": // Vim's probe of a folder
		return false
	}
	if strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".#") || strings.HasPrefix(name, ".coverage.") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") {
		return false
	}
	switch strings.ToLower(filepath.Ext(name)) {
	case ".swp", ".swo", ".swn", ".swx", ".bak", ".bck", ".orig", ".lock", ".pid", ".log",
		".py", ".pyi", ".pyc", ".pyo", ".ipynb", ".md", ".rst", ".o", ".so",
		".png", ".jpg", ".jpeg", ".gif", ".svg", ".webm", ".mp4",
		".db", ".db-journal", ".db-wal", ".db-shm", ".sqlite", ".sqlite3", ".sqlite3-journal", ".sqlite3-wal", ".sqlite3-shm":
		return false
	}
	return true
}
