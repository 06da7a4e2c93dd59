package history

import (
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/disk"
)

// Upgrade takes in the history that version 1 of the store has under a path. current is what
// the report holds now, and gives the format, which that version did not keep.
func (h *History) Upgrade(path string, current *File, resolver func(*result.Run) *resolve.Resolver, caches []*Cache) {
	if h.store == nil || !h.store.HasOld() {
		return
	}
	old, found := h.store.ReadOld(disk.Real(path))
	if !found {
		return
	}
	known, lastEdit := h.Earlier(current.Report), result.Instant(0)
	for _, run := range old.Runs {
		if run.Edited {
			lastEdit = run.Written
		}
		if run.Written < old.Since || known(path, run.Written, run.Size) {
			continue
		}
		run.Run.Format, run.Run.Naming = current.Run.Format, current.Run.Naming
		file := &File{Report: current.Report, Path: current.Report, Run: run.Run, Stamp: disk.Stamp{Size: run.Size, Modified: run.Written.Time()}}
		file.Digest()
		draft := &Record{Header: file.header()}
		draft.Order, draft.Content, draft.Code = draft.Written, 0, code.Mark{Read: true, LastEdit: lastEdit}
		// These runs must account for pytest's cache, or it would read as a further run.
		if now := current.header(); draft.isUpgraded(now) {
			draft.Written = max(draft.Written, now.Written)
		}
		if h.byID[draft.ID] == nil {
			r := resolver(run.Run)
			draft.noteCache(run.Run, r.Rootdir(), caches)
			record := h.addRun(draft, r.Run(run.Run, file.names, nil).WithClasses(run.Run, run.Classes))
			record.failures = failuresOf(run.Run, record)
		}
	}
	if old.Since > 0 {
		h.raise(reportDigest(current.Report), store.Forgotten{History: old.Since})
	}
	for _, mark := range old.Marks {
		run := &result.Run{Naming: current.Run.Naming, Cases: []result.Case{{Suite: mark.Suite, Name: mark.Name}}}
		h.upgradeMark(mark, resolver(run).Keys(run)[0], run.Naming)
	}
	h.Settle(current.Report)
	h.Save()
	h.store.RetireOld(disk.Real(path))
}

// upgradeMark applies a mark, which has a class only where several share the name, to the tests that it can mean.
func (h *History) upgradeMark(mark store.OldMark, named result.TestKey, naming result.Naming) {
	named.Repeat = int32(mark.Ordinal)
	for _, key := range h.tests.keys {
		sameName := naming == result.PytestPath && key.File != "" && key.Unscoped() == named.Unscoped()
		if key == named || sameName && (mark.Class == "" || mark.Class == key.Scope) {
			h.raise(key.Hash(), mark.Forgotten)
		}
	}
}

// isUpgraded reports whether a record from version 1, which has no digest, is of the run that a file holds.
func (r *Record) isUpgraded(file store.Header) bool {
	return r.Content == 0 && r.Size == file.Size && r.Cases == file.Cases && (file.Start == 0 || file.Start == r.Start)
}
