package server

import (
	"errors"
	"fmt"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/history/store"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/desktop"
)

// opened is the result of a command that opens a file.
type opened struct {
	Path string `json:"path"`
	Kind string `json:"kind"` // html, details or summary
}

func (s *server) openReport(args arguments) (any, error) {
	var reports []*snapshot.Report
	if args.Report != nil && *args.Report != "" {
		choice, err := s.choice(*args.Report)
		if err != nil {
			return nil, err
		}
		reports = slices.DeleteFunc(slices.Clone(s.view.Reports), func(r *snapshot.Report) bool { return r.Path != choice.Path })
	} else {
		if test, err := s.test(args); err == nil {
			for _, sighting := range test.Sightings() {
				reports = append(reports, sighting.Report)
			}
		}
		if args.Test == "" {
			reports = append(reports, s.view.Shown()...)
		}
	}
	for _, report := range reports {
		if html := report.FindHTML(); html != "" {
			return s.present(args, opened{html, "html"}), nil
		}
	}
	s.say(protocol.MessageTypeInfo, "There is no HTML report; pytest-html-reporter's --html-report writes one. Here is the detailed report.")
	return s.openDetails(arguments{Client: args.Client})
}

func (s *server) openDetails(args arguments) (any, error) {
	name := "details.html"
	if args.Node != "" {
		name = "details-" + store.FileName(args.Node) + ".html"
	}
	return s.openPage(args, name, "details", func(v *view.View) ([]byte, error) { return renderDetails(v, args.Node) })
}

func renderDetails(*view.View, string) ([]byte, error) { return nil, errors.New("no page") }

func (s *server) showSummary(args arguments) (any, error) {
	return s.openPage(args, "summary.md", "summary", func(v *view.View) ([]byte, error) { return []byte(v.SummaryMarkdown(false)), nil })
}

func (s *server) openPage(args arguments, name, kind string, render renderer) (any, error) {
	path, detached := s.pages.path(s.view, name), s.detached()
	return slowly(func() (any, error) {
		if err := s.pages.open(path, render, detached); err != nil {
			return nil, fmt.Errorf("the %s could not be written: %w", kind, err)
		}
		return s.present(args, opened{path, kind}), nil
	}), nil
}

// present opens a file, unless the client will: in the editor or through it, else with the system's opener.
func (s *server) present(args arguments, file opened) opened {
	if args.Client {
		return file
	}
	go func() {
		params := protocol.ShowDocumentParams{URI: fileURI(file.Path), External: new(file.Kind != "summary"), TakeFocus: new(true)}
		if s.showDocument(params) || desktop.Open(file.Path) == nil {
			s.say(protocol.MessageTypeInfo, "Opened %s", file.Path)
		} else {
			s.say(protocol.MessageTypeWarning, "Nothing here could open %s", file.Path)
		}
	}()
	return file
}

// showDocument asks even an editor that does not advertise it, as Helix does not.
func (s *server) showDocument(params protocol.ShowDocumentParams) bool {
	var answer protocol.ShowDocumentResult
	return s.call(patience, protocol.ServerWindowShowDocument, params, &answer) == nil && answer.Success
}

func (s *server) jumpToTest(args arguments) (any, error) {
	test, err := s.test(args)
	if err != nil {
		return nil, err
	}
	placement := s.view.Place(test)
	sites := slices.Clone(placement.Sites)
	if placement.Real.File != nil && len(placement.Candidates) == 0 {
		sites = []locate.Site{placement.Real}
	}
	for _, candidate := range placement.Candidates {
		for _, site := range candidate.Sites {
			if !slices.Contains(sites, site) {
				sites = append(sites, site)
			}
		}
	}
	if len(sites) == 0 {
		return nil, fmt.Errorf("the file of %s was not found in the workspace", view.Cut(view.FullName(test), 160))
	}
	locations, labels := make([]protocol.Location, len(sites)), make([]string, len(sites))
	for i, site := range sites {
		locations[i], labels[i] = s.location(site), s.view.Location(site)
	}
	// A client that can offer the candidates needs no word about them.
	if placement.Kind == locate.InFile || placement.Kind == locate.Ambiguous && !args.Client && s.client.Window.ShowMessage == nil {
		s.say(protocol.MessageTypeInfo, "%s: %s", view.Cut(test.Name, 80), s.view.Doubt(test, placement))
	}
	jump := func(i int) {
		go func() {
			if !s.showDocument(protocol.ShowDocumentParams{URI: locations[i].URI, Selection: &locations[i].Range, TakeFocus: new(true)}) {
				s.say(protocol.MessageTypeInfo, "The test is at %s", labels[i])
			}
		}()
	}
	if !args.Client && len(sites) > 1 {
		s.ask("The report does not say which of these ran.", labels, 0, jump)
	} else if !args.Client {
		jump(0)
	}
	return locations, nil
}
