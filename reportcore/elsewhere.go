// This file loads results from elsewhere: an explored root, or a baseline. Each is a Workspace of its own.

package reportcore

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/fault"
)

// copyName is what the copy of a root's files is kept under, in the root's own store.
const copyName = "exploration"

// Exploring says which roots outside the workspace to explore. Empty means all.
type Exploring struct {
	Root, Category string
	// Asked are further roots that the user has named.
	// One that only the project's own settings lead to is not explored otherwise.
	Asked []string
}

// Progress is told how many of a root's files have been read.
type Progress func(label string, done, total int)

// ToExplore lists the roots that are meant. The error says that the one which was named is not in the settings.
func (w *Workspace) ToExplore(which Exploring) (chosen []roots.Root, err error) {
	w.ReadSettings()
	if which.Root != "" {
		err = errors.New(result.Line(which.Root) + " is not one of test_roots")
	}
	for _, folder := range w.folders {
		for _, root := range roots.Plan(folder.Settings, folder.Path) {
			named := which.Root == root.Path
			if named {
				err = nil
			}
			wanted := named || which.Root == "" && (!root.Unasked || slices.Contains(which.Asked, root.Path))
			inCategory := which.Category == "" || which.Category == root.Category
			listed := slices.ContainsFunc(chosen, func(r roots.Root) bool { return r.Path == root.Path })
			if wanted && inCategory && !listed && !root.Live && !root.Missing {
				chosen = append(chosen, root)
			}
		}
	}
	return chosen, err
}

// Explore reads the roots outside the workspace, one at a time, for the next load to show.
func (w *Workspace) Explore(ctx context.Context, which Exploring, progress Progress) error {
	chosen, failures := w.ToExplore(which)
	for _, root := range chosen {
		w.ExploreJob(root, progress, func(err error) { failures = errors.Join(failures, err) })(ctx)()
	}
	return failures
}

// ExploreJob loads a root from its disk, and keeps a copy of its files. Applying the job tells failed of any error.
func (w *Workspace) ExploreJob(root roots.Root, progress Progress, failed func(error)) Job {
	w.scanning = root.Path
	loader, copies := w.loaderOf(root), w.storeOf(root.Path)
	return func(ctx context.Context) func() {
		var explored snapshot.Root
		err := fault.Try(func() (err error) {
			explored, err = loader.explore(ctx, copies, func(done, total int) { progress(root.Label, done, total) })
			return err
		})
		return func() {
			if w.scanning = ""; err == nil {
				w.explored[root.Path] = explored
			} else {
				failed(fmt.Errorf("%s: %w", result.Line(root.Path), err))
			}
		}
	}
}

// loaderOf is a Workspace for one root's reports. It has this one's source, and a history that is not the project's.
func (w *Workspace) loaderOf(root roots.Root) *Workspace {
	loader := openWithState(w.stateFolder, Config{Folders: w.config.Folders, NoExplorations: true})
	loader.root, loader.folders = &root, slices.Clone(w.folders)
	for i := range loader.folders {
		loader.folders[i].History.Enabled = true // A root's results are always compared with its last ones.
	}
	return loader
}

func (w *Workspace) explore(ctx context.Context, copies *store.Store, progress track.Progress) (snapshot.Root, error) {
	if last := w.copyIn(copies); last != nil && !last.HasHistory() {
		w.restore(ctx, last)
	}
	date := clock.Now()
	found, err := w.Tracker.FindUnder(ctx, w.folders[0], *w.root, progress)
	if err != nil {
		return snapshot.Root{}, err
	}
	loaded, err := w.begin(ctx).finish(found, nil)
	if err = errors.Join(err, w.Close()); err != nil {
		return snapshot.Root{}, err
	}
	root, reports := found.Roots[0], []*track.Report{}
	for _, report := range w.projects[0].Reports {
		if reports = append(reports, report.Report); report.Current != nil {
			report.Record = report.Current.ID
		}
	}
	root.Place(reports)
	copies.Keep(copyName, track.NewCopy(root, reports, date).Encode())
	return snapshot.Root{Files: root.Files, Explored: loaded, ExploredAt: date}, nil
}

