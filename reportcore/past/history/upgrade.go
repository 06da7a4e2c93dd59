package history

import (
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/disk"
)

// DraftOld describes a run that version 1 of the store kept. current is what its report holds now, and gives the
// format, which that version did not keep. The record is nil if the run is known.
func (h *History) DraftOld(old store.OldRun, current *track.File, lastEdit result.Instant) (*Record, *track.File) {
	old.Run.Format, old.Run.Naming = current.Run.Format, current.Run.Naming
	file := track.NewFile(current.Report, current.Report,
		disk.Stamp{Size: old.Size, Modified: old.Written.Time()}, old.Run)
	draft := h.Describe(file)
	draft.Order, draft.Content, draft.Code = draft.Written, 0, code.Mark{Read: true, LastEdit: lastEdit}
	// These runs must account for pytest's cache, or it would read as a further run.
	if now := h.Describe(current); draft.isUpgraded(now.Header) {
		draft.Written = max(draft.Written, now.Written)
	}
	if h.byID[draft.ID] != nil {
		return nil, nil
	}
	return draft, file
}

// ForgetOld hides a report's runs from before a time, as version 1 had been asked to.
func (h *History) ForgetOld(report string, since result.Instant) {
	h.raise(h.Digest(report), store.Forgotten{History: since})
}

// ApplyOldMark applies a mark, which has a class only where several share the name, to the tests that it can mean.
func (h *History) ApplyOldMark(mark store.OldMark, named result.TestKey, naming result.Naming) {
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
