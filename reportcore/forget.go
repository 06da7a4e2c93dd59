package reportcore

import (
	"slices"

	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/collate"
	"pytest-report-lsp/reportcore/system/disk"
)

// Forgetting says what Forget clears: a Test's leftover failure, its whole
// History, or with no Test, the past of a Report, or of every one.
type Forgetting struct {
	Test    *snapshot.Test
	History bool
	Report  string
}

// Forget clears history, as the next load shows. The last run stays.
func (w *Workspace) Forget(what Forgetting) {
	w.tracker.Resume()
	for _, p := range w.projects {
		if test := what.Test; test != nil && p.shows(test.Report) {
			times := store.Forgotten{Failure: test.Report.Latest}
			if test.Leftover() {
				times.Failure = max(times.Failure, test.Run().Order+1)
			}
			if what.History {
				times.History = times.Failure
			}
			p.history.ForgetTest(*test.Key, times)
		}
		for path, report := range p.shown.reports {
			if what.Test == nil && !report.Fallback() && (what.Report == "" || disk.Within(what.Report, path)) {
				p.history.ForgetReport(report.Name)
				p.eraseSource()
				for _, companion := range report.Companions {
					p.history.ForgetReport(companion.Name)
				}
			}
		}
	}
}

// shows reports whether a report is one of the project's, or the log of a run that is going on in it.
func (p *project) shows(report *snapshot.Report) bool {
	isLog := func(run *collate.Running) bool { return run.Path == report.Path }
	return p.shown.reports[report.Path] != nil || p.running != nil && slices.ContainsFunc(p.running.runs, isLog)
}
