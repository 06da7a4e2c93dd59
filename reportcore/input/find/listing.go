package find

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

const (
	// maxOpened bounds the XML files that one walk looks into.
	maxOpened = 20_000
	// maxOthers is how many XML files of other kinds mark a folder as one of
	// data, in which only files with a likely name are still opened.
	maxOthers = 100
)

var errNotOpened = fmt.Errorf("not opened: over %d XML files beside it are no reports", maxOthers)

// Listing is what a walk saw. The zero Listing is a walk that has not ended.
type Listing struct {
	// Reports are XML reports and output.json files, shallowest first. An
	// output.json is listed while its archive is there, even in the gap between runs.
	Reports     []string
	PytestRoots []string
	// Others are XML files of other kinds, and folders that could not be read.
	Others []Passed
	// Bounded is set when the walk ended at one of its bounds.
	Bounded bool

	testFolders []string // those with pytest's files
	emptied     []string // where earlier walks saw reports and this one saw none, latest first
	opened      int
}

// After adds the memory of an earlier walk, as a folder of reports that was deleted is likely to be made again.
func (s Listing) After(earlier Listing) Listing {
	now := s.reportFolders()
	slices.Sort(now)
	s.emptied = slices.DeleteFunc(earlier.reportFolders(), func(folder string) bool {
		_, found := slices.BinarySearch(now, folder)
		return found
	})
	s.emptied = s.emptied[:min(len(s.emptied), settingWatches)]
	return s
}

func (s Listing) reportFolders() (folders []string) {
	for _, path := range s.Reports {
		folders = append(folders, filepath.Dir(path))
	}
	return append(slices.Compact(folders), s.emptied...)
}

// Equal reports whether Find makes the same of both listings.
func (s Listing) Equal(other Listing) bool {
	return s.Bounded == other.Bounded && slices.Equal(s.Reports, other.Reports) &&
		slices.Equal(s.testFolders, other.testFolders) &&
		slices.Equal(s.PytestRoots, other.PytestRoots) && slices.Equal(s.Others, other.Others)
}

// Walk lists the tree below a folder, whatever the folder's own name. When
// ctx ends first, it returns the part that it saw.
func Walk(ctx context.Context, folder string) Listing {
	return listTree(ctx, filepath.Clean(folder), maxEntries, func(string) {})
}

func listTree(ctx context.Context, top string, limit int, entered func(folder string)) (s Listing) {
	walker := Walker{Limit: limit, Skip: checkout.Samples, Project: checkout.ProjectOf(top)}
	complete := walker.Run(ctx, top, func(f Folder) func() bool {
		part := listFolder(f, nil)
		pytestRoot, tests := isPytestRoot(f.Path, f.Entries), slices.ContainsFunc(f.Entries, isPytestFile)
		return func() bool {
			entered(f.Path)
			if pytestRoot {
				s.PytestRoots = append(s.PytestRoots, f.Path)
			}
			if tests && len(s.testFolders) < settingWatches {
				s.testFolders = append(s.testFolders, f.Path)
			}
			s.Reports, s.Others = append(s.Reports, part.Reports...), append(s.Others, part.Others...)
			s.opened += part.opened
			return s.opened < maxOpened
		}
	})
	s.Bounded = !complete && ctx.Err() == nil
	return s
}

func isPytestFile(entry fs.DirEntry) bool { return result.IsPytestFile(entry.Name()) }

// listFolder sorts the files with a report's name into reports and others. Those known to
// be reports are not opened again.
func listFolder(f Folder, known map[string]bool) (s Listing) {
	if f.Err != nil && !disk.IsMissing(f.Err) {
		s.Others = []Passed{{f.Path, disk.Cause(f.Err).Error()}}
	}
	if f.archive || has(f.Entries, jsonReport) {
		s.Reports = []string{filepath.Join(f.Path, jsonReport)}
	}
	for _, entry := range f.Entries {
		name := entry.Name()
		if entry.IsDir() || name == jsonReport || !format.TakesName(name) || IsTemporary(name) {
			continue
		}
		path := filepath.Join(f.Path, name)
		var err error
		switch {
		case known[path]:
		case s.opened >= maxOpened, len(s.Others) > maxOthers+len(s.Reports) && !soundsLikeReport(name):
			err = errNotOpened
		default:
			s.opened++
			err = Sniff(path)
		}
		// Only its name can tell what a forbidden file is. As a report, it gets a message.
		if err == nil || errors.Is(err, fs.ErrPermission) && soundsLikeReport(filepath.Base(f.Path)+name) {
			s.Reports = append(s.Reports, path)
		} else {
			s.Others = append(s.Others, Passed{path, err.Error()})
		}
	}
	return s
}
