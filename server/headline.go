package server

import (
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/view"
)

// seenRuns tells a run that has just ended from those that were there before.
type seenRuns struct {
	since  time.Time // the first whole load
	latest result.Instant
}

// tellHeadline stands in for the status in an editor that has no lenses, once for each run.
func (s *server) tellHeadline() (told bool) {
	if s.client.TextDocument.CodeLens != nil || s.view.Partial {
		return false
	}
	seen, first := &s.seenRuns, s.seenRuns.since.IsZero()
	if first {
		seen.since = time.Now().Add(-2 * time.Second) // Some file systems round times down.
	}
	if s.view.State() == view.Running {
		return false
	}
	for _, report := range s.view.Reports {
		if last := len(report.Runs) - 1; last >= 0 && report.Runs[last].Order > seen.latest {
			seen.latest = report.Runs[last].Order
			// An old report can be found late.
			told = told || !first && report.Runs[last].End.Time().After(seen.since)
		}
	}
	if told {
		s.say(protocol.MessageTypeInfo, "Tests: %s", s.view.Headline())
	}
	return told
}

// tellStale stands in for the status in an editor that has no lenses, and so no plugin to show it, such as Helix.
func (s *server) tellStale() {
	if s.view.Summary.Stale != s.stale && s.client.TextDocument.CodeLens == nil {
		words := "results match the code"
		if s.view.Summary.Stale {
			words = view.StaleWords + " the last run"
		}
		s.say(protocol.MessageTypeInfo, "Tests: %s", words)
	}
}
