package roots

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/disk"
)

// maxEntries is the most files and folders that the walk of one root looks at.
const maxEntries = 1_000_000

// isSkipped passes over less than discovery does: under a root that the user named, a folder such as .cache may hold reports.
func isSkipped(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", "node_modules", "site-packages", "__pycache__", ".venv", "venv", ".tox", ".nox",
		".pytest_cache", ".mypy_cache", ".ruff_cache":
		return true
	}
	return false
}

// entry is a file, or a folder that could not be listed.
type entry struct {
	path, real string
	linked     bool // reached through a symbolic link
	err        error
}

// walker lists folders, each once however many suites ask for it.
type walker struct {
	room   int
	listed map[string][]entry
}

func (w *walker) list(ctx context.Context, start string) ([]entry, error) {
	entries, ok := w.listed[start]
	if !ok && disk.IsFolder(start) {
		resolved := disk.Real(start)
		if err := w.walk(ctx, entry{path: start, real: resolved, linked: filepath.Base(resolved) != filepath.Base(start)}, nil, &entries); err != nil {
			return nil, err
		}
		w.listed[start] = entries
	}
	return entries, nil
}

// walk follows links, except to a folder that it is in already. above holds those folders' real paths.
func (w *walker) walk(ctx context.Context, folder entry, above []string, found *[]entry) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	children, err := os.ReadDir(folder.path)
	if err != nil && !os.IsNotExist(err) {
		folder.err = disk.Cause(err)
		*found = append(*found, folder)
	}
	if w.room -= len(children); w.room < 0 {
		return fmt.Errorf("more than %d files and folders: narrow the search with pre_paths or base_path", maxEntries)
	}
	above = append(above, folder.real)
	for _, child := range children {
		name, kind := child.Name(), child.Type()
		next := entry{path: filepath.Join(folder.path, name), real: filepath.Join(folder.real, name), linked: folder.linked}
		if kind&fs.ModeSymlink != 0 {
			info, err := os.Stat(next.path)
			next.real, next.linked = disk.Real(next.path), true
			if err != nil || slices.ContainsFunc(above, func(path string) bool { return disk.Within(next.real, path) }) {
				continue
			}
			kind = info.Mode().Type()
		}
		if kind.IsRegular() {
			*found = append(*found, next)
		} else if kind.IsDir() && !isSkipped(name) {
			if err := w.walk(ctx, next, above, found); err != nil {
				return err
			}
		}
	}
	return nil
}
