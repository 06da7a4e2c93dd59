package server

import (
	"context"
	"fmt"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/pagecache"
)

func (s *server) forget(args arguments) (any, error) {
	if args.Report != nil && *args.Report != "" {
		choice, err := s.choice(*args.Report)
		if err != nil {
			return nil, err
		}
		return s.erase(reportcore.Forgetting{Report: choice.Path}, "history of "+choice.Label), nil
	}
	test, err := s.test(args)
	if err != nil {
		return nil, err
	}
	what := "history"
	if !args.History {
		what = view.LeftoverWords(test)
		if !test.Leftover() {
			return nil, fmt.Errorf("%s has no carried failure; `forget --test` clears its history", view.Cut(test.Name, 80))
		}
	}
	return s.erase(reportcore.Forgetting{Test: test, History: args.History}, what+" of "+view.Cut(test.Name, 80)), nil
}

// erase forgets, and removes the cached pages. The load that follows rewrites the open ones.
func (s *server) erase(forgetting reportcore.Forgetting, what string) slowWork {
	s.follower.Forget(forgetting)
	workspace := pagecache.Of(s.view)
	return func(context.Context) (any, error) {
		if err := s.pages.eraseClosed(workspace); err != nil {
			return nil, fmt.Errorf("the %s was forgotten, but a cached page still has it: %w", what, err)
		}
		s.say(protocol.MessageTypeInfo, "Forgot the %s.", what)
		return nil, nil
	}
}
