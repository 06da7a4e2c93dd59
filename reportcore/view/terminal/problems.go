package terminal

import (
	"strings"

	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/view"
)

// Problems writes a line for each thing that could not be read or used. With
// explored, that includes the files of the roots outside the workspace.
func (p *Printer) Problems(v *view.View, explored bool) {
	for _, problem := range problems(v, explored) {
		p.Complain(problem)
	}
}

// Complain writes a message under the program's name.
func (p *Printer) Complain(message string) {
	for i, line := range strings.Split(strings.TrimSpace(message), "\n") {
		if i == 0 {
			p.line(span{yellow, settings.Program + ": "}, span{normal, line})
		} else {
			p.Say(line)
		}
	}
}

func problems(v *view.View, explored bool) []string {
	lines := append([]string{}, v.Problems...)
	for _, report := range v.Shown() {
		for _, archive := range report.Unreadable {
			lines = append(lines, view.Name(archive))
		}
	}
	for _, root := range v.Roots {
		if explored {
			for _, problem := range root.Problems() {
				lines = append(lines, view.Name(problem))
			}
		}
	}
	return lines
}
