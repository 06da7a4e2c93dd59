package server

import (
	"runtime"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/view"
)

const maxProblemsShown = 3

// announce follows a load's diagnostics.
func (s *server) announce() {
	if s.view.Unsettled && !s.view.Partial {
		return // Its verdicts follow in a moment.
	}
	s.tellProblems()
	if !s.tellHeadline() {
		s.tellStale()
	}
	s.stale = s.view.Summary.Stale
	if s.publisher.lensesDue {
		s.publisher.lensesDue = false
		s.refreshLenses()
	}
	s.notify("pytestReport/status", s.view.Status())
	if s.view.Partial {
		return
	}
	// An open page says when a run has begun. Writing it again for each result would cost too much.
	if !s.view.IsRunning() || !s.wasRunning {
		s.pages.rewrite(s.detached())
	}
	s.wasRunning = s.view.IsRunning()
	if !s.view.IsRunning() {
		// The last snapshot has just died. Collected now, it leaves room for the next load to run without a collection.
		go runtime.GC()
	}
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

// tellProblems gives each problem one message, for as long as it lasts.
func (s *server) tellProblems() {
	if s.view.Partial {
		return
	}
	holding, fresh := map[string]bool{}, 0
	for _, problem := range s.view.Problems {
		if holding[problem] = true; s.problems[problem] {
			continue
		}
		logger().Warning(problem)
		if fresh++; fresh <= maxProblemsShown {
			s.say(protocol.MessageTypeWarning, "%s", problem)
		}
	}
	if fresh > maxProblemsShown {
		s.say(protocol.MessageTypeWarning, "%s; `%s doctor` lists them.", view.Count(fresh-maxProblemsShown, "more problem"), reportcore.Name)
	}
	s.problems = holding
}

// loadCancelled keeps the previous view, even one that was waiting for its history.
func (s *server) loadCancelled() {
	if s.cancelled = true; s.view == nil || s.view.Partial && len(s.view.Reports) == 0 {
		return
	}
	settled := *s.view.Snapshot
	settled.Partial = false
	s.view.Snapshot, s.publisher.statusDue, s.publisher.lensesDue = &settled, true, true
}

// detached makes views of what is on screen now, for work off the event loop.
func (s *server) detached() func() *view.View {
	lookup := s.lookup()
	base := s.view.On(lookup)
	return func() *view.View { return base.On(lookup) }
}

type failure struct {
	Test    string `json:"test"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Carried bool   `json:"carried"`
}

// failures answers pytestReport/failures, which has none of the diagnostics' limits.
func (s *server) failures(*any) (any, error) {
	list := []failure{}
	if s.view == nil {
		return map[string]any{"failures": list}, nil
	}
	spelling := s.uris.clone()
	return s.reading(func(v *view.View) any {
		for _, test := range v.Notable {
			if test.Status.Failing() {
				row := v.Row(test)
				list = append(list, failure{
					Test: test.ID(), Path: filePath(spelling.uri(row.Path)), Line: max(row.Line, 1), Column: max(row.Column, 1),
					Message: v.Message(test, v.Place(test)), Carried: row.Carried,
				})
			}
		}
		return map[string]any{"failures": list}
	})
}
