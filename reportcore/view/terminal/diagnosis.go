package terminal

import (
	"strings"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/view"
)

// maxDiffShown keeps a diagnosis short enough for a bug report.
const maxDiffShown = 12

// Diagnosis prints a finding, its grounds, and the command that reproduces it.
func (p *Printer) Diagnosis(v *view.View, d view.Diagnosis) {
	finding := v.PublicFinding(d.Root, &d.Finding)
	p.line(span{bold, d.Test + ": " + string(d.Kind)})
	text := view.FindingSentence(finding, view.Name) + "\n"
	for _, change := range finding.Changes[:min(len(finding.Changes), 3)] {
		lines := strings.Split(strings.TrimSuffix(change.Diff, "\n"), "\n")
		if len(lines) > maxDiffShown {
			lines = append(lines[:maxDiffShown], "…")
		}
		for _, line := range lines {
			if line != "" {
				text += "  " + view.Cut(view.Name(line), 160) + "\n"
			}
		}
	}
	for _, note := range d.Notes {
		text += view.Name(note) + "\n"
	}
	if d.Kind != witness.Random {
		text += "That took " + view.Count(d.Runs, "run") + " of pytest. "
	}
	_, _ = p.out.WriteString(withoutCommandLines(text + "To see it again:\n  " + d.Command + "\n"))
}

// DiagnosisJSON is a public interface.
func (p *Printer) DiagnosisJSON(v *view.View, d view.Diagnosis) error {
	d.Finding = *v.PublicFinding(d.Root, &d.Finding)
	return p.json(d)
}
