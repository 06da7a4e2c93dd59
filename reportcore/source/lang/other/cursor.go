package other

import (
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

// TestsAt finds none, as no declaration is known.
func (Language) TestsAt(*locate.Sources, *source.File, int) (name string, targets []locate.Target) {
	return "", nil
}
