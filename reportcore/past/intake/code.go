package intake

import (
	"context"
	"maps"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/source/code"
)

// Code is what is known of a project's files as they are now.
type Code struct {
	*code.Reader
	Tree *code.Tree // nil until the code has been read
	// Unknown is set for a history of runs on other files, such as an explored root's. Its code is never read.
	Unknown bool
	// Due is set when a file may have changed since the last reading.
	Due   bool
	saved []string // the files that have changed, if that is all that is Due
	// KeepText allows the text of source files to be stored.
	KeepText bool

	// Starting is a run that is being witnessed, and so is in no history yet. Its Start is zero if there is none.
	Starting code.Session

	// Listing is a walk that the current load began, or nil.
	Listing *code.Listing

	reading  bool                  // a reading has begun, and has not been applied
	sessions map[code.Session]bool // that were known at the last reading
}

// ReadsCode reports whether the project's code is read at all. With history off, what a server saw of it would be lost
// at its next start, and the results would change.
func (p *Project) ReadsCode() bool { return p.Store != nil && !p.Code.Unknown }

// ListAhead begins to walk the code while a new run is read, so that the run can be judged once, with its code.
// A large project is walked ahead only for its first reading, which is sure to come.
func (p *Project) ListAhead(ctx context.Context) {
	const small = 5000
	if c := &p.Code; p.ReadsCode() && !c.reading && (c.Tree == nil || c.Tree.Size() <= small) {
		c.Listing = c.List(ctx)
	}
}

// AwaitsCode reports whether the project has runs that its code has not been read for.
func (p *Project) AwaitsCode() bool {
	if !p.ReadsCode() {
		return false
	}
	sessions, unread := p.sessions()
	isNew := func(session code.Session) bool { return !p.Code.sessions[session] }
	neverRead := p.Code.Tree == nil && len(p.History.Keys()) > 0
	return neverRead || p.Code.Starting.Start != 0 || len(unread) > 0 || slices.ContainsFunc(sessions, isNew)
}

// sessions are those of the history, and the starts of the runs that are going on.
func (p *Project) sessions() (all []code.Session, unread map[uint64]code.Session) {
	all, unread = p.History.Sessions()
	for _, log := range p.Logs {
		all = append(all, log.session())
	}
	return all, unread
}

// CodeReading returns the work of reading the project's code.
// That work touches nothing else, so it can run beside a load.
// What it returns is to be called on the goroutine of the loads.
func (p *Project) CodeReading(isReport func(path string) bool) func(context.Context) (apply func()) {
	sessions, unread := p.sessions()
	known := code.Known{
		Runs: sessions, Unread: slices.Collect(maps.Values(unread)), Versions: p.History.Versions(),
		KeepText: p.Code.KeepText, IsReport: isReport, Listing: p.Code.Listing,
	}
	if starting := p.Code.Starting; starting.Start != 0 {
		known.Runs, known.Unread = append(slices.Clip(known.Runs), starting), append(known.Unread, starting)
	}
	// A run that is not in the history yet will need its code too.
	for _, log := range p.Logs {
		known.Unread = append(known.Unread, log.session())
		if note := p.History.Notes.Of(log.Growing.File.Run.ID); note != nil {
			known.Versions[note.Code.Version] = true
		}
	}
	for _, note := range p.History.Notes.LastWrapped() {
		known.Versions[note.Code.Version] = true
	}
	saved := p.Code.saved
	if p.AwaitsCode() {
		saved = nil
	}
	p.Code.Due, p.Code.saved, p.Code.Listing, p.Code.reading = false, nil, nil, true
	return func(ctx context.Context) func() {
		if saved != nil {
			if tree := p.Code.ReadSaved(saved, known); tree != nil {
				return func() { p.Code.Tree, p.Code.reading = tree, false }
			}
		}
		if !known.KeepText && len(p.Store.KeptNames(code.TextPrefix)) > 0 {
			p.Store.Drop(code.TextPrefix)
		}
		tree, marks := p.Code.Read(ctx, known), map[uint64]code.Mark{}
		if ctx.Err() != nil {
			return func() { p.Code.reading = false }
		}
		for id, session := range unread {
			marks[id] = tree.At(session)
		}
		return func() {
			p.History.SetCode(marks)
			p.Code.reading = false
			p.Code.Tree, p.Code.sessions = tree, make(map[code.Session]bool, len(sessions))
			for _, session := range sessions {
				p.Code.sessions[session] = true
			}
		}
	}
}

// MayHaveChanged makes a reading due if any of some paths is part of the code. nil stands for any path.
func (p *Project) MayHaveChanged(paths []string) {
	c := &p.Code
	switch {
	case c.Tree == nil || paths == nil: // Before its first reading ends, a project cannot tell.
		c.Due, c.saved = c.Due || c.Tree != nil || p.AwaitsCode(), nil
	case !c.Due || c.saved != nil:
		for _, path := range paths {
			if c.Tree.Notices(path) && !slices.Contains(c.saved, path) {
				c.Due, c.saved = true, append(c.saved, path)
			}
		}
	}
}

// checkoutTime is how long the files of a checkout may take to arrive after a report that is among them.
const checkoutTime = 5 * time.Second

// ChangedSince reports whether the code is known to differ from what a run saw.
func (c *Code) ChangedSince(run *timeline.Run) bool {
	switch {
	case c.Tree == nil:
		return false
	case run.Elsewhere:
		return c.Tree.Differs(run.Code, run.LatestStart.Add(checkoutTime))
	}
	return c.Tree.Differs(run.Code, run.LatestStart)
}
