package reportcore

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/disk"
)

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
