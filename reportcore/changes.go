package reportcore

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// maxGuessedFolders keeps a report of another project from costing a watch for each of its suites.
const maxGuessedFolders = 500

// FoldersToWatch are those of reports, of settings, and of files with results.
func (w *Workspace) FoldersToWatch() []string {
	var folders, sources []string
	if w.Tracker.AutoRefresh() {
		w.noteSourceFolders()
		folders, sources = slices.Clone(w.found.Watched), slices.Sorted(maps.Keys(w.sourceFolders))
	}
	for _, p := range w.projects {
		// A finding can be the first thing in the folder, so that is awaited while a test could be diagnosed.
		troubled := slices.ContainsFunc(p.shown.Tests, func(test *snapshot.Test) bool {
			return test.Report.Pytest && test.IsNotable()
		})
		notes := p.History.Notes
		if notes != nil && w.Tracker.AutoRefresh() && (troubled || disk.IsFolder(notes.Folder())) {
			folders = append(folders, notes.Folder())
		}
	}
	for _, folder := range w.folders {
		for _, file := range folder.Files {
			// A missing folder outside the workspace would put a watch on a busy one above it.
			if _, err := os.Stat(filepath.Dir(file)); err == nil || disk.Within(folder.Path, file) {
				folders = append(folders, filepath.Dir(file))
			}
		}
	}
	return track.Unique(append(folders, sources...))
}

// noteSourceFolders adds the folders of the files with results, and those in which missing ones would be.
func (w *Workspace) noteSourceFolders() {
	for _, path := range w.sources.Paths() {
		w.sourceFolders[filepath.Dir(path)] = true
	}
	for _, p := range w.projects {
		for i := 0; p.shown.Unplaced && i < len(p.shown.Tests) && len(w.sourceFolders) < maxGuessedFolders; i++ {
			test := p.shown.Tests[i]
			if !test.Status.Failing() || !test.Report.Pytest {
				continue
			}
			path, _, _ := strings.Cut(test.Suite, "::")
			if !lang.IsSource(path) {
				path = strings.ReplaceAll(path, ".", "/")
			}
			if test.Target.File != "" {
				w.sourceFolders[filepath.Dir(test.Target.File)] = true
			} else if filepath.IsLocal(path) && test.Report.Rootdir != "" {
				w.sourceFolders[filepath.Dir(filepath.Join(test.Report.Rootdir, path))] = true
			}
		}
	}
}

// IsSource reports whether a path is that of a source file, and so of no report.
func (w *Workspace) IsSource(path string) bool {
	return lang.IsSource(path) || w.sources.Holds(path) && !w.Tracker.IsReport(path)
}

// Matters reports whether a change at any of some paths calls for a load.
func (w *Workspace) Matters(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		for _, folder := range w.folders {
			if slices.Contains(folder.Files, path) {
				return true
			}
		}
		isRead := find.Relevant(path) || w.Tracker.IsReport(path) || w.sources.Holds(path)
		return w.Tracker.AutoRefresh() && (isRead || lang.IsSource(path) && w.unplaced())
	})
}

// unplaced reports whether a new source file could place a failure.
func (w *Workspace) unplaced() bool {
	for _, p := range w.projects {
		if p.shown.Unplaced {
			w.Tracker.Sources.Age()
			return true
		}
	}
	return false
}

// CodeFolders are those that hold the projects' code, as far as it has been read.
func (w *Workspace) CodeFolders() (folders []string) {
	for _, p := range w.projects {
		if p.Code.Tree != nil && w.Tracker.AutoRefresh() {
			folders = append(folders, p.Code.Tree.Folders()...)
		}
	}
	return folders
}

// LastEdited lists the source files that were edited last. It is not for use beside a reading of the code.
func (w *Workspace) LastEdited() (paths []string) {
	for _, p := range w.projects {
		paths = append(paths, p.Code.LastEdited()...)
	}
	return paths
}

// CodeChangeFromNow returns a function that says whether a later load has found other code than the last one did.
func (w *Workspace) CodeChangeFromNow() func() bool {
	marks, now := map[string]code.Mark{}, result.At(clock.Now())
	for _, p := range w.projects {
		if p.Code.Tree != nil {
			marks[p.Root] = code.Mark{Version: p.Code.Tree.Version()}
		}
	}
	return func() bool {
		return slices.ContainsFunc(w.projects, func(p *project) bool {
			return p.Code.Tree != nil && p.Code.Tree.Differs(marks[p.Root], now)
		})
	}
}

// CodeMayHaveChanged has the next CodeJob read each project that holds one of the paths. nil stands for any path.
func (w *Workspace) CodeMayHaveChanged(paths []string) {
	for _, p := range w.projects {
		p.MayHaveChanged(paths)
	}
}

// IsGrowing reports whether a path is that of a log whose run is going on.
func (w *Workspace) IsGrowing(path string) bool {
	return slices.ContainsFunc(w.found.Running, func(log *track.Log) bool { return log.Path == path })
}

// ReadLogs reads what the logs of the runs that are going on have gained. It reports whether that holds a failure,
// and whether a run has ended.
func (w *Workspace) ReadLogs() (failed, ended bool) {
	for _, log := range w.found.Running {
		hasFailure, hasEnded := log.Advance()
		failed, ended = failed || hasFailure, ended || hasEnded
	}
	return failed, ended
}

// Deadline is when a file that is being waited for runs out of time. Zero is never.
func (w *Workspace) Deadline() (deadline time.Time) {
	for _, p := range w.projects {
		if deadline.IsZero() || !p.CacheDue.IsZero() && p.CacheDue.Before(deadline) {
			deadline = p.CacheDue
		}
	}
	return w.Tracker.Deadline(deadline)
}

// StoreNews has a channel for each store, which signals that another process has written to it first.
func (w *Workspace) StoreNews() (news []<-chan struct{}) {
	for _, p := range w.projects {
		if p.Store != nil {
			news = append(news, p.Store.Overtaken())
		}
	}
	return news
}

// Reset drops the memory of the reports, which a fault may have left half changed.
func (w *Workspace) Reset() {
	w.Tracker.DropReports()
	w.projects = nil
}
