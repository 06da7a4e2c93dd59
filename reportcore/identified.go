package reportcore

import (
	"strings"
	"time"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/format/htmlreporter"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/identify"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// basis is all that a report's identified tests depend on.
type basis struct {
	run      *result.Run
	history  *history.History
	revision int
	sources  sourceVersion
	several  bool
	archived int
	damaged  string
}

// identified returns the report with its tests, worked out again only if
// something that they depend on has changed.
func (t *tracked) identified(l *load, label string, in identify.Input) *snapshot.Report {
	description := snapshot.Description{
		Path: t.Path, Label: label, Origin: t.Origin, Named: t.Named, Scope: t.scope, Shown: l.selects(t.Path),
		History: t.folder.History, ShowErrorSnippets: t.folder.ShowErrorSnippets, MaxErrorLength: t.folder.MaxErrorLength,
	}
	if t.problem != nil {
		description.Problem = t.problem.Error()
	}
	if t.run == nil {
		return &snapshot.Report{Description: description}
	}
	if t.run.Format == htmlreporter.Name {
		description.HTML = discover.HTML(t.Path)
	}
	report := &snapshot.Report{
		Description: description, Format: t.run.Format, Pytest: t.run.Naming != result.Foreign,
		Start: t.run.Start, Dated: !t.run.Start.IsZero(), Coverage: t.run.Coverage,
	}
	// No run starts after its report is written. One from a clock that is ahead would outrank every later run.
	if !report.Dated || report.Start.Sub(t.file.Modified) > time.Minute {
		report.Start = t.file.Modified
	}
	in.Run, in.Written, in.Origins, in.Several = t.run, t.file.Modified, &t.origins, len(l.active) > 1
	if in.History != nil {
		identify.Tests(report, in)
		return report
	}

	in.History = t.history
	now := basis{run: t.run, history: t.history, revision: t.history.Revision, sources: l.version, several: in.Several}
	if t.ledger != nil {
		report.Unreadable = t.archive.problems()
		now.archived, now.damaged = t.archive.builds(t.run.Start, t.history.Since), strings.Join(report.Unreadable, "\n")
	}
	if t.resumed != nil {
		in.Run, report.Start = t.resumed, t.resumed.Start
	}
	if t.report != nil && t.basis == now && t.report.Description == description {
		return t.report
	}
	complete := identify.Tests(report, in)
	report.Omitted = max(len(report.Timeline), now.archived+min(len(t.run.Cases), 1)) - max(report.Builds, 1)
	if now.revision = t.history.Revision; !complete || report.Fallback() {
		now = basis{}
	}
	t.report, t.basis = report, now
	return report
}
