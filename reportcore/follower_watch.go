package reportcore

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/format"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
)

// maxGuessedFolders keeps a report of another project from costing a watch for each of its suites.
const maxGuessedFolders = 500

// automatic reports whether any folder wants changes followed.
func (w *Workspace) automatic() bool {
	for _, folder := range w.folders {
		if folder.AutoRefresh {
			return true
		}
	}
	return false
}

func (w *Workspace) isReport(path string) bool {
	for _, report := range w.reports {
		if report.Path == path {
			return true
		}
	}
	return false
}

// deadline is when a report that is being waited for runs out of time, or zero.
func (w *Workspace) deadline() (earliest time.Time) {
	for _, report := range w.reports {
		if at := report.deadline; !at.IsZero() && (earliest.IsZero() || at.Before(earliest)) {
			earliest = at
		}
	}
	return earliest
}

// watch sets the folders to watch: those of reports, of settings, and of files with results.
func (f *Follower) watch() {
	w := f.workspace
	var folders, sources []string
	if w.automatic() {
		w.noteSourceFolders()
		folders, sources = slices.Clone(w.watched), slices.Sorted(maps.Keys(w.sourceFolders))
	}
	for _, folder := range w.folders {
		for _, file := range folder.Files {
			// A missing folder outside the workspace would put a watch on a busy one above it.
			if _, err := os.Stat(filepath.Dir(file)); err == nil || disk.Within(folder.Path, file) {
				folders = append(folders, filepath.Dir(file))
			}
		}
	}
	f.watcher.Set(unique(append(folders, sources...)))
}

// noteSourceFolders adds the folders of the files with results, and those in which missing ones would be.
func (w *Workspace) noteSourceFolders() {
	for _, path := range w.sources.Paths() {
		w.sourceFolders[filepath.Dir(path)] = true
	}
	for _, t := range w.reports {
		if t.report == nil || t.basis != (basis{}) || t.run.Naming == result.Foreign {
			continue
		}
		last := ""
		for i := range t.report.Tests {
			test := &t.report.Tests[i]
			if test.Target.File != "" || !test.Status.Failing() || test.Suite == last || len(w.sourceFolders) >= maxGuessedFolders {
				continue
			}
			last = test.Suite
			path, _, _ := strings.Cut(test.Suite, "::")
			if t.run.Naming == result.PytestDotted {
				path = strings.ReplaceAll(path, ".", "/")
			}
			if filepath.IsLocal(path) && t.report.Rootdir != "" {
				w.sourceFolders[filepath.Dir(filepath.Join(t.report.Rootdir, path))] = true
			}
		}
	}
}

// changed notes edits among changed paths, and reports whether any calls for a load.
// The editor's events can be from anywhere, even folders that no walk has seen a report in.
func (f *Follower) changed(paths []string, fromEditor bool) bool {
	w := f.workspace
	look, howLong := false, time.Duration(0)
	for _, path := range paths {
		if w.isSource(path) {
			if stamp, err := disk.Stat(path); err == nil {
				w.noteSave(path, stamp.Modified)
			}
		} else if discover.Relevant(path) && !w.isReport(path) {
			name := filepath.Base(path)
			if name == discover.SessionEnd || name == discover.CacheFolder {
				howLong = slowestReport
			} else if disk.IsFolder(path) {
				howLong = max(howLong, afterRun)
			}
			look = look || fromEditor || howLong > 0 || format.TakesName(name)
			for root := range w.roots.files {
				if disk.Within(root, path) {
					delete(w.roots.files, root)
				}
			}
		}
	}
	if look && w.automatic() {
		f.keepLooking(howLong)
	}
	return f.matters(paths)
}

func (w *Workspace) isSource(path string) bool {
	return source.IsPython(path) || w.sources.Holds(path) && !w.isReport(path)
}

func (f *Follower) matters(paths []string) bool {
	w := f.workspace
	return slices.ContainsFunc(paths, func(path string) bool {
		for _, folder := range w.folders {
			if slices.Contains(folder.Files, path) {
				return true
			}
		}
		return w.automatic() && (discover.Relevant(path) || w.isReport(path) || w.sources.Holds(path) || source.IsPython(path) && w.unplaced())
	})
}

// unplaced reports whether a new source file could place a failure.
func (w *Workspace) unplaced() bool {
	for _, report := range w.reports {
		if report.report != nil && report.basis == (basis{}) {
			w.index.age()
			return true
		}
	}
	return false
}
