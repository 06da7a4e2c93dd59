package server

import (
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/view"
	details "pytest-report-lsp/reportcore/view/page"
)

func (s *server) openDetails(args arguments) (any, error) {
	name := "details.html"
	if args.Node != "" {
		name = "details-" + disk.FileName(args.Node) + ".html"
	}
	return s.openPage(args, name, "details", func(v *view.View) ([]byte, error) { return details.LinkedHTML(v, args.Node) })
}
