package reportcore

import (
	"context"
	"maps"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/disk"
)

// checkoutTime is how long the files of a checkout may take to arrive after a report that is among them.
const checkoutTime = 5 * time.Second

// reading is what is known of a project's code as it is now.
type reading struct {
	tree *code.Tree            // nil until it has been read
	runs map[code.Session]bool // that were known then
	due  bool                  // a file may have changed since
	// revision rises when a reading changes what collate would make.
	revision int
}

// awaitsCode reports whether a project has runs that its code has not been read for.
// With history off, what a server saw of the code would be lost at its next start, and the results would change.
func (p *project) awaitsCode() bool {
	if p.store == nil {
		return false
	}
	sessions, unread := p.history.Sessions()
	isNew := func(session code.Session) bool { return !p.read.runs[session] }
	return len(unread) > 0 || slices.ContainsFunc(sessions, isNew) || p.read.tree == nil && p.lastRun() != nil
}

// codeReading returns the work of reading a project's code. That work touches nothing else, so it can run beside a load.
// Its result is to be applied on the goroutine of the loads, and says whether to load again.
func (w *Workspace) codeReading(p *project) func(context.Context) (tree *code.Tree, apply func() bool) {
	sessions, unread := p.history.Sessions()
	reports := map[string]bool{}
	for report := range w.tracker.All() {
		reports[report.Path] = true
		for _, path := range report.Earlier {
			reports[path] = true
		}
	}
	for _, log := range w.found.Running {
		reports[log.Path] = true
	}
	known := code.Known{
		Runs: sessions, Unread: slices.Collect(maps.Values(unread)), Versions: p.history.Versions(), KeepText: p.keepSource,
		IsReport: func(path string) bool { return reports[path] || disk.Within(w.stateFolder, path) },
	}
	awaited := p.awaitsCode() || p.read.tree == nil // A first reading can begin before any run is on show.
	p.read.due = false
	return func(ctx context.Context) (*code.Tree, func() bool) {
		if !known.KeepText && len(p.store.KeptNames(code.TextPrefix)) > 0 {
			p.store.Drop(code.TextPrefix)
		}
		tree, marks := p.code.Read(ctx, known), map[uint64]code.Mark{}
		if ctx.Err() != nil {
			return tree, func() bool { return false }
		}
		for id, session := range unread {
			marks[id] = tree.At(session)
		}
		return tree, func() bool {
			wasStale, revision := p.isStale(), p.read.revision
			p.history.SetCode(marks)
			p.read.tree, p.read.runs = tree, make(map[code.Session]bool, len(sessions))
			for _, session := range sessions {
				p.read.runs[session] = true
			}
			if p.origins.Outdated() || p.blames.lacksVersions && awaited {
				p.read.revision++
			}
			return awaited || p.read.revision != revision || p.isStale() != wasStale || p.overlayHasOldCode()
		}
	}
}

// lastRun is the latest run on show, or nil.
func (p *project) lastRun() *timeline.Run {
	for _, report := range p.shown.reports {
		if len(report.Runs) > 0 {
			return &report.Runs[len(report.Runs)-1]
		}
	}
	return nil
}

// isStale reports whether the code differs from that of the last run.
func (p *project) isStale() bool {
	last := p.lastRun()
	if last == nil || p.read.tree == nil || p.awaitsCode() {
		return false
	}
	if p.history.RanElsewhere(last.Order) {
		return p.read.tree.Differs(last.Code, last.End.Add(checkoutTime))
	}
	return p.read.tree.Differs(last.Code, last.End)
}

// listCode has a command's walks of the code overlap its reading of the reports.
func (l *load) listCode() {
	for _, p := range l.shownProjects {
		hasReport := slices.ContainsFunc(l.active, func(t *tracked) bool { return t.project == p })
		if hasReport && p.store != nil && !l.tracker.Following {
			p.code.List(l.ctx)
		}
	}
}
