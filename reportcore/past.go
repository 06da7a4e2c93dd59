package reportcore

import (
	"context"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/format/lastfailed"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/history/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// historyPatience is how long failures wait for their badges at the first load.
const historyPatience = 50 * time.Millisecond

// past is a tracked report's history and where it comes from.
type past struct {
	history *history.History
	ledger  *store.Ledger // nil when history is off
	archive archive
	saved   int    // the Revision that the store has
	pruned  [2]int // the Revision and the window of the last pruning
	// caughtUp is the newest build before which no archive has been missed.
	caughtUp history.Instant
	complete bool        // history has been read to the end at least once
	arrived  time.Time   // when the run before this one was loaded
	lost     error       // why there is no history
	resumed  *result.Run // the last run, when the file holds one with no tests
}

func (t *tracked) keepsHistory() bool { return t.run.Format != lastfailed.Name }

// readHistories brings every report's history up to date.
func (l *load) readHistories(early func(*snapshot.Snapshot)) error {
	var first, later []*tracked
	for _, report := range l.active {
		if report.run != nil && report.complete {
			later = append(later, report)
		} else if report.run != nil {
			first = append(first, report)
		}
	}
	saves := l.store.Saves()
	update := func(reports []*tracked) {
		inParallel(reports, func(_ *struct{}, t *tracked) { t.updateHistory(l, saves) }, (*tracked).loseHistory)
	}
	// Badges that are on show are never taken away to be put back a moment later.
	update(slices.DeleteFunc(later, l.holds))
	done := make(chan struct{})
	go func() {
		defer close(done)
		update(first)
	}()
	defer func() { <-done }() // Also after a panic, the reports must be left at rest.
	if early != nil && len(first) > 0 {
		select {
		case <-done:
		case <-time.After(historyPatience):
			waiting := map[*tracked]*history.History{}
			for _, report := range first {
				waiting[report] = aloneWith(report.run, report.file)
			}
			early(l.snapshot(waiting))
		}
	}
	<-done
	for _, report := range l.active {
		if report.lost != nil {
			l.problems = append(l.problems, result.Line(report.Path+": its history could not be read: "+report.lost.Error()))
		}
	}
	return l.ctx.Err()
}

// aloneWith is the history of a run that has no past.
func aloneWith(run *result.Run, file history.File) *history.History {
	h := history.New()
	if len(run.Cases) > 0 {
		h.SetCurrent(run, file, false)
	}
	return h
}

// loseHistory shows the run alone, after a fault of ours in reading its past.
func (t *tracked) loseHistory(err error) {
	t.past = past{history: aloneWith(t.run, t.file), complete: true, lost: err}
}

func (t *tracked) updateHistory(l *load, saves store.Saves) {
	options := t.folder.History
	if !options.Enabled || !t.keepsHistory() {
		if t.fresh || t.ledger != nil {
			t.past = past{history: aloneWith(t.run, t.file), complete: true}
		}
		t.fresh = false
		return
	}
	if t.ledger == nil {
		t.past, t.fresh = past{history: history.New(), ledger: l.store.Ledger(disk.Real(t.Series))}, true
	}
	h := t.history
	unsaved := h.Revision - t.saved
	t.ledger.Pull(h)
	t.saved = h.Revision - unsaved
	if t.caughtUp == 0 {
		t.caughtUp = h.Newest()
	}
	if t.fresh {
		t.recordRun(l.lastSave)
	}
	t.archive.scan(t.Path, t.run.Format, t.Earlier)
	if options.MaxBuilds > t.pruned[1] {
		for _, file := range t.archive.files {
			file.done = false // It may have been pruned from a shorter window.
		}
	}
	if t.archive.readInto(l.ctx, h, t.run.Start, options.MaxBuilds, t.caughtUp); l.ctx.Err() != nil {
		if t.caughtUp == 0 {
			t.caughtUp = -1 // Zero would have the next load take the builds just read for stored ones.
		}
		return
	}
	for folder, times := range saves {
		if disk.Within(folder, t.Path) || folder == t.folder.Path {
			h.NoteEdits(times)
		}
	}
	if t.pruned != [2]int{h.Revision, options.MaxBuilds} {
		t.prune(l.ctx, options.MaxBuilds)
	}
	if len(t.run.Cases) == 0 && (t.resumed == nil || history.At(t.resumed.Start) != h.Newest()) {
		if cases, start := h.Resume(); len(cases) > 0 {
			t.resumed = &result.Run{Format: t.run.Format, Naming: t.run.Naming, Start: start, Cases: cases}
		}
	}
	t.caughtUp, t.complete = h.Newest(), true
}

func (t *tracked) recordRun(lastSave time.Time) {
	t.fresh, t.resumed = false, nil
	if len(t.run.Cases) == 0 {
		return
	}
	// Saves are placed between runs by the clock. That fails for a report with
	// another clock, so there the order of arrival decides.
	start := t.run.Start
	otherClock := !start.IsZero() && (start.Before(t.arrived) || start.After(time.Now()))
	t.history.SetCurrent(t.run, t.file, otherClock && !t.arrived.IsZero() && lastSave.After(t.arrived))
	t.arrived = time.Now()
}

// prune also fetches the messages of failures that are known only from a skimmed archive.
func (t *tracked) prune(ctx context.Context, window int) {
	lacking := t.history.Prune(window)
	for _, file := range t.archive.files {
		if ctx.Err() == nil && slices.ContainsFunc(lacking, func(b history.Build) bool { return b.Start == file.start }) {
			file.addFailures(t.history)
		}
	}
	if len(lacking) > 0 {
		t.history.Prune(window)
	}
	t.pruned = [2]int{t.history.Revision, window}
}

func (t *tracked) save() {
	if t.ledger != nil && t.history.Revision != t.saved {
		t.saved = t.history.Revision
		t.ledger.Push(t.history, t.Path, t.folder.History.MaxBuilds)
	}
}
