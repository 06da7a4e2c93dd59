package history

import (
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

// Versions are those of the code that the known runs saw.
func (h *History) Versions() map[code.Version]bool {
	versions := map[code.Version]bool{}
	for _, record := range h.byID {
		versions[record.Code.Version] = true
	}
	return versions
}

// RanElsewhere reports whether the run at a place in the history was on other files than the project's.
func (h *History) RanElsewhere(order result.Instant) bool {
	for _, record := range h.byID {
		if record.Order == order && record.Elsewhere {
			return true
		}
	}
	return false
}
