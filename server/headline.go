package server

import (
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/view"
)

// seenRuns tells a run that has just ended from those that were there before.
type seenRuns struct {
	since  time.Time // the first whole load
	latest result.Instant
}

// tellResults stands in for the status in an editor that has no lenses, and so no plugin to show it, such as Helix.
// It gives the headline once for each run, and between runs says when the code leaves the results or returns to them.
func (s *server) tellResults() {
	if s.client.hasLenses() || s.view.Partial {
		return
	}
	ended := s.runHasEnded()
	switch {
	case s.view.IsRunning():
		return // Until it ends, the results are neither stale nor all of this code.
	case ended:
		s.say(protocol.MessageTypeInfo, "Tests: %s", s.view.Headline())
	case s.view.Summary.Stale && !s.stale:
		s.say(protocol.MessageTypeInfo, "Tests: %s the last run", view.StaleWords)
	case !s.view.Summary.Stale && s.stale:
		s.say(protocol.MessageTypeInfo, "Tests: results match the code")
	}
	s.stale = s.view.Summary.Stale
}

// runHasEnded reports whether one has since the last call.
func (s *server) runHasEnded() (ended bool) {
	seen, first := &s.seenRuns, s.seenRuns.since.IsZero()
	if first {
		seen.since = clock.Now().Add(-2 * time.Second) // Some file systems round times down.
	}
	if s.view.IsRunning() {
		return false
	}
	for _, report := range s.view.Reports {
		if last := len(report.Runs) - 1; last >= 0 && report.Runs[last].Order > seen.latest {
			seen.latest = report.Runs[last].Order
			// An old report can be found late.
			ended = ended || !first && report.Runs[last].End.Time().After(seen.since)
		}
	}
	return ended
}
