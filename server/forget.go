package server

import (
	"fmt"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

func (s *server) forget(args arguments) (any, error) {
	if args.Report != nil && *args.Report != "" {
		choice, err := s.choice(*args.Report)
		if err != nil {
			return nil, err
		}
		s.follower.Forget(reportcore.Forgetting{Report: choice.Path})
		s.say(protocol.MessageTypeInfo, "Forgot the history of %s.", choice.Label)
		return nil, nil
	}
	test, err := s.test(args)
	if err != nil {
		return nil, err
	}
	what := "history"
	if !args.History {
		if what = "carried failure"; test.Presence != snapshot.Carried {
			return nil, fmt.Errorf("%s has no carried failure; its code actions can forget its history", view.Cut(test.Name, 80))
		}
	}
	s.follower.Forget(reportcore.Forgetting{Test: test, History: args.History})
	s.say(protocol.MessageTypeInfo, "Forgot the %s of %s.", what, view.Cut(test.Name, 80))
	return nil, nil
}
