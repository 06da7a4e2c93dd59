package server

import (
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

type codeActionParams struct {
	TextDocument protocol.TextDocumentIdentifier
	Range        protocol.Range
	Context      struct{ Only []string }
}

// codeAction goes by the line, as Helix may send no diagnostics with the request.
func (s *server) codeAction(params *codeActionParams) (any, error) {
	actions := []protocol.CodeAction{}
	// A request for one kind, such as fixes on save, is not for these.
	if s.view == nil || len(params.Context.Only) > 0 && !slices.Contains(params.Context.Only, "") {
		return actions, nil
	}
	tests := s.view.Around(s.pathOf(params.TextDocument.URI), int(params.Range.Start.Line))
	s.remember(tests)
	for _, offer := range s.view.Actions(tests) {
		actions = append(actions, protocol.CodeAction{Title: offer.Title, Command: commandOf(offer)})
	}
	return actions, nil
}
