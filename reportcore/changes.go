package reportcore

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/system/disk"
)

// How long walks repeat, to find a report that is about to be written where no watch would see it.
const (
	afterRun      = time.Second      // by when a report has usually been written
	slowestReport = 10 * time.Second // pytest-html-reporter can write seconds after pytest's cache
)

// maxGuessedFolders keeps a report of another project from costing a watch for each of its suites.
const maxGuessedFolders = 500

// foldersToWatch are those of reports, of settings, and of files with results.
func (f *Follower) foldersToWatch() []string {
	w := f.workspace
	var folders, sources []string
	if w.tracker.AutoRefresh() {
		w.noteSourceFolders()
		folders, sources = slices.Clone(w.found.Watched), slices.Sorted(maps.Keys(w.sourceFolders))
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
		for i := 0; p.shown.unplaced && i < len(p.shown.tests) && len(w.sourceFolders) < maxGuessedFolders; i++ {
			test := p.shown.tests[i]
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

// changed reports whether any of some changed paths calls for a load.
// The editor's events can be from anywhere, even folders that no walk has seen a report in.
func (f *Follower) changed(paths []string, fromEditor bool) bool {
	w := f.workspace
	paths, reload := f.grown(paths)
	look, howLong := false, time.Duration(0)
	for _, path := range paths {
		if !w.isSource(path) && find.Relevant(path) && !w.tracker.IsReport(path) {
			name := filepath.Base(path)
			if name == find.SessionEnd || name == find.CacheFolder {
				howLong = slowestReport
			} else if disk.IsFolder(path) {
				howLong = max(howLong, afterRun)
			}
			look = look || fromEditor || howLong > 0 || format.TakesName(name)
			w.tracker.DropListingOf(path)
		}
	}
	if look && w.tracker.AutoRefresh() {
		f.walker.RepeatFor(howLong)
	}
	return reload || f.matters(paths)
}

func (w *Workspace) isSource(path string) bool {
	return lang.IsSource(path) || w.sources.Holds(path) && !w.tracker.IsReport(path)
}

func (f *Follower) matters(paths []string) bool {
	w := f.workspace
	return slices.ContainsFunc(paths, func(path string) bool {
		for _, folder := range w.folders {
			if slices.Contains(folder.Files, path) {
				return true
			}
		}
		return w.tracker.AutoRefresh() && (find.Relevant(path) || w.tracker.IsReport(path) || w.sources.Holds(path) || lang.IsSource(path) && w.unplaced())
	})
}

// unplaced reports whether a new source file could place a failure.
func (w *Workspace) unplaced() bool {
	for _, p := range w.projects {
		if p.shown.unplaced {
			w.tracker.Sources.Age()
			return true
		}
	}
	return false
}
