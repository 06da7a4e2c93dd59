package server

import (
	"errors"

	"pytest-report-lsp/reportcore/history/store"
	"pytest-report-lsp/reportcore/view"
)

func (s *server) openDetails(args arguments) (any, error) {
	name := "details.html"
	if args.Node != "" {
		name = "details-" + store.FileName(args.Node) + ".html"
	}
	return s.openPage(args, name, "details", func(v *view.View) ([]byte, error) { return renderDetails(v, args.Node) })
}

func renderDetails(*view.View, string) ([]byte, error) { return nil, errors.New("no page") }
