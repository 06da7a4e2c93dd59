// Package pagecache keeps the documents that the server writes for a workspace,
// in the user's cache folder. They quote reports, so forgetting must erase them.
package pagecache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/adrg/xdg"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

const (
	lifetime = 7 * 24 * time.Hour
	// foldersFile says whose pages are beside it. An editor's workspace may have
	// more or other folders than the one in which a command is run.
	foldersFile = "folders"
	separator   = "\x00"
)

// Workspace is the paths of a workspace's folders.
type Workspace []string

// Of returns the workspace that a view shows.
func Of(v *view.View) (w Workspace) {
	for _, folder := range v.Folders {
		w = append(w, folder.Path)
	}
	return w
}

func root() string { return filepath.Join(xdg.CacheHome, reportcore.Name) }

// Path is where the workspace's page of this name is kept.
func (w Workspace) Path(name string) string {
	return filepath.Join(root(), disk.FileName(strings.Join(w, separator) + separator)[:8], name)
}

// Write replaces the page at a Path.
func (w Workspace) Write(path string, content []byte) error {
	if err := disk.Replace(filepath.Join(filepath.Dir(path), foldersFile),
		[]byte(strings.Join(w, separator))); err != nil {
		return err
	}
	return disk.Replace(path, content)
}

// Erase removes the pages of every workspace that may share files with this one, except those at the paths to keep.
func (w Workspace) Erase(keep ...string) (err error) {
	for _, page := range files() {
		if filepath.Base(page) == foldersFile || slices.Contains(keep, page) {
			continue
		}
		folders, unknown := os.ReadFile(filepath.Join(filepath.Dir(page), foldersFile))
		if unknown != nil || slices.ContainsFunc(strings.Split(string(folders), separator), w.overlaps) {
			err = errors.Join(err, os.RemoveAll(page))
		}
	}
	return err
}

func (w Workspace) overlaps(other string) bool {
	return slices.ContainsFunc(w, func(folder string) bool {
		return disk.Within(folder, other) || disk.Within(other, folder)
	})
}

// RemoveOld removes the pages that have not been written for a week.
func RemoveOld() {
	for _, file := range files() {
		if stamp, err := disk.Stat(file); err == nil && clock.Since(stamp.Modified) > lifetime {
			_ = os.Remove(file)
			_ = os.Remove(filepath.Dir(file)) // only if it is empty now
		}
	}
}

func files() []string {
	paths, _ := fs.Glob(os.DirFS(root()), "*/*")
	for i, path := range paths {
		paths[i] = filepath.Join(root(), path)
	}
	return paths
}
