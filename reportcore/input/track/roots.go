package track

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/disk"
)

// Root is a configured folder of reports. Files is nil unless they are on show.
type Root struct {
	roots.Root
	Files []roots.File
}

// findRootReports lists a folder's roots, and the reports of those that are on show.
func (s *search) findRootReports(folder settings.Folder) (reports []wanted) {
	for _, root := range roots.Plan(folder.Settings, folder.Path) {
		// Roots in the user's settings come with every folder.
		if !slices.ContainsFunc(s.Roots, func(r Root) bool { return r.Path == root.Path }) {
			reports = append(reports, s.addRoot(folder, root, root.Live || root.Path == s.Selected)...)
		}
	}
	return append(reports, s.findMappedBesideRoots(folder)...)
}

func (s *search) addRoot(folder settings.Folder, root roots.Root, onShow bool) (reports []wanted) {
	var files []roots.File
	if onShow {
		files, s.Watched = s.filesOf(root), append(s.Watched, root.Path)
	}
	s.Roots = append(s.Roots, Root{root, files})
	for _, file := range files {
		if file.Err != nil {
			s.Problems = append(s.Problems, result.Line(file.Path+": "+file.Err.Error()))
			continue
		}
		candidate := find.Candidate{Path: file.Path, LastingName: file.Path, Named: file.Claimed}
		candidate.Origin = "test root " + root.Label
		report := fileAt(candidate, folder, file.Read)
		report.UnderRoot, report.top = true, root.Path
		reports = append(reports, report)
	}
	return reports
}

// FindUnder is Find for the reports of one root alone. It is for a Tracker with no other use. progress is called after
// each file, by one goroutine at a time. The error is roots.ErrMissing for a root that is not there.
func (t *Tracker) FindUnder(
	ctx context.Context, folder settings.Folder, root roots.Root, progress Progress,
) (Found, error) {
	files, err := root.Files(ctx)
	if err != nil {
		return Found{}, err
	}
	s := t.newSearch(ctx, nil)
	s.rootFiles[root.Path], s.byName, s.progress = files, map[string]*Report{}, progress
	s.track(s.byBuild(folder, root.Path, s.addRoot(folder, root, true)), nil)
	return s.Found, ctx.Err()
}

// Progress is told how many of some files have been read.
type Progress func(done, total int)

// findMappedBesideRoots lists the workspace's own files that test_suites names, when
// the roots are elsewhere. A pattern meant for those may fit any XML file here, so none is Named.
func (s *search) findMappedBesideRoots(folder settings.Folder) (reports []wanted) {
	if slices.ContainsFunc(s.Roots, func(r Root) bool { return r.Path == folder.Path }) {
		return nil
	}
	for _, root := range roots.Plan(settings.Settings{TestSuites: folder.TestSuites}, folder.Path) {
		for _, file := range s.filesOf(root) {
			read := func(data []byte) (*result.Run, error) {
				if run, err := file.Read(bytes.Clone(data)); !errors.Is(err, result.ErrNotReport) {
					return run, err
				}
				return format.Read(data)
			}
			report := fileAt(find.Candidate{Path: file.Path, LastingName: file.Path, Origin: "test_suites setting"},
				folder, read)
			report.UnderRoot = true
			reports = append(reports, report)
		}
	}
	return reports
}

// isExternal reports whether a file is under a root that is not on show.
func (s *search) isExternal(path string) bool {
	return slices.ContainsFunc(s.Roots, func(root Root) bool {
		return !root.Live && root.Path != s.Selected && disk.Within(root.Path, path) &&
			!slices.ContainsFunc(s.folders, func(folder settings.Folder) bool { return disk.Within(folder.Path, path) })
	})
}

func (s *search) filesOf(root roots.Root) []roots.File {
	files, known := s.rootFiles[root.Path]
	if !known {
		var err error
		if files, err = root.Files(s.ctx); err == nil {
			s.rootFiles[root.Path] = files
		} else if s.ctx.Err() == nil && !errors.Is(err, roots.ErrMissing) {
			s.Problems = append(s.Problems, result.Line(root.Path+": "+err.Error()))
		}
	}
	return files
}

// Place gives a line in the tree to each of a root's reports that has no file: one that its newest build lacks.
func (r *Root) Place(reports []*Report) {
	listed := map[string]bool{}
	for _, file := range r.Files {
		listed[file.Path] = true
	}
	for _, report := range reports {
		if listed[report.Path] || report.Build == nil {
			continue
		}
		at := roots.Position{Folder: roots.Level{Path: r.Path}}
		inBuild := func(file roots.File) bool { return disk.Within(report.Build.Path, file.Path) }
		if i := slices.IndexFunc(r.Files, inBuild); i >= 0 {
			at.Folder = r.Files[i].Folder
		}
		label, _ := filepath.Rel(at.Folder.Path, report.Path)
		at.Label = filepath.ToSlash(label)
		r.Files = append(r.Files, roots.File{Path: report.Path, Position: at})
	}
}
