package server

import (
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/view"
	details "pytest-report-lsp/reportcore/view/page"
	"pytest-report-lsp/server/pagecache"
)

func (s *server) openDetails(args arguments) (any, error) {
	name := "details.html"
	if args.Node != "" {
		name = "details-" + disk.FileName(args.Node) + ".html"
	}
	file := opened{Path: pagecache.Of(s.view).Path(name), Kind: "details"}
	return s.openPage(args, file, func(v *view.View) ([]byte, error) { return details.LinkedHTML(v, args.Node) })
}
