package server

import (
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/view"
)

func (s *server) hover(params *protocol.HoverParams) (any, error) {
	if s.view == nil {
		return nil, nil
	}
	kind, formats := protocol.MarkupKindMarkdown, s.client.TextDocument.Hover.ContentFormat
	if len(formats) > 0 && !slices.Contains(formats, kind) {
		kind = protocol.MarkupKindPlainText
	}
	path, line := s.pathOf(params.TextDocument.URI), int(params.Position.Line)
	return s.reading(func(v *view.View) any {
		tests := v.OnLine(path, line)
		markdown := kind == protocol.MarkupKindMarkdown
		text := view.Join("\n", v.Hover(tests, markdown), v.CauseHover(path, line, markdown), v.ChangeHover(path, line, markdown))
		if text == "" {
			return nil
		}
		s.remember(tests)
		return protocol.Hover{Contents: protocol.MarkupContent{Kind: kind, Value: text}}
	})
}

// remember notes the test that a command with no arguments will act on.
func (s *server) remember(tests []view.Placed) {
	if len(tests) > 0 {
		s.lastTest.Store(tests[0].ID())
	}
}
