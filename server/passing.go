package server

import (
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/view"
)

type passingLines struct {
	Lines      []int `json:"lines"`
	StaleLines []int `json:"staleLines"`
	Stale      bool  `json:"stale"` // any line is
}

// passing answers pytestReport/passing, for a client's marks in the gutter.
func (s *server) passing(params *protocol.TextDocumentIdentifier) (any, error) {
	if s.view == nil {
		return passingLines{Lines: []int{}, StaleLines: []int{}}, nil
	}
	path := s.pathOf(params.URI)
	return s.reading(func(v *view.View) any {
		lines, stale := v.PassingLines(path)
		return passingLines{append([]int{}, lines...), append([]int{}, stale...), len(stale) > 0}
	})
}