func (w *Workspace) copyIn(copies *store.Store) *track.Copy {
	kept := track.DecodeCopy(copies.Kept(copyName), *w.root)
	if kept == nil {
		if kept = track.DecodeCopy(copies.OldExploration(w.root.Path), *w.root); kept != nil {
			copies.Keep(copyName, kept.Encode())
			copies.RetireOldExploration(w.root.Path)
		}
	}
	return kept
}

// restore loads a root from the copy of its files.
func (w *Workspace) restore(ctx context.Context, kept *track.Copy) snapshot.Root {
	found := kept.Found(w.folders[0], *w.root)
	loaded, _ := w.begin(context.WithoutCancel(ctx)).finish(found, nil)
	_ = w.Close() // The copy stays, so nothing is lost if this history is not saved.
	return snapshot.Root{Files: found.Roots[0].Files, Explored: loaded, ExploredAt: kept.Date}
}

// roots gives each root that is not on show its last exploration.
func (l *load) roots() (all []snapshot.Root) {
	for _, found := range l.found.Roots {
		root := snapshot.Root{Files: found.Files}
		if !found.Live && found.Path != l.Tracker.Selected && !l.config.NoExplorations {
			if _, known := l.explored[found.Path]; !known {
				loader := l.loaderOf(found.Root)
				if kept := loader.copyIn(l.storeOf(found.Path)); kept != nil {
					root = loader.restore(l.ctx, kept)
				}
				l.explored[found.Path] = root
			}
			root = l.explored[found.Path]
		}
		root.Root, root.Scanning = found.Root, found.Path == l.scanning
		all = append(all, root)
	}
	return all
}

// gateReach is how many times as far back the gate looks as history does. An excuse takes three separate failures,
// which a test that fails one run in ten too often lacks in fifty builds.
const gateReach = 2

// HoldsBuilds reports whether a baseline's path is a folder of builds, rather than the reports of one.
func HoldsBuilds(path string, run *snapshot.Snapshot) bool {
	entries, err := disk.ReadDir(path)
	var children, reports []string
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() || format.TakesExtension(name) || filepath.Ext(name) == ".zip" {
			children = append(children, name)
		}
	}
	for _, report := range run.Reports {
		if !disk.Within(disk.Real(path), report.Path) {
			reports = append(reports, report.Path)
		}
	}
	return err == nil && layout.AreBuilds(children, reports)
}

// LoadEarlier reads what a run is compared with, and keeps nothing of it. Of a folder of builds, the run's own is left
// out. The first snapshot shows the newest complete one, or no report. The rest show the builds since, oldest first.
func LoadEarlier(ctx context.Context, config Config, run *snapshot.Snapshot) (all []*snapshot.Snapshot, err error) {
	config.Unkept, config.NoRoots, config.NoExplorations, config.earlier = true, true, true, true
	var leftOut []string
	for loaded := run; ; {
		for _, report := range loaded.Reports {
			leftOut = append(leftOut, report.Path)
		}
		w := Open(config)
		w.Tracker.LeftOut = leftOut
		loaded, err = w.Load(ctx, nil)
		if err = errors.Join(err, w.Close()); err != nil {
			return nil, err
		}
		all = slices.Insert(all, 0, loaded)
		inBuild := func(r *snapshot.Report) bool { return r.Build != "" && !slices.Contains(leftOut, r.Path) }
		complete := !loaded.Untrusted() && !loaded.Summary.Interrupted && len(loaded.Tests) > 0
		if complete || len(config.Overrides.Builds) == 0 || !slices.ContainsFunc(loaded.Reports, inBuild) {
			return all, nil
		}
	}
}
