package track

import (
	"bytes"
	"errors"
	"slices"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/disk"
)

// findRootReports lists a folder's roots, and the reports of those that are on show.
func (s *search) findRootReports(folder snapshot.Folder) (reports []wanted) {
	for _, root := range roots.Plan(folder.Settings, folder.Path) {
		// Roots in the user's settings come with every folder.
		if slices.ContainsFunc(s.Roots, func(r snapshot.Root) bool { return r.Path == root.Path }) {
			continue
		}
		shown := snapshot.Root{Root: root}
		if root.Live || root.Path == s.Selected {
			shown.Files = s.filesOf(root)
			s.Watched = append(s.Watched, root.Path)
		}
		s.Roots = append(s.Roots, shown)
		for _, file := range shown.Files {
			if file.Err != nil {
				s.Problems = append(s.Problems, result.Line(file.Path+": "+file.Err.Error()))
				continue
			}
			report := fileAt(find.Candidate{Path: file.Path, LastingName: file.Path, Origin: "test root " + root.Label, Named: file.Claimed}, folder, file.Read)
			report.UnderRoot, report.top = true, root.Path
			reports = append(reports, report)
		}
	}
	return append(reports, s.findMappedBesideRoots(folder)...)
}

// findMappedBesideRoots lists the workspace's own files that test_suites names, when
// the roots are elsewhere. A pattern meant for those may fit any XML file here, so none is Named.
func (s *search) findMappedBesideRoots(folder snapshot.Folder) (reports []wanted) {
	if slices.ContainsFunc(s.Roots, func(r snapshot.Root) bool { return r.Path == folder.Path }) {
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
			report := fileAt(find.Candidate{Path: file.Path, LastingName: file.Path, Origin: "test_suites setting"}, folder, read)
			report.UnderRoot = true
			reports = append(reports, report)
		}
	}
	return reports
}

// isExternal reports whether a file is under a root that is not on show.
func (s *search) isExternal(path string) bool {
	return slices.ContainsFunc(s.Roots, func(root snapshot.Root) bool {
		return !root.Live && root.Path != s.Selected && disk.Within(root.Path, path) &&
			!slices.ContainsFunc(s.folders, func(folder snapshot.Folder) bool { return disk.Within(folder.Path, path) })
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
