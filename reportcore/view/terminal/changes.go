package terminal

import (
	"fmt"

	"pytest-report-lsp/reportcore/view"
)

// changes lists the hunks that an editor marks. The rows are no quickfix entries.
func (p *Printer) changes(v *view.View) {
	var rows [][]span
	for _, suspect := range v.Suspects() {
		if site, found := v.HunkSite(suspect.Hunk); found {
			rows = append(rows, []span{{normal, fmt.Sprintf("%s:%d", p.path(suspect.Path), site.Line+1)},
				{dim, suspect.Message()}})
		}
	}
	if len(rows) > 0 {
		p.heading(view.Count(len(rows), "suspect change"))
		p.table("  ", rows)
	}
	if count := v.WithoutSuspect(); count > 0 {
		p.gap()
		p.line(span{dim, "`explain` lists the changes since " + view.Count(count, "failing test") + " last passed."})
	}
}
