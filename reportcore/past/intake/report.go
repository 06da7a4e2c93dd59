package intake

import (
	"path/filepath"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
)

// Report is a report with what it has given its project's history.
type Report struct {
	*track.Report
	Current *history.Record // of the run that the file holds; nil if that has no tests
	// OnDisk counts the builds that have this report, where it is in one.
	OnDisk int

	project  *Project
	inBuilds bool
	upgraded bool // version 1 of the store has been asked about it
	// These last for one import.
	fresh      bool // history has gained a run of it
	skimmed    []skimmed
	oldClasses map[int]string
	files      *locate.Resolver
	// These last for as long as the sources do.
	plans   resolve.Plans
	planned SourceVersion
	rootdir inferredRootdir
}

// skimmed is an archived run that was imported without its messages.
type skimmed struct {
	record *history.Record
	reread func() *result.Run
}

// inferredRootdir is beyond doubt for one list of tests and one state of the sources.
type inferredRootdir struct {
	names   uint64
	sources SourceVersion
	path    string
}

// Files finds the source files that the report names.
func (r *Report) Files() *locate.Resolver { return r.filesOf(r.File.Run) }

// filesOf takes a run to go by if the report has no tests now.
func (r *Report) filesOf(run *result.Run) *locate.Resolver {
	if r.files != nil {
		return r.files
	}
	p, folder := r.project, filepath.Dir(r.Path)
	if len(r.File.Run.Cases) > 0 {
		run = r.File.Run
	}
	if r.Build != nil && !r.UnderRoot && !disk.Within(p.Root, folder) {
		folder = r.Folder.Path // Builds are about the workspace, wherever they were downloaded to.
	}
	if run == r.File.Run && r.rootdir.names == r.File.Names && r.rootdir.sources == p.version {
		r.files = p.Sources.Finder.Resolver(p.Sources.Project, folder, r.rootdir.path, run)
		return r.files
	}
	r.files = p.filesOf(folder, run)
	if r.files.Sure() && run == r.File.Run && run.Naming != result.Foreign {
		r.rootdir = inferredRootdir{r.File.Names, p.version, r.files.Rootdir()}
	}
	return r.files
}

// filesOf takes a report's word for its rootdir only where that is a folder of this project.
func (p *Project) filesOf(folder string, run *result.Run) *locate.Resolver {
	if filepath.IsAbs(run.Rootdir) {
		if rootdir := disk.Real(run.Rootdir); disk.Within(p.Root, rootdir) && disk.IsFolder(rootdir) {
			return p.Sources.Finder.Resolver(p.Sources.Project, folder, rootdir, run)
		}
	}
	return p.Sources.Files(folder, run)
}

func (r *Report) resolver(run *result.Run) *resolve.Resolver {
	p, files := r.project, r.filesOf(run)
	// With a rootdir that is in doubt, the same names may lead to other files in another run.
	if r.plans == nil || r.planned != p.version || !files.Sure() && run.Naming != result.Foreign {
		r.plans, r.planned = resolve.Plans{}, p.version
	}
	return resolve.New(p.Sources, files, layout.SeriesName(p.Root, r.LastingName), r.plans)
}
