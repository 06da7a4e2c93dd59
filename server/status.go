package server

import (
	"runtime"
	"runtime/metrics"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/view"
)

const maxProblemsShown = 3

// announce follows a load's diagnostics.
func (s *server) announce() {
	if s.view.ReadingCode && !s.view.Partial {
		return // Its verdicts follow in a moment.
	}
	s.tellProblems()
	s.tellResults()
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
		s.collectGarbage()
	}
}

// collectGarbage takes away the last snapshot, which leaves room for the next load to run without a collection.
// After a save there may be too little to be worth a look at the whole heap.
func (s *server) collectGarbage() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(heap)
	if live, allocated := heap[0].Value.Uint64(), heap[1].Value.Uint64(); allocated-s.collectedAt > live/8 {
		s.collectedAt = allocated
		go runtime.GC()
	}
}

// tellProblems gives each problem one message, for as long as it lasts.
func (s *server) tellProblems() {
	if s.view.Partial {
		return
	}
	holding, fresh := map[string]bool{}, 0
	for _, problem := range s.view.Problems {
		holding[problem] = true
		if s.problems[problem] {
			continue
		}
		logger().Warning(problem)
		fresh++
		if fresh <= maxProblemsShown {
			s.say(protocol.MessageTypeWarning, "%s", problem)
		}
	}
	if fresh > maxProblemsShown {
		s.say(protocol.MessageTypeWarning, "%s; `%s doctor` lists them.", view.Count(fresh-maxProblemsShown, "more problem"),
			reportcore.Name)
	}
	s.problems = holding
}

// loadCancelled keeps the previous view, even one that was waiting for its history.
func (s *server) loadCancelled() {
	s.cancelled = true
	if s.view == nil || s.view.Partial && len(s.view.Reports) == 0 {
		return
	}
	settled := *s.view.Snapshot
	settled.Partial = false
	s.view.Snapshot, s.publisher.statusDue, s.publisher.lensesDue = &settled, true, true
}
