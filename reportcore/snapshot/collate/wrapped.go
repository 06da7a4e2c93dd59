package collate

import (
	"fmt"
	"slices"

	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// addWrapped adds what the run command saw of its runs, and their reports do not say: that one is going on,
// was cut short, or failed though none of its tests did. Each holds until the next run of its series.
func (p *Project) addWrapped(in *intake.Project, named bool) {
	p.Running, p.Interrupted, p.FailedRuns = false, false, nil
	var lastStart result.Instant // of any run
	for _, report := range p.Reports {
		if len(report.Runs) > 0 {
			lastStart = report.Runs[len(report.Runs)-1].Start
		}
	}
	for i, note := range in.History.Notes.LastWrapped() {
		end, written := note.Wrapped, p.writtenBy(note)
		isLast := i == 0 && lastStart <= max(end.End, note.Start)
		replaced := slices.ContainsFunc(written, func(r *snapshot.Report) bool {
			return r.Failure != "" || len(r.Window) > 0 && r.Runs[r.Window[len(r.Window)-1]].Start > end.End
		})
		switch {
		case named && len(written) == 0, replaced:
		case note.IsGoingOn():
			p.Running = true
		case end.End == 0 || end.Interrupted:
			p.Interrupted = p.Interrupted || isLast
		case note.Failed() && (isLast || !in.Code.ChangedSince(&timeline.Run{Code: note.Code, LatestStart: end.End})):
			failed := snapshot.FailedRun{When: note.Start.Time()}
			failed.Reason = fmt.Sprintf("the runner exited with status %d, though no test failed", end.ExitStatus)
			if len(written) > 0 {
				failed.Report = written[0]
			} else {
				failed.Reason = fmt.Sprintf("the runner exited with status %d, and wrote no report", end.ExitStatus)
			}
			p.FailedRuns = append(p.FailedRuns, failed)
		}
	}
}

func (p *Project) writtenBy(note *witness.Note) (reports []*snapshot.Report) {
	for _, report := range p.Reports {
		if report.Shown && slices.Contains(note.Wrapped.Reports, report.Name) {
			reports = append(reports, report)
		}
	}
	return reports
}
