package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

// input is what a command line says to read. Its paths are absolute.
type input struct {
	folder  string
	named   []string
	builds  []string
	earlier []string // folders of builds that only say which tests are flaky
	dropped []string // environments whose reports are not missed
	piped   []byte   // a report from standard input, or nil
	roots   []string // to explore, though only the project names them
	only    string   // a report file given alone, which hides the roots' reports too
	project string   // the one that the current folder is deep inside, when no path was given
	widens  bool     // project is read if folder has no report
}

func addReports(command *cobra.Command) *[]string {
	return command.Flags().StringArray("report", nil,
		"read this `PATH` (file, folder or glob) and discover no others; can be repeated")
}

func addBuilds(command *cobra.Command) *[]string {
	return command.Flags().StringArray("builds", nil,
		"read each child of this `FOLDER` as one CI build, and discover no other reports; can be repeated")
}

// absolute resolves the links in each path's folder, as a workspace does in its own.
func absolute(paths []string) ([]string, error) {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		if path == "" {
			return nil, errors.New("a path is empty")
		}
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		resolved[i] = filepath.Join(disk.Real(filepath.Dir(path)), filepath.Base(path))
	}
	return resolved, nil
}

// standardInput is the path that stands for it.
const standardInput = "-"

func newInput(argument string, reports, builds []string) (in input, err error) {
	piped := argument == standardInput || slices.Contains(reports, standardInput)
	if argument == standardInput {
		argument = "."
	}
	reports = slices.DeleteFunc(reports, func(path string) bool { return path == standardInput })
	if in, err = inputAt(argument, reports); err != nil {
		return in, err
	}
	if piped || len(builds) > 0 {
		in.only = ""
	}
	if in.builds, err = absolute(builds); err != nil || !piped {
		return in, err
	}
	in.piped, err = io.ReadAll(io.LimitReader(os.Stdin, disk.MaxReport+1))
	switch {
	case err != nil:
		return in, fmt.Errorf("standard input: %w", disk.Cause(err))
	case len(in.piped) > disk.MaxReport:
		return in, fmt.Errorf("standard input: %w: the limit is %d MiB", disk.ErrTooLarge, disk.MaxReport>>20)
	}
	return in, nil
}

// isNamed reports whether the command line says what to read, so that nothing is discovered.
func (in input) isNamed() bool { return len(in.named)+len(in.builds) > 0 || in.piped != nil }

// config keeps nothing of standard input, which has no name to tell one suite's runs from another's.
func (in input) config() reportcore.Config {
	overrides := settings.HandedOver()
	if in.isNamed() || len(in.builds) > 0 {
		overrides.Reports, overrides.Builds, overrides.NoDiscovery = in.named, in.builds, in.isNamed()
	}
	return reportcore.Config{
		Folders: []string{in.folder}, Overrides: overrides, Dropped: in.dropped,
		OnlyReports: in.isNamed(), Input: in.piped, Unkept: in.piped != nil, NoRoots: in.piped != nil || len(in.builds) > 0,
	}
}

func inputAt(argument string, reports []string) (input, error) {
	paths, err := absolute(append([]string{".", argument}, reports...))
	if err != nil {
		return input{}, err
	}
	current, target := disk.Real(paths[0]), paths[1]
	info, err := os.Stat(target)
	if err != nil {
		return input{}, fmt.Errorf("%s: %w", argument, disk.Cause(err))
	}
	if info.IsDir() {
		return input{folder: target, named: paths[2:]}, nil
	}
	in := input{folder: current, named: paths[1:]}
	if !disk.Within(current, target) {
		in.folder = checkout.TestRootOf(filepath.Dir(target))
	}
	if len(reports) == 0 {
		in.only = target
	}
	return in, nil
}

// projectAbove is empty for a folder that is a project itself, or is in none. A home folder is no project.
func projectAbove(folder string) string {
	project := checkout.TestRootOf(folder)
	if home, err := os.UserHomeDir(); project == folder || err == nil && disk.Within(project, disk.Real(home)) {
		return ""
	}
	return project
}

// checkRoots refuses a --root that the settings do not have.
func (in input) checkRoots(v *view.View) error {
	for _, path := range in.roots {
		if !slices.ContainsFunc(v.Roots, func(root snapshot.Root) bool { return root.Path == path }) {
			return fmt.Errorf("%s is not one of test_roots; doctor lists them", path)
		}
	}
	return nil
}

// hasResults reports whether anything that was asked for has been read.
func (in input) hasResults(v *view.View, explored bool) bool {
	if len(v.FailedRuns) > 0 {
		return true
	}
	// pytest's cache is no stand-in for a report that was named.
	if slices.ContainsFunc(v.Shown(), func(r *snapshot.Report) bool { return !in.isNamed() || !r.Fallback() }) {
		return in.only == "" || v.Selected != ""
	}
	return explored && slices.ContainsFunc(v.Roots, func(root snapshot.Root) bool {
		return root.Explored != nil && len(root.Explored.Shown()) > 0
	})
}

// missesNamed reports whether a report named on the command line could not be read.
func (in input) missesNamed(v *view.View) bool {
	isNamed := func(path string) bool {
		return slices.ContainsFunc(in.named, func(named string) bool { return disk.Within(named, path) }) ||
			!slices.ContainsFunc(v.Roots, func(root snapshot.Root) bool {
				return slices.ContainsFunc(root.Files, func(file roots.File) bool { return file.Path == path })
			})
	}
	return in.isNamed() && (v.Missing ||
		slices.ContainsFunc(v.Reports, func(r *snapshot.Report) bool {
			return r.Problem != "" && isNamed(r.Path) && (r.Build == "" || len(in.builds) == 0)
		}))
}

// whyNothing says what to do about having no results.
func (in input) whyNothing(v *view.View, explored bool) string {
	switch {
	case in.isNamed() || v.State() == view.Unreadable || explored && len(v.Roots) > 0:
		return "no report could be read"
	case slices.ContainsFunc(v.Roots, func(root snapshot.Root) bool { return !root.Live }):
		return "no report is in this folder; tree and export read the roots outside it"
	case in.project != "":
		return "no report is in this folder; for those of its project, add the path " + in.project
	}
	return v.HowToReport()
}
