package server

import (
	"errors"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

// everyFailure stands for them all where a test's id is expected.
const everyFailure = "*"

// launch is a command for the client to start. The server starts none.
type launch struct {
	Cwd  string            `json:"cwd"`
	Argv []string          `json:"argv"`
	Env  map[string]string `json:"env"`
	Then []launch          `json:"then,omitempty"`
}

func noRunner(tests []*snapshot.Test) error { return errors.New(view.NoRerun(tests[0], "this test")) }

func (s *server) rerun(args arguments) (any, error) {
	if !args.Client {
		return s.copyRerunCommand(args)
	}
	tests, err := s.toRerun(args)
	if err != nil {
		return nil, err
	}
	var launches []launch
	for _, command := range s.view.Reruns(tests...) {
		env := map[string]string{}
		for _, variable := range command.Env {
			name, value, _ := strings.Cut(variable, "=")
			env[name] = value
		}
		launches = append(launches, launch{Cwd: command.Dir, Argv: view.Argv(command), Env: env})
	}
	if len(launches) == 0 {
		return nil, noRunner(tests)
	}
	first := launches[0]
	first.Then = launches[1:]
	return first, nil
}

func (s *server) copyRerunCommand(args arguments) (any, error) {
	tests, err := s.toRerun(args)
	if err != nil {
		return nil, err
	}
	text := s.view.RerunCommand(tests...)
	if text == "" {
		return nil, noRunner(tests)
	}
	return s.copied(args, text, "the rerun command"), nil
}

func (s *server) toRerun(args arguments) (tests []*snapshot.Test, err error) {
	switch {
	case args.Test == everyFailure:
		tests, err = s.view.FailuresToRerun(), errors.New("there is no failure to run again")
	case args.Test == "" && args.URI != "":
		tests, err = s.view.RunnableAt(s.pathOf(args.URI), args.Line), errors.New("no test is at this line")
	default:
		test, err := s.test(args)
		return []*snapshot.Test{test}, err
	}
	if len(tests) > 0 {
		return tests, nil
	}
	return nil, err
}
