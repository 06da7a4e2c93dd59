package find

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/format/htmlreporter"
	"pytest-report-lsp/reportcore/system/disk"
)

// The names that pytest and pytest-html-reporter give their files.
const (
	jsonReport    = htmlreporter.Files
	htmlReport    = "pytest_html_report.html"
	archiveFolder = "archive"
	// CacheFolder is where pytest keeps its cache, unless it is configured otherwise.
	CacheFolder = ".pytest_cache"
	// SessionEnd is the file of its cache that pytest rewrites at the end of every session.
	SessionEnd = "nodeids"
	// lastFailedFile is within a cache folder.
	lastFailedFile = "v/cache/lastfailed"
)

// conventionalFolders are looked at in each project, in this order.
var conventionalFolders = []string{".", "report", "reports", "test-reports", ".reports", "test-results"}

// has looks for any of the names in entries that are sorted by name.
func has(entries []fs.DirEntry, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		return found
	})
}

// isArchive reports whether a folder is where the plugin keeps past runs.
func isArchive(folder string) bool {
	if filepath.Base(folder) != archiveFolder || !disk.IsFolder(folder) {
		return false
	}
	beside := filepath.Dir(folder)
	if disk.Exists(filepath.Join(beside, jsonReport)) || disk.Exists(filepath.Join(beside, htmlReport)) {
		return true
	}
	opened, err := disk.OpenFolder(folder)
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

// Relevant reports whether a change to this file or folder could alter what
// Find returns or what a report holds. It goes by the name alone. A folder or a
// configured report can have any name, so only well-known kinds are ruled out,
// source files among them.
func Relevant(path string) bool {
	name := filepath.Base(path)
	switch name {
	case ".git", "__pycache__", ".mypy_cache", ".ruff_cache", ".hypothesis", ".DS_Store", ".coverage", ".gitignore",
		"stepwise", // another of pytest's caches
		"4913":     // Vim's probe of a folder
		return false
	}
	if strings.HasPrefix(name, ".coverage.") || IsTemporary(name) {
		return false
	}
	switch strings.ToLower(filepath.Ext(name)) {
	case ".bak", ".bck", ".orig", ".lock", ".pid", ".log",
		".py", ".pyi", ".pyc", ".pyo", ".ipynb", ".md", ".rst", ".o", ".so",
		".png", ".jpg", ".jpeg", ".gif", ".svg", ".webm", ".mp4",
		".db", ".db-journal", ".db-wal", ".db-shm",
		".sqlite", ".sqlite3", ".sqlite3-journal", ".sqlite3-wal", ".sqlite3-shm":
		return false
	}
	return true
}
