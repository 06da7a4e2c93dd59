package history

import "pytest-report-lsp/reportcore/code"

// Versions are those of the code that the known runs saw.
func (h *History) Versions() map[code.Version]bool {
	versions := map[code.Version]bool{}
	for _, record := range h.byID {
		versions[record.Code.Version] = true
	}
	return versions
}
