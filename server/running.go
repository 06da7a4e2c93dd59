package server

import (
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

// advance shows how far the runs that are going on have come. It words only the files whose marks may have changed.
func (s *server) advance(now *snapshot.Snapshot) {
	p := &s.publisher
	next, changed := s.view.Advance(now)
	s.view, p.view = next, next
	if len(changed) > 0 {
		s.trees = &treeCache{}
		if s.matchOpenFiles() {
			s.view.SetSources(s.lookup())
		}
	}
	room := max(view.MaxInAll-now.Summary.Failing(), 0)
	for _, path := range changed {
		p.limits[path] = max(p.limits[path], min(room, view.MaxPerFile))
	}
	p.outdate(changed...)
	p.lensesDue = p.lensesDue || len(changed) > 0
	p.statusDue = p.statusDue || !now.Overlay.Interim
}
