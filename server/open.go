package server

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
	details "pytest-report-lsp/reportcore/view/page"
	"pytest-report-lsp/server/desktop"
	"pytest-report-lsp/server/pagecache"
)

// opened is the result of a command that opens a file.
type opened struct {
	Path string `json:"path"`
	Kind string `json:"kind"`          // html, details, summary or failure
	Test string `json:"test,omitzero"` // the ID of a failure's first test
	// The sides of a failure's comparison, when they are known.
	Expected *string `json:"expected,omitzero"`
	Actual   *string `json:"actual,omitzero"`
}

func (s *server) openReport(args arguments) (any, error) {
	var reports []*snapshot.Report
	if args.Report != nil && *args.Report != "" {
		choice, err := s.choice(*args.Report)
		if err != nil {
			return nil, err
		}
		isOther := func(r *snapshot.Report) bool { return r.Path != choice.Path }
		reports = slices.DeleteFunc(slices.Clone(s.view.Reports), isOther)
	} else {
		test, err := s.test(args)
		if err == nil {
			for _, seen := range append([]*snapshot.Test{test}, test.Others...) {
				reports = append(append(reports, seen.Report), seen.Report.Companions...)
			}
		}
		if args.Test == "" || err != nil {
			reports = append(reports, s.view.Shown()...)
		}
	}
	for _, report := range reports {
		if html := reportcore.PluginPage(report); html != "" {
			return s.present(args, opened{Path: html, Kind: "html"}), nil
		}
	}
	// Only pytest-html-reporter writes a page of its own.
	return s.openDetails(arguments{Client: args.Client})
}

func (s *server) showSummary(args arguments) (any, error) {
	workspace := pagecache.Of(s.view)
	file := opened{Path: workspace.Path("summary.md"), Kind: "summary"}
	return s.openPage(args, file, func(v *view.View) ([]byte, error) {
		return []byte(v.LinkedSummary(workspace.Path(""))), nil
	})
}

func (s *server) openPage(args arguments, file opened, render renderer) (any, error) {
	s.pages.latest.Store(new(s.detached()))
	return slowWork(func(ctx context.Context) (any, error) {
		if err := s.pages.open(ctx, file.Path, render); err != nil {
			return nil, fmt.Errorf("the %s could not be written: %w", file.Kind, err)
		}
		return s.present(args, file), nil
	}), nil
}

// present opens a file, unless the client will: in the editor or through it, else with the system's opener.
func (s *server) present(args arguments, file opened) opened {
	if args.Client {
		return file
	}
	inBackground(func() {
		params := protocol.ShowDocumentParams{
			URI: disk.URI(file.Path), External: new(filepath.Ext(file.Path) != ".md"), TakeFocus: new(true),
		}
		if s.showDocument(params) || desktop.Open(file.Path) == nil {
			s.say(protocol.MessageTypeInfo, "Opened %s", file.Path)
		} else {
			s.say(protocol.MessageTypeWarning, "Nothing here could open %s", file.Path)
		}
	})
	return file
}

// showDocument reports whether the editor could show it.
func (s *server) showDocument(params protocol.ShowDocumentParams) bool {
	var answer protocol.ShowDocumentResult
	return s.client.Window.ShowDocument.Support &&
		s.call(editorTimeout, protocol.ServerWindowShowDocument, params, &answer) == nil && answer.Success
}

func (s *server) openDetails(args arguments) (any, error) {
	name := "details.html"
	if args.Node != "" {
		name = "details-" + disk.FileName(args.Node) + ".html"
	}
	file := opened{Path: pagecache.Of(s.view).Path(name), Kind: "details"}
	return s.openPage(args, file, func(v *view.View) ([]byte, error) { return details.LinkedHTML(v, args.Node) })
}
