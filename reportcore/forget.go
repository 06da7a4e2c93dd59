package reportcore

import (
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/snapshot"
)

// Forgetting says what Forget clears: a Test's carried failure, its whole
// History, or with no Test, the past of a Report, or of every one.
type Forgetting struct {
	Test    *snapshot.Test
	History bool
	Report  string
}

// Forget clears history, as the next load shows. The current runs stay.
func (w *Workspace) Forget(what Forgetting) {
	w.release()
	for _, report := range w.reports {
		if report.history == nil || report.history.Current() == nil {
			continue
		}
		before := report.history.Current().Start
		if what.Test == nil && (what.Report == "" || disk.Within(what.Report, report.Path)) {
			report.history.ForgetBefore(before)
		}
		if what.Test == nil {
			continue
		}
		for _, sighting := range what.Test.Sightings() {
			if sighting.Report.Path == report.Path {
				mark := history.Mark{Failure: max(before, history.At(sighting.When())+1)}
				if sighting.Presence == snapshot.InRun {
					mark.Failure = before
				}
				if what.History {
					mark.History = mark.Failure
				}
				report.history.Forget(sighting.Key(), mark)
			}
		}
	}
}
