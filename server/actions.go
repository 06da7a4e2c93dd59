package server

import (
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/view"
)

type codeActionParams struct {
	TextDocument protocol.TextDocumentIdentifier
	Range        protocol.Range
	Context      struct{ Only []string }
}

// codeAction goes by the line, as Helix may send no diagnostics with the request.
func (s *server) codeAction(params *codeActionParams) (any, error) {
	// A request for one kind, such as fixes on save, is not for these.
	if s.view == nil || len(params.Context.Only) > 0 && !slices.Contains(params.Context.Only, "") {
		return []any{}, nil
	}
	path, literals := s.pathOf(params.TextDocument.URI), s.client.TextDocument.CodeAction.CodeActionLiteralSupport != nil
	canRerun := s.client.Experimental.PytestReportRerun
	return s.reading(func(v *view.View) any {
		tests := v.Around(path, int(params.Range.Start.Line))
		s.remember(tests)
		actions := []any{}
		for _, offer := range v.Actions(path, int(params.Range.Start.Line), tests, canRerun) {
			if literals {
				actions = append(actions, protocol.CodeAction{
					Title: offer.Title, Command: commandOf(offer, params.TextDocument.URI),
				})
			} else {
				actions = append(actions, commandOf(offer, params.TextDocument.URI))
			}
		}
		return actions
	})
}
