package history

import (
	"pytest-report-lsp/reportcore/source/code"
)

// Versions are those of the code that the known runs saw.
func (h *History) Versions() map[code.Version]bool {
	versions := map[code.Version]bool{}
	for _, record := range h.byID {
		versions[record.Code.Version] = true
		if record.Tests == nil {
			continue
		}
		if note := h.noteOf(record); note != nil {
			versions[note.Code.Version] = true
		}
	}
	return versions
}

// Sessions lists when the project's own files were in use by a run, and the runs whose code has not been read.
func (h *History) Sessions() (all []code.Session, unread map[uint64]code.Session) {
	for id, record := range h.byID {
		if !record.Elsewhere && record.Tests != nil {
			all = append(all, record.session())
		}
		if !record.Code.Read {
			put(&unread, id, record.session())
		}
	}
	return all, unread
}

// SetCode records the code that runs saw, by their records' IDs.
func (h *History) SetCode(marks map[uint64]code.Mark) {
	for id, mark := range marks {
		if record := h.byID[id]; record != nil && !record.Code.Read {
			record.Code = mark
			put(&h.change().Code, id, mark)
		}
	}
}
