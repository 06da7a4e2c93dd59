// Package checkout says where a project begins, and which files and folders are its own.
package checkout

import (
	"os"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/system/disk"
)

// Marks are the entries that make a folder a checkout.
var Marks = []string{".git", ".hg", ".jj", ".svn"}

// PytestMarks are the entries that show a folder to be one that pytest could take for its rootdir.
var PytestMarks = []string{
	"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py",
	".pytest_cache",
}

// ProjectOf returns the checkout that holds the folder, else the folder itself. A project has one history.
func ProjectOf(folder string) string { return nearestWith(Marks, folder) }

// TestRootOf returns the folder that tests are likely run from: the nearest that has Python settings or is a
// checkout, else the folder itself.
func TestRootOf(folder string) string { return nearestWith(slices.Concat(PytestMarks, Marks), folder) }

// OuterRootOf returns whichever of ProjectOf and TestRootOf holds the other.
func OuterRootOf(folder string) string { return min(ProjectOf(folder), TestRootOf(folder)) }

// nearestWith looks upwards from a folder. Marks in the home folder or above it do not count.
func nearestWith(marks []string, folder string) string {
	for at := filepath.Clean(folder); at != filepath.Dir(at); at = filepath.Dir(at) {
		holds := func(name string) bool { return disk.Exists(filepath.Join(at, name)) }
		if slices.ContainsFunc(marks, holds) && !HoldsHome(at) {
			return at
		}
	}
	return filepath.Clean(folder)
}

// HoldsHome reports whether a folder is the home folder, or above it.
func HoldsHome(folder string) bool {
	home, err := os.UserHomeDir()
	return folder == filepath.Dir(folder) || err == nil && disk.Within(disk.Real(folder), disk.Real(home))
}
