package reportcore

import (
	"slices"

	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/disk"
)

// Forgetting says what Forget clears: a Test's leftover failure, its whole
// History, or with no Test, the past of a Report, or of every one.
type Forgetting struct {
	Test    *snapshot.Test
	History bool
	Report  string
}

// Forget clears history, as the next load shows. The last run of a report that is still there stays.
func (w *Workspace) Forget(what Forgetting) {
	w.Tracker.Resume()
	for _, p := range w.projects {
		if what.Test != nil {
			p.forgetTest(what.Test, what.History)
		} else {
			p.forgetReports(what.Report, w.config.Folders)
		}
	}
}

func (p *project) forgetTest(test *snapshot.Test, withHistory bool) {
	if !slices.ContainsFunc(p.shown.Reports, func(r *snapshot.Report) bool { return r.Name == test.Report.Name }) {
		return
	}
	times := store.Forgotten{Failure: max(test.Report.Latest, test.Run().Order)}
	if test.Leftover() {
		times.Failure = max(times.Failure, test.Run().Order+1)
	}
	if withHistory {
		times.History = times.Failure
	}
	p.History.ForgetTest(*test.Key, times)
}

// forgetReports clears the past of the reports at or below a path. With no path, it clears that of every report
// in the folders, and all of those that are gone.
func (p *project) forgetReports(path string, folders []string) {
	present, forgot := map[string]bool{}, path == ""
	for _, report := range p.shown.Reports {
		present[report.Name] = true
		if !report.Fallback() && (path == "" || disk.Within(path, report.Path)) {
			for _, file := range append([]*snapshot.Report{report}, report.Companions...) {
				p.History.ForgetReport(file.Name)
			}
			forgot = true
		}
	}
	if path == "" {
		p.History.ForgetGone(func(report string) bool {
			// Reports from outside the project belong to no subfolder.
			holds := func(folder string) bool { return folder == p.Root || disk.Within(folder, report) }
			return !present[report] && slices.ContainsFunc(folders, holds)
		})
	}
	if forgot && p.Store != nil {
		p.Store.Drop(code.TextPrefix) // The next run's text is kept again.
		p.breakage.Erase()
	}
}
