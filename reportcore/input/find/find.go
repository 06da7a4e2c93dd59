// Package find finds the reports of a workspace folder, and the folders in
// which the next ones will appear. Walk is slow and runs in the background;
// Find is quick, and adds what the last walk saw to the usual places.
package find

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/pytestconfig"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/disk"
)

// The origins that are not a pytest configuration.
const (
	byConvention    = "conventional path"
	byWalk          = "walk"
	bySetting       = "reports setting"
	addoptsVariable = "PYTEST_ADDOPTS"
)

// Candidate is a file that may be a report.
type Candidate struct {
	Path string
	// LastingName is the report's lasting identity: Path, or the strftime pattern
	// that Path is the newest match of.
	LastingName string
	Earlier     []string // the pattern's other matches, oldest first
	Origin      string   // how it was found
	Entry       string   // of the reports setting, if one leads to it
	// Named is set when the reports setting or pytest's configuration leads to
	// this very file, so that any failure to read it is worth a message.
	Named bool
	// Unasked is set when the file is really outside the workspace, and the user did not name it.
	Unasked bool
}

// Passed is a path that was looked at and not taken.
type Passed struct{ Path, Reason string }

// Found is the outcome of discovery. Its paths are absolute.
type Found struct {
	Candidates []Candidate // best first
	Passed     []Passed
	Problems   []string // one line each
	// Unavailable gives the file or entry behind each problem that a rewrite could be the cause of.
	Unavailable map[string]string
	// CacheRoots gives the rootdir of each of pytest's lastfailed files. One is missing until a test has failed.
	CacheRoots map[string]string
	// Folders are those to watch, most important first. Some may not exist.
	Folders []string
}

// Find lists the reports of a workspace folder as they are now.
func Find(folder string, s settings.Settings, listing Listing) Found {
	f := newFinder(filepath.Clean(folder), listing)
	f.watch(f.folder)
	discovering := len(s.Reports) == 0 && !s.NoDiscovery
	var missing []Passed
	if !discovering {
		var anyExists bool
		missing, anyExists = f.reportsSetting(s)
		discovering = s.DiscoverIfMissing && !anyExists
	}

	others := slices.DeleteFunc(slices.Clone(listing.PytestRoots), func(root string) bool { return root == f.folder })
	for _, p := range f.readProjects(append([]string{f.folder}, others...), discovering) {
		f.project(p, discovering)
	}
	if discovering {
		f.takeListed(f.folder, listing, byWalk)
		// The next report is likely to be beside one of those, unless it is a past run of a dated report.
		listing.Reports = slices.DeleteFunc(slices.Clone(listing.Reports), f.isSuperseded)
		for _, folder := range listing.reportFolders() {
			f.watch(folder)
			f.takeListed(folder, f.look(folder), byWalk)
		}
	}

	for _, m := range missing {
		if discovering && len(f.found.Candidates) > 0 {
			f.pass(m.Path, m.Reason+"; discovery ran in its place")
		} else {
			f.unavailable(m.Path, m.Reason, bySetting)
		}
	}
	// With no configuration above it, pytest makes its cache wherever it is run.
	if !slices.ContainsFunc(pytestconfig.Files,
		func(name string) bool { return disk.Exists(filepath.Join(f.folder, name)) }) {
		f.watchNewest(f.folder, listing.testFolders, settingWatches)
	}
	return f.finish()
}

// look lists one folder as it is now, once.
func (f *finder) look(folder string) Listing {
	if _, known := f.looks[folder]; !known {
		f.looks[folder] = listFolder(readFolder(folder), f.listedReports)
	}
	return f.looks[folder]
}

// configuredReport takes a report that pytest is configured to write.
func (f *finder) configuredReport(root string, c configured) {
	base, rest := c.resolve(root)
	pattern, dated := rest, false
	if c.target != junitTarget {
		pattern, dated = strftimeGlob(filepath.ToSlash(rest))
	}
	candidate := Candidate{Path: filepath.Join(base, pattern), Origin: c.origin, Named: true}
	if dated {
		candidate.LastingName = filepath.Join(base, rest)
		// A placeholder such as %a fits any name, so with it a clone could search anywhere.
		g, err := f.glob(base, pattern, c.origin != addoptsVariable && strings.Contains(pattern, "*"))
		if err != nil {
			f.problem(candidate.LastingName, err.Error(), c.origin)
			return
		}
		f.watchNewest(g.base, g.read, datedWatches)
		runs := oldestFirst(slices.DeleteFunc(g.matches, disk.IsFolder))
		if len(runs) == 0 {
			f.pass(candidate.LastingName, notWritten+c.origin)
			return
		}
		candidate.Path, candidate.Earlier = runs[len(runs)-1], runs[:len(runs)-1]
	}
	f.watch(filepath.Dir(candidate.Path))
	if !f.offer(candidate) {
		f.pass(candidate.Path, notWritten+c.origin)
	}
}

const notWritten = "not written yet; named by "

// takeListed takes what a look at top found and still exists.
func (f *finder) takeListed(top string, s Listing, origin string) {
	for _, path := range s.Reports {
		if f.isSuperseded(path) {
			continue
		}
		// A report that is gone is likely to come back.
		f.watch(filepath.Dir(path))
		f.offer(Candidate{Path: path, Origin: origin})
	}
	for _, other := range s.Others {
		f.pass(other.Path, other.Reason)
	}
	if s.Bounded {
		f.bounded(top)
	}
}

func (f *finder) bounded(searched string) {
	f.problem(searched, fmt.Sprintf("the search for reports ended at its bound of %d files or %d XML files",
		maxEntries, maxOpened),
		"name any that it missed in the reports setting")
}
