package other

import (
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
)

// TestsAt finds none, as no declaration is known.
func (Language) TestsAt(*locate.Finder, *source.File, int) (name string, targets []locate.Target) {
	return "", nil
}
