package server

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

// arguments are those of every command. docs/dev/protocol.md describes them.
type arguments struct {
	Test     string  `json:"test,omitempty"`
	URI      string  `json:"uri,omitempty"`
	Line     int     `json:"line,omitempty"`
	Client   bool    `json:"client,omitempty"`
	Report   *string `json:"report,omitempty"`
	Node     string  `json:"node,omitempty"`
	History  bool    `json:"history,omitempty"`
	Root     string  `json:"root,omitempty"`
	Category string  `json:"category,omitempty"`
	Explore  *bool   `json:"explore,omitempty"`
	Cancel   bool    `json:"cancel,omitempty"`

	Items    []string `json:"items,omitzero"`
	Affected bool     `json:"affected,omitzero"`
	Watch    bool     `json:"watch,omitzero"`
	Diagnose bool     `json:"diagnose,omitzero"`
}

// A command's error is told to the user, since editors show no results.
var commands = map[view.Command]func(*server, arguments) (any, error){
	view.CopyError:        (*server).copyError,
	view.CopyPlainError:   (*server).copyPlainError,
	view.CopyMarkdown:     (*server).copyMarkdown,
	view.CopyRerunCommand: (*server).copyRerunCommand,
	view.ShowFailure:      (*server).showFailure,
	view.Rerun:            (*server).rerun,
	view.OpenReport:       (*server).openReport,
	view.OpenDetails:      (*server).openDetails,
	view.ShowSummary:      (*server).showSummary,
	view.JumpToTest:       (*server).jumpToTest,
	view.SelectReport:     (*server).selectReport,
	view.Forget:           (*server).forget,
	view.Refresh:          (*server).refresh,
}

var errStillReading = errors.New("the test reports are still being read")

type executeParams struct {
	Command   view.Command
	Arguments []jsontext.Value
}

func (s *server) executeCommand(params *executeParams) (any, error) {
	run, known := commands[params.Command]
	if !known {
		return nil, rpcError(jsonrpc2.CodeInvalidParams, "there is no command %q", params.Command)
	}
	var args arguments
	if len(params.Arguments) > 0 && string(params.Arguments[0]) != "[]" { // Lua's empty table
		if err := json.Unmarshal(params.Arguments[0], &args, wire); err != nil {
			return nil, rpcError(jsonrpc2.CodeInvalidParams, "%s takes one object", params.Command)
		}
	}
	switch {
	case s.follower != nil && (s.view != nil || params.Command == view.Refresh):
	case s.cancelled:
		return s.answerOrWarn(nil, errors.New("the reading of test reports was cancelled; refresh starts it again"))
	default:
		return s.answerOrWarn(nil, errStillReading)
	}
	answer, err := run(s, args)
	if finish, isSlow := answer.(slowWork); isSlow {
		return slowWork(func(ctx context.Context) (any, error) { return s.answerOrWarn(finish(ctx)) }), nil
	}
	return s.answerOrWarn(answer, err)
}

// answerOrWarn turns a problem into a message for the user, and an empty answer.
func (s *server) answerOrWarn(answer any, problem error) (any, error) {
	if problem != nil && !errors.Is(problem, context.Canceled) {
		s.say(protocol.MessageTypeWarning, "%s", view.Sentence(problem.Error()))
		answer = nil
	}
	return answer, nil
}

// test finds the test that a command is about.
func (s *server) test(args arguments) (*snapshot.Test, error) {
	if args.Test == "" && args.URI != "" {
		if tests := s.view.Around(s.pathOf(args.URI), args.Line); len(tests) > 0 {
			return tests[0].Test, nil
		}
		return nil, errors.New("no report has a test at this line")
	}
	if args.Test == "" {
		args.Test, _ = s.lastTest.Load().(string)
		if args.Test == "" {
			return nil, errors.New("this command needs a test: hover over one, or use its code actions")
		}
	}
	if test := s.view.Find(args.Test); test != nil {
		return test, nil
	}
	return nil, errors.New("that test is not in the current results")
}
