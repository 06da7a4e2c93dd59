package find

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

const (
	// How many of the folders that a pattern or a named folder spans are
	// watched, beside those with a report. The last changed are chosen.
	datedWatches   = 8
	settingWatches = 200
	// maxPassed bounds Found.Passed.
	maxPassed = 200
)

var (
	errEmpty   = errors.New(Empty)
	errOutside = errors.New("a project's own settings cannot search outside the workspace; " +
		"name it with --report or in your own settings")
)

// Empty is the Reason for passing over a file with nothing in it.
const Empty = "the file is empty"

// finder gathers one Found, with each file and folder in it once.
type finder struct {
	folder, realFolder string
	entry              string // of the reports setting, while it is being followed
	asked              bool   // the user wrote that entry
	listedReports      map[string]bool

	found       Found
	offered     int                // how often an existing file was offered
	taken       map[string]int     // index in Candidates, by path and by real path
	superseded  map[string]bool    // the real paths of every Earlier
	realFolders map[string]string  // by path
	looks       map[string]Listing // by folder
	watched     map[string]bool
	passed      map[string]bool
}

func newFinder(folder string, listing Listing) *finder {
	f := &finder{
		folder:        folder,
		realFolder:    disk.Real(folder),
		found:         Found{Unavailable: map[string]string{}, CacheRoots: map[string]string{}},
		listedReports: make(map[string]bool, len(listing.Reports)),
		taken:         map[string]int{},
		superseded:    map[string]bool{},
		realFolders:   map[string]string{},
		looks:         map[string]Listing{},
		watched:       map[string]bool{},
		passed:        map[string]bool{},
	}
	for _, path := range listing.Reports {
		f.listedReports[path] = true
	}
	return f
}

// offer takes a candidate unless its file is unusable or taken already, and
// reports whether the file exists.
func (f *finder) offer(c Candidate) bool {
	c.Entry = f.entry
	if c.LastingName == "" {
		c.LastingName = c.Path
	}
	for _, path := range c.Earlier {
		f.superseded[f.inRealFolder(path)] = true
	}
	index, known := f.taken[c.Path]
	if !known || c.Named {
		resolved, err := f.check(c)
		if disk.IsMissing(err) {
			return false
		}
		if err != nil {
			if errors.Is(err, errEmpty) {
				f.offered++
			}
			if c.Named {
				f.unavailable(c.Path, err.Error(), c.Origin)
			} else {
				f.pass(c.Path, err.Error())
			}
			return true
		}
		c.Unasked = !f.asked && c.Origin != addoptsVariable && (f.isOutside(resolved) || f.isOutside(f.inRealFolder(c.Path)))
		index, known = f.taken[resolved]
		if !known {
			index = len(f.found.Candidates)
			f.found.Candidates = append(f.found.Candidates, c)
		}
		f.taken[c.Path], f.taken[resolved] = index, index
	}
	if first := &f.found.Candidates[index]; c.Named && !first.Named {
		*first = c
	}
	f.offered++
	return true
}

// check returns the real path of a candidate that is a regular file.
func (f *finder) check(c Candidate) (resolved string, err error) {
	info, err := os.Lstat(c.Path)
	if err != nil {
		return "", disk.Cause(err)
	}
	resolved = f.inRealFolder(c.Path)
	if info.Mode().Type() == fs.ModeSymlink {
		resolved = disk.Real(c.Path)
		f.watch(filepath.Dir(resolved)) // A write makes no event beside the link.
	}
	if c.Named || !info.Mode().IsRegular() {
		_, err = disk.Head(c.Path, 0)
	} else if info.Size() == 0 && filepath.Base(c.Path) != jsonReport {
		err = errEmpty
	}
	return resolved, err
}

// isOutside reports whether a real path is outside the workspace.
func (f *finder) isOutside(resolved string) bool { return !disk.Within(f.realFolder, resolved) }

func (f *finder) isSuperseded(path string) bool {
	return len(f.superseded) > 0 && f.superseded[f.inRealFolder(path)]
}

func (f *finder) inRealFolder(path string) string {
	folder := filepath.Dir(path)
	if _, known := f.realFolders[folder]; !known {
		f.realFolders[folder] = disk.Real(folder)
	}
	return filepath.Join(f.realFolders[folder], filepath.Base(path))
}

func (f *finder) pass(path, reason string) {
	if !f.passed[path] {
		f.passed[path] = true
		f.found.Passed = append(f.found.Passed, Passed{path, reason})
	}
}

func (f *finder) problem(path, cause, context string) (line string) {
	line = result.Line(fmt.Sprintf("%s: %s (%s)", path, cause, context))
	if !slices.Contains(f.found.Problems, line) {
		f.found.Problems = append(f.found.Problems, line)
	}
	return line
}

func (f *finder) unavailable(path, cause, context string) {
	f.found.Unavailable[f.problem(path, cause, context)] = path
}

func (f *finder) watch(folder string) {
	if !f.watched[folder] && !isArchive(folder) {
		f.watched[folder] = true
		f.found.Folders = append(f.found.Folders, folder)
	}
}

// watchNewest watches base, the last changed of the folders below it, and the
// folders on the way to those, where their next sibling will appear.
func (f *finder) watchNewest(base string, folders []string, count int) {
	f.watch(base)
	if len(folders) > count {
		folders = oldestFirst(folders)
		folders = folders[max(len(folders)-count, 0):]
	}
	for _, folder := range slices.Sorted(slices.Values(folders)) {
		for ; len(folder) > len(base); folder = filepath.Dir(folder) {
			f.watch(folder)
		}
	}
}

func (f *finder) finish() Found {
	found := f.found
	// The earlier runs of a dated report are its history, wherever else they were seen.
	found.Candidates = slices.DeleteFunc(found.Candidates, func(c Candidate) bool {
		return !c.Named && f.isSuperseded(c.Path)
	})
	found.Passed = slices.DeleteFunc(found.Passed, func(p Passed) bool {
		_, taken := f.taken[p.Path]
		return taken
	})
	if more := len(found.Passed) - maxPassed; more > 0 {
		found.Passed = append(found.Passed[:maxPassed], Passed{
			f.folder, fmt.Sprintf("%d more files below it are no reports", more),
		})
	}
	return found
}
