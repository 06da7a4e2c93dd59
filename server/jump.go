package server

import (
	"fmt"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/view"
)

func (s *server) jumpToTest(args arguments) (any, error) {
	test, err := s.test(args)
	if err != nil {
		return nil, err
	}
	placement := s.view.Place(test)
	sites := s.view.Destinations(view.Placed{Test: test, Placement: placement})
	if len(sites) == 0 {
		return nil, fmt.Errorf("the file of %s was not found in the workspace", view.Cut(view.FullName(test), 160))
	}
	locations, labels := make([]protocol.Location, len(sites)), make([]string, len(sites))
	for i, site := range sites {
		locations[i], labels[i] = s.location(site), s.view.Location(site)
	}
	// A client that can offer the candidates needs no word about them.
	if placement.Kind == locate.InFile ||
		placement.Kind == locate.Ambiguous && !args.Client && s.client.Window.ShowMessage == nil {
		s.say(protocol.MessageTypeInfo, "%s: %s", view.Cut(test.Name, 80), s.view.Doubt(test, placement))
	}
	jump := func(i int) {
		inBackground(func() {
			if !s.showDocument(protocol.ShowDocumentParams{URI: locations[i].URI, Selection: &locations[i].Range,
				TakeFocus: new(true)}) {
				s.say(protocol.MessageTypeInfo, "The test is at %s", labels[i])
			}
		})
	}
	if !args.Client && len(sites) > 1 {
		s.ask("The report does not say which of these ran.", labels, 0, jump)
	} else if !args.Client {
		jump(0)
	}
	return locations, nil
}
