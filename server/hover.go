package server

import (
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/view"
)

func (s *server) hover(params *protocol.HoverParams) (any, error) {
	if s.view == nil {
		return nil, nil
	}
	kind, path, line := s.client.hoverKind(), s.pathOf(params.TextDocument.URI), int(params.Position.Line)
	return s.reading(func(v *view.View) any {
		tests := v.OnLine(path, line)
		markdown := kind == protocol.MarkupKindMarkdown
		text := view.Join("\n", v.Hover(tests, markdown), v.CauseHover(path, line, markdown),
			v.ChangeHover(path, line, markdown))
		if text == "" {
			return nil
		}
		s.remember(tests)
		return protocol.Hover{Contents: protocol.MarkupContent{Kind: kind, Value: text}}
	})
}

// hoverKind is the format that the client prefers, or plain text if it names none that we have.
func (c *client) hoverKind() protocol.MarkupKind {
	for _, kind := range c.TextDocument.Hover.ContentFormat {
		if kind == protocol.MarkupKindMarkdown || kind == protocol.MarkupKindPlainText {
			return kind
		}
	}
	return protocol.MarkupKindPlainText
}

// remember notes the test that a command with no arguments will act on.
func (s *server) remember(tests []view.Placed) {
	if len(tests) > 0 {
		s.lastTest.Store(tests[0].ID())
	}
}
