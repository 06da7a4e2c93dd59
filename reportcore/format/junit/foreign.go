package junit

import (
	"cmp"
	"strings"

	"pytest-report-lsp/reportcore/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
)

// appendForeign takes each record of another runner as a test of its own, even under a repeated name.
func appendForeign(cases []result.Case, s stretch) []result.Case {
	for _, r := range s.records {
		r.classname, r.name = cmp.Or(r.classname, s.name), cmp.Or(r.name, xmldoc.Unnamed)
		file, line := s.file, ""
		if r.detail != nil {
			file, line = cmp.Or(r.file, file), r.line
		}
		if verdict := r.verdict(); verdict.file != "" {
			file, line = verdict.file, verdict.line
		} else if verdict.line != "" {
			line = verdict.line
		}
		cases = append(cases, r.toCase(foreignText, file, xmldoc.LineNumber(line)))
	}
	return cases
}

// foreignText is the body, after the message where the body does not repeat it.
func foreignText(o outcome) string {
	body := strings.TrimSpace(o.body)
	// Line ends in an attribute are read as spaces.
	if strings.Contains(body, o.message) || strings.Contains(result.Line(body), result.Line(o.message)) {
		return body
	}
	return strings.TrimSpace(o.message + "\n" + body)
}
