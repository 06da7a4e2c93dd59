package server

import (
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/view"
)

func (s *server) codeLens(params *protocol.CodeLensParams) (any, error) {
	lenses := []protocol.CodeLens{}
	if s.view == nil {
		return lenses, nil
	}
	path, canRerun := s.pathOf(params.TextDocument.URI), s.client.Experimental.PytestReportRerun
	return s.reading(func(v *view.View) any {
		for _, offer := range v.Lenses(path, canRerun) {
			command := commandOf(offer, params.TextDocument.URI)
			lenses = append(lenses, protocol.CodeLens{Range: rangeOf(offer.Site), Command: command})
		}
		return lenses
	})
}

func (s *server) refreshLenses() {
	if s.client.Workspace.CodeLens.RefreshSupport {
		inBackground(func() { _ = s.call(editorTimeout, protocol.ServerWorkspaceCodeLensRefresh, nil, nil) })
	}
}

func commandOf(offer view.Offer, uri string) *protocol.Command {
	command := &protocol.Command{Title: offer.Title, Command: string(offer.Command)}
	if offer.AtSite {
		command.Arguments = []any{arguments{URI: uri, Line: offer.Site.Line}}
	} else if offer.Test != "" {
		command.Arguments = []any{arguments{Test: offer.Test, History: offer.History, Diagnose: offer.Diagnose}}
	}
	return command
}
