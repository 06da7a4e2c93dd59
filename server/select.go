package server

import (
	"fmt"
	"path/filepath"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

// choice finds a report or root by its path, whole or from the workspace, or by its label.
func (s *server) choice(name string) (view.Choice, error) {
	for _, choice := range s.view.Choices() {
		if name == choice.Path || name == choice.Label || name == s.view.Relative(choice.Path) ||
			filepath.IsAbs(name) && s.uris.path(disk.URI(name)) == choice.Path {
			return choice, nil
		}
	}
	return view.Choice{}, fmt.Errorf("no report is at %s", name)
}

func (s *server) selectReport(args arguments) (any, error) {
	choices := slices.Insert(s.view.Choices(), 0, view.Choice{Label: "All reports"})
	choose := func(choice view.Choice) {
		s.follower.Select(choice.Path)
		if !args.Client {
			s.say(protocol.MessageTypeInfo, "Showing: %s", choice.Label)
		}
	}
	switch {
	case args.Report != nil && *args.Report == "":
		choose(choices[0])
	case args.Report != nil:
		choice, err := s.choice(*args.Report)
		if err != nil {
			return nil, err
		}
		choose(choice)
	case len(choices) == 1:
		s.say(protocol.MessageTypeWarning, "%s", s.view.HowToReport())
	default:
		labels := make([]string, len(choices))
		for i, choice := range choices {
			labels[i] = choice.Label
		}
		current := max(slices.IndexFunc(choices, func(c view.Choice) bool { return c.Selected }), 0)
		s.ask("Which report should be shown?", labels, (current+1)%len(choices), func(i int) { choose(choices[i]) })
	}
	return nil, nil
}
