// Package discover finds the reports of a workspace folder, and the folders in
// which the next ones will appear. Walk is slow and runs in the background;
// Find is quick, and adds what the last walk saw to the usual places.
package discover

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/settings"
)

// The origins that are not a pytest configuration.
const (
	byConvention = "conventional path"
	byWalk       = "walk"
	bySetting    = "reports setting"
)

// Candidate is a file that may be a report.
type Candidate struct {
	Path string
	// Series is the report's lasting identity: Path, or the strftime pattern
	// that Path is the newest match of.
	Series  string
	Earlier []string // the pattern's other matches, oldest first
	Origin  string   // how it was found
	Entry   string   // of the reports setting, if one leads to it
	// Named is set when the reports setting or pytest's configuration leads to
	// this very file, so that any failure to read it is worth a message.
	Named bool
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
	PytestRoots []string
	Caches      []string // pytest's lastfailed files
	// CacheRoots gives the project of each cache that lies outside it.
	CacheRoots map[string]string
	// Folders are those to watch, most important first. Some may not exist.
	Folders []string
}

// Find lists the reports of a workspace folder as they are now.
func Find(folder string, s settings.Settings, survey Survey) Found {
	f := newFinder(filepath.Clean(folder), survey)
	f.watch(f.folder)
	discovering := len(s.Reports) == 0
	var missing []Passed
	if !discovering {
		var anyExists bool
		missing, anyExists = f.reportsSetting(s.Reports)
		discovering = s.DiscoverIfMissing && !anyExists
	}

	f.project(f.folder, discovering)
	for _, root := range survey.PytestRoots {
		if root != f.folder {
			f.project(root, discovering)
		}
	}
	if discovering {
		f.surveyed(f.folder, survey, byWalk)
	}

	for _, m := range missing {
		if discovering && len(f.found.Candidates) > 0 {
			f.pass(m.Path, m.Reason+"; discovery ran in its place")
		} else {
			f.unavailable(m.Path, m.Reason, bySetting)
		}
	}
	return f.finish()
}

// project looks at one folder in which pytest may be run.
func (f *finder) project(root string, discovering bool) {
	entries, err := os.ReadDir(root)
	if err != nil && root == f.folder {
		f.problem(root, disk.Cause(err).Error(), "workspace folder")
	}
	f.watch(root)
	if discovering {
		f.conventional(root, entries)
	}
	if isPytestRoot(root, entries) {
		f.found.PytestRoots = append(f.found.PytestRoots, root)
	}

	cache := configured{target: cacheTarget, path: cacheFolder}
	for _, c := range f.configuration(root, entries) {
		if c.target == cacheTarget {
			cache = c
		} else if discovering {
			f.configuredReport(root, c)
		}
	}
	lastFailed := filepath.Join(cache.resolve(root))
	if disk.IsFile(lastFailed) && !slices.Contains(f.found.Caches, lastFailed) {
		if f.found.Caches = append(f.found.Caches, lastFailed); !disk.Within(root, lastFailed) {
			f.found.CacheRoots[lastFailed] = root
		}
	}
	if root == f.folder || cache.path != cacheFolder || has(entries, cacheFolder) {
		f.watch(filepath.Dir(lastFailed))
	}
}

// conventional takes the reports that lie directly in the usual folders.
func (f *finder) conventional(root string, entries []fs.DirEntry) {
	folders := []listed{{folder: root, entries: entries}}
	for _, name := range conventionalFolders {
		l := listed{folder: filepath.Join(root, name)}
		if has(entries, name) {
			l.entries, l.err = os.ReadDir(l.folder)
			folders = append(folders, l)
		}
		// The watch on a subproject sees the others appear.
		if root == f.folder || has(entries, name) {
			f.watch(l.folder)
		}
	}
	for _, l := range folders {
		if l.err != nil {
			f.pass(l.folder, disk.Cause(l.err).Error())
		}
		if has(l.entries, jsonReport) {
			f.offer(Candidate{Path: filepath.Join(l.folder, jsonReport), Origin: byConvention})
		}
	}
	for _, l := range folders {
		f.surveyed(f.folder, surveyXML(l.folder, l.entries, f.surveyedReports), byConvention)
	}
}

// configuration reads all of a project's configuration files, since pytest -c
// can choose any of them.
func (f *finder) configuration(root string, entries []fs.DirEntry) (paths []configured) {
	for _, name := range configFiles {
		if !has(entries, name) {
			continue
		}
		named, err := readConfig(filepath.Join(root, name))
		if err != nil {
			f.pass(filepath.Join(root, name), "its pytest configuration was not read: "+err.Error())
		}
		paths = append(paths, named...)
	}
	return paths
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
		candidate.Series = filepath.Join(base, rest)
		g, _ := glob(base, pattern) // The pattern is ours, and well formed.
		f.watchNewest(g.base, g.read, datedWatches)
		runs := oldestFirst(slices.DeleteFunc(g.matches, disk.IsFolder))
		if len(runs) == 0 {
			f.pass(candidate.Series, notWritten+c.origin)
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

// surveyed takes what a look at top found and still exists.
func (f *finder) surveyed(top string, s Survey, origin string) {
	for _, path := range s.Reports {
		if len(f.superseded) > 0 && f.superseded[f.inRealFolder(path)] {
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
	f.problem(searched, fmt.Sprintf("the search for reports ended at its bound of %d files or %d XML files", maxEntries, maxOpened),
		"name any that it missed in the reports setting")
}
