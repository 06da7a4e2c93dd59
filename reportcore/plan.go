package reportcore

import (
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/parallel"
)

// planNewRuns works out the tests of many new reports at once. It is the part of an import that touches no history.
func (l *load) planNewRuns(readable []*tracked, ageIndex func()) {
	fresh := slices.DeleteFunc(slices.Clone(readable), func(t *tracked) bool {
		return t.files != nil || len(t.File.Run.Cases) == 0 || t.project.history.Has(t.File)
	})
	if len(fresh) < 2 {
		return
	}
	ageIndex()
	lists := make([]result.TestList, len(fresh))
	// A fault here comes again in the import itself.
	_ = parallel.Each(l.ctx, parallel.Cores, len(fresh), func(worker *load, i int) {
		if worker.Workspace == nil {
			*worker = *l
			worker.searched, worker.finder = l.search(l.ctx), lang.NewFinder(l.sources.Get, snapshot.Projects(l.folders)...)
		}
		t := fresh[i]
		if resolver := worker.resolver(t, t.File.Run); plansLast(t.files, t.File.Run) {
			lists[i] = t.File.Plan(resolver)
		}
	})
	if len(l.shownProjects) == 1 {
		l.shownProjects[0].history.Expect(lists)
	}
}

// plansLast reports whether what a report's names come to can be used for its other runs.
func plansLast(files *locate.Resolver, run *result.Run) bool {
	return files.Sure() || run.Naming == result.Foreign
}
