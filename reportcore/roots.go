package reportcore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/fault"
	"pytest-report-lsp/reportcore/format"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/roots"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/store"
)

// rootSet is what is known of the configured roots, by path.
type rootSet struct {
	files        map[string][]roots.File       // of those that are live or selected
	explorations map[string]*roots.Exploration // nil for one that the store has not got
	scanning     string
}

// findRootReports lists a folder's roots, and the reports of those that are on show.
func (l *load) findRootReports(folder snapshot.Folder) (reports []wanted) {
	for _, root := range roots.Plan(folder.Settings, folder.Path) {
		// Roots in the user's settings come with every folder.
		if slices.ContainsFunc(l.shownRoots, func(r snapshot.Root) bool { return r.Path == root.Path }) {
			continue
		}
		shown := snapshot.Root{Root: root, Scanning: l.roots.scanning == root.Path}
		if root.Live || root.Path == l.selected {
			shown.Files = l.filesOf(root)
			l.watched = append(l.watched, root.Path)
		} else {
			shown.Exploration = l.exploration(root)
		}
		l.shownRoots = append(l.shownRoots, shown)
		for _, file := range shown.Files {
			if file.Err != nil {
				l.problems = append(l.problems, result.Line(file.Path+": "+file.Err.Error()))
				continue
			}
			reports = append(reports, wanted{folder: folder, read: file.Read, underRoot: true, Candidate: discover.Candidate{
				Path: file.Path, Series: file.Path, Origin: "test root " + root.Label, Named: file.Claimed,
			}})
		}
	}
	return append(reports, l.findMappedBesideRoots(folder)...)
}

// findMappedBesideRoots lists the workspace's own files that test_suites names, when
// the roots are elsewhere. A pattern meant for those may fit any XML file here, so none is Named.
func (l *load) findMappedBesideRoots(folder snapshot.Folder) (reports []wanted) {
	if slices.ContainsFunc(l.shownRoots, func(r snapshot.Root) bool { return r.Path == folder.Path }) {
		return nil
	}
	for _, root := range roots.Plan(settings.Settings{TestSuites: folder.TestSuites}, folder.Path) {
		for _, file := range l.filesOf(root) {
			read := func(data []byte) (*result.Run, error) {
				if run, err := file.Read(bytes.Clone(data)); !errors.Is(err, result.ErrNotReport) {
					return run, err
				}
				return format.Read(data)
			}
			reports = append(reports, wanted{
				folder: folder, read: read, underRoot: true,
				Candidate: discover.Candidate{Path: file.Path, Series: file.Path, Origin: "test_suites setting"},
			})
		}
	}
	return reports
}

// isExternal reports whether a file is under a root that is not on show.
func (l *load) isExternal(path string) bool {
	return slices.ContainsFunc(l.shownRoots, func(root snapshot.Root) bool {
		return !root.Live && root.Path != l.selected && disk.Within(root.Path, path) &&
			!slices.ContainsFunc(l.config.Folders, func(folder string) bool { return disk.Within(folder, path) })
	})
}

func (l *load) filesOf(root roots.Root) []roots.File {
	files, known := l.roots.files[root.Path]
	if !known {
		var err error
		if files, err = root.Files(l.ctx); err == nil {
			l.roots.files[root.Path] = files
		} else if l.ctx.Err() == nil && !errors.Is(err, roots.ErrMissing) {
			l.problems = append(l.problems, result.Line(root.Path+": "+err.Error()))
		}
	}
	return files
}

func (w *Workspace) exploration(root roots.Root) *roots.Exploration {
	exploration, known := w.roots.explorations[root.Path]
	if !known {
		kept := w.storeOf(root.Path)
		if exploration = roots.Decode(kept.Kept(explorationName), root); exploration == nil {
			if exploration = roots.Decode(kept.OldExploration(root.Path), root); exploration != nil {
				kept.Keep(explorationName, exploration.Encode())
				kept.RetireOldExploration(root.Path)
			}
		}
		w.roots.explorations[root.Path] = exploration
	}
	return exploration
}

// explorationName is what a root's last exploration is kept under, in the root's own store.
const explorationName = "exploration"

// Exploring says which roots outside the workspace to explore. Empty means all.
type Exploring struct {
	Root, Category string
	// Asked are further roots that the user has named. One that only the project's own settings lead to is not explored otherwise.
	Asked []string
}

// Progress is told how many of a root's files have been read.
type Progress func(label string, done, total int)

func (w *Workspace) toExplore(which Exploring) (chosen []roots.Root) {
	for _, folder := range w.folders {
		for _, root := range roots.Plan(folder.Settings, folder.Path) {
			if !root.Live && !root.Missing && (which.Root == "" && (!root.Unasked || slices.Contains(which.Asked, root.Path)) || which.Root == root.Path) &&
				(which.Category == "" || which.Category == root.Category) &&
				!slices.ContainsFunc(chosen, func(r roots.Root) bool { return r.Path == root.Path }) {
				chosen = append(chosen, root)
			}
		}
	}
	return chosen
}

// Explore reads the roots outside the workspace, one at a time, for the next load to show.
func (w *Workspace) Explore(ctx context.Context, which Exploring, progress Progress) error {
	w.readSettings()
	var failures error
	for _, root := range w.toExplore(which) {
		exploration, err := explore(ctx, root, w.exploration(root), w.storeOf(root.Path), progress)
		if err == nil {
			w.roots.explorations[root.Path] = exploration
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func explore(ctx context.Context, root roots.Root, previous *roots.Exploration, kept *store.Store, progress Progress) (exploration *roots.Exploration, err error) {
	failure := fault.Contain(func() {
		exploration, err = roots.Explore(ctx, root, previous, func(done, total int) { progress(root.Label, done, total) })
	})
	if err = errors.Join(err, failure); err != nil {
		return nil, fmt.Errorf("%s: %w", result.Line(root.Path), err)
	}
	kept.Keep(explorationName, exploration.Encode())
	return exploration, nil
}
