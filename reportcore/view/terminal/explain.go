package terminal

import (
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

// Explain prints all that is known of some tests. It is no quickfix list, so a traceback's locations stay as they are.
func (p *Printer) Explain(v *view.View, tests []*snapshot.Test) {
	_, _ = p.out.WriteString(withoutCommandLines(v.FailureText(tests)))
}

// ExplainJSON is a public interface.
func (p *Printer) ExplainJSON(v *view.View, tests []*snapshot.Test) error {
	explanations := make([]view.Explanation, len(tests))
	for i, test := range tests {
		explanations[i] = v.Explain(test)
	}
	return p.json(map[string]any{"tests": explanations})
}
