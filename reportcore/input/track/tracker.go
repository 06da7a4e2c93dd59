// Package track knows where reports are, and the state of each: readable,
// being written, broken or gone. It knows nothing of tests or verdicts.
package track

import (
	"context"
	"iter"
	"maps"
	"reflect"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/disk"
)

// Tracker remembers reports from one search to the next, so that only those that changed are read again.
type Tracker struct {
	// Following is set when searches follow each other, so that a file which is
	// being rewritten is given time before it counts as broken or gone.
	Following bool
	Selected  string                  // the report or root on show; empty for all
	Walks     map[string]find.Listing // what the last walk of each folder found
	Sources   SourceIndex
	Input     []byte   // a report or a zip from standard input, or nil
	NoRoots   bool     // roots give only their mappings, to the reports that are found otherwise
	Dropped   []string // environments whose reports a build need not have
	LeftOut   []string // files whose builds are not read

	folders   []settings.Folder
	byName    map[string]*Report
	paused    map[string]find.Found   // by folder; see discoverIn
	rootFiles map[string][]roots.File // of the roots that are live or selected
	logs      map[string]*Log         // by path, those that have ended too
	previews  map[string]filePreview  // by path: the zips, and the files in builds
}

// NewTracker returns a Tracker with no folders.
func NewTracker() *Tracker {
	return &Tracker{paused: map[string]find.Found{}, rootFiles: map[string][]roots.File{}}
}

// Project is what a search needs to know of a folder's project.
type Project struct {
	Root      string
	HadReport func(name string) bool
}

// Found is the result of one search.
type Found struct {
	Reports    []*Report // in order of discovery
	Running    []*Log
	Roots      []Root
	Builds     []*Builds
	CacheRoots map[string]map[string]string // by folder, the rootdir of each of pytest's caches
	Paused     map[string]bool              // the folders that were left as they were
	Watched    []string                     // folders in which a report could change
	Passed     []find.Passed
	Problems   []string
	Missing    bool // a report that the settings name is not there
}

// IsPaused reports whether the search left a report as it was.
func (f *Found) IsPaused(r *Report) bool {
	return f.Paused[r.Folder.Path] && r.err == nil && r.File != nil
}

// search is the state of one call of Find.
type search struct {
	*Tracker
	Found
	ctx       context.Context
	projectOf func(settings.Folder) Project
	progress  Progress // or nil
	// These replace previews and logs when the search ends.
	previewsNow map[string]filePreview
	logsNow     map[string]*Log
}

// Find discovers the reports and reads those that have changed.
func (t *Tracker) Find(ctx context.Context, projectOf func(settings.Folder) Project) Found {
	s := t.newSearch(ctx, projectOf)
	s.findReports()
	return s.Found
}

func (t *Tracker) newSearch(ctx context.Context, projectOf func(settings.Folder) Project) *search {
	return &search{
		Tracker: t, Found: Found{CacheRoots: map[string]map[string]string{}, Paused: map[string]bool{}},
		ctx: ctx, projectOf: projectOf, previewsNow: map[string]filePreview{}, logsNow: map[string]*Log{},
	}
}

// discoverIn finds a folder's reports. With autoRefresh off, a folder stays as
// it was through the searches that the other folders cause, until the user asks.
func (s *search) discoverIn(folder settings.Folder) find.Found {
	if found, paused := s.paused[folder.Path]; paused {
		s.Paused[folder.Path] = true
		return found
	}
	walk, walked := s.Walks[folder.Path]
	found := find.Find(folder.Path, folder.Settings, walk)
	if walked && s.Following && s.AutoRefresh() && !folder.AutoRefresh {
		found.Folders = nil
		s.paused[folder.Path] = found
	}
	return found
}

// Resume has the next search read every folder.
func (t *Tracker) Resume() { clear(t.paused) }

// SetFolders takes the folders with their settings, and reports whether roots or mappings changed.
func (t *Tracker) SetFolders(folders []settings.Folder) (remapped bool) {
	for _, before := range t.folders {
		var now settings.Folder
		if i := slices.IndexFunc(folders, func(f settings.Folder) bool { return f.Path == before.Path }); i >= 0 {
			now = folders[i]
		}
		if !reflect.DeepEqual([]any{before.TestRoots, before.PrePaths, before.TestSuites},
			[]any{now.TestRoots, now.PrePaths, now.TestSuites}) {
			remapped = true
			maps.DeleteFunc(t.byName, func(_ string, r *Report) bool { return r.Folder.Path == before.Path })
		} else if now.Path == "" || !slices.Equal(before.Reports, now.Reports) || !slices.Equal(before.Builds, now.Builds) {
			// These go at once if they are no longer found, unlike one that is being rewritten.
			for r := range t.All() {
				r.unwanted = r.unwanted || r.Folder.Path == before.Path
			}
		}
	}
	if remapped || !slices.EqualFunc(t.folders, folders, func(a, b settings.Folder) bool { return a.Path == b.Path }) {
		t.DropListings()
	}
	if !reflect.DeepEqual(t.folders, folders) {
		t.Resume()
	}
	t.folders = folders
	return remapped
}

// DropListings has roots and source files listed again.
func (t *Tracker) DropListings() {
	t.Sources.stale = true
	clear(t.rootFiles)
}

// DropListingOf has the roots that hold a path listed again.
func (t *Tracker) DropListingOf(path string) {
	maps.DeleteFunc(t.rootFiles, func(root string, _ []roots.File) bool { return disk.Within(root, path) })
}

// Distrust has the next search read every report again, even one whose size and time are unchanged.
func (t *Tracker) Distrust() {
	clear(t.previews)
	for r := range t.All() {
		r.stamp = r.stamp.Doubted()
	}
}

// DropReports has every report read again.
func (t *Tracker) DropReports() { clear(t.byName) }

// All yields every report, with those that are not readable yet.
func (t *Tracker) All() iter.Seq[*Report] { return maps.Values(t.byName) }

// AutoRefresh reports whether any folder wants changes followed.
func (t *Tracker) AutoRefresh() bool {
	return slices.ContainsFunc(t.folders, func(f settings.Folder) bool { return f.AutoRefresh })
}

// Selects reports whether a report is on show.
func (t *Tracker) Selects(path string) bool { return t.Selected == "" || disk.Within(t.Selected, path) }

// IsReport reports whether a report is at a path.
func (t *Tracker) IsReport(path string) bool {
	for r := range t.All() {
		if r.holder == path {
			return true
		}
	}
	return false
}

// Deadline is when a report that is being waited for runs out of time, or other if that is sooner. Zero is never.
func (t *Tracker) Deadline(other time.Time) time.Time {
	for r := range t.All() {
		if !r.deadline.IsZero() && (other.IsZero() || r.deadline.Before(other)) {
			other = r.deadline
		}
	}
	return other
}
