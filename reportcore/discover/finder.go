package discover

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
)

const (
	// How many of the folders that a pattern or a named folder spans are
	// watched, beside those with a report. The last changed are chosen.
	datedWatches   = 8
	settingWatches = 200
	// maxPassed bounds Found.Passed.
	maxPassed = 200
)

var errEmpty = errors.New("the file is empty")

// finder gathers one Found, with each file and folder in it once.
type finder struct {
	folder          string
	mappings        []*regexp.Regexp
	surveyedReports map[string]bool

	found       Found
	offered     int               // how often an existing file was offered
	taken       map[string]int    // index in Candidates, by path and by real path
	superseded  map[string]bool   // the real paths of every Earlier
	realFolders map[string]string // by path
	watched     map[string]bool
	passed      map[string]bool
}

func newFinder(folder string, s settings.Settings, survey Survey) *finder {
	f := &finder{
		folder:          folder,
		surveyedReports: make(map[string]bool, len(survey.Reports)),
		taken:           map[string]int{},
		superseded:      map[string]bool{},
		realFolders:     map[string]string{},
		watched:         map[string]bool{},
		passed:          map[string]bool{},
	}
	for _, path := range survey.Reports {
		f.surveyedReports[path] = true
	}
	for _, suite := range s.TestSuites {
		// The pattern starts at a root folder, which can be anywhere above the file.
		if pattern, err := regexp.Compile("(?:^|/)(?:" + suite.Name + ")$"); err == nil && len(suite.Cases) > 0 {
			f.mappings = append(f.mappings, pattern)
		}
	}
	return f
}

// isMapped reports whether a test_suites entry may describe a file below top.
func (f *finder) isMapped(top, path string) bool {
	if len(f.mappings) == 0 || !hasExtension(path, ".xml") {
		return false
	}
	if disk.Within(f.folder, top) {
		top = f.folder
	}
	name, err := filepath.Rel(top, path)
	return err == nil && slices.ContainsFunc(f.mappings, func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(filepath.ToSlash(name))
	})
}

// offer takes a candidate unless its file is unusable or taken already, and
// reports whether the file exists.
func (f *finder) offer(c Candidate) bool {
	if c.Series == "" {
		c.Series = c.Path
	}
	for _, path := range c.Earlier {
		f.superseded[f.inRealFolder(path)] = true
	}
	index, known := f.taken[c.Path]
	if !known || c.Named {
		resolved, err := f.check(c)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return false
		}
		if err != nil {
			if errors.Is(err, errEmpty) {
				f.offered++
			}
			if c.Named {
				f.problem(c.Path, err.Error(), c.Origin)
			} else {
				f.pass(c.Path, err.Error())
			}
			return true
		}
		if index, known = f.taken[resolved]; !known {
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
		_, err = head(c.Path, 0)
	} else if info.Size() == 0 && filepath.Base(c.Path) != jsonReport {
		err = errEmpty
	}
	return resolved, err
}

func (f *finder) inRealFolder(path string) string {
	folder, name := filepath.Split(path)
	if _, known := f.realFolders[folder]; !known {
		f.realFolders[folder] = disk.Real(filepath.Clean(folder))
	}
	return filepath.Join(f.realFolders[folder], name)
}

func (f *finder) pass(path, reason string) {
	if !f.passed[path] {
		f.passed[path] = true
		f.found.Passed = append(f.found.Passed, Passed{path, reason})
	}
}

func (f *finder) problem(path, cause, context string) {
	if line := result.Line(fmt.Sprintf("%s: %s (%s)", path, cause, context)); !slices.Contains(f.found.Problems, line) {
		f.found.Problems = append(f.found.Problems, line)
	}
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
	if len(f.superseded) > 0 {
		found.Candidates = slices.DeleteFunc(found.Candidates, func(c Candidate) bool {
			return !c.Named && f.superseded[f.inRealFolder(c.Path)]
		})
	}
	found.Passed = slices.DeleteFunc(found.Passed, func(p Passed) bool {
		_, taken := f.taken[p.Path]
		return taken
	})
	if more := len(found.Passed) - maxPassed; more > 0 {
		found.Passed = append(found.Passed[:maxPassed], Passed{f.folder, fmt.Sprintf("%d more files below it are no reports", more)})
	}
	return found
}
