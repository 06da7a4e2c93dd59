package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/runner/diagnose"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view/terminal"
)

func newDiagnose() *cobra.Command {
	command := &cobra.Command{
		Use: "diagnose TEST", Short: "Find out by experiment why a pytest test fails",
		Long: `Run a failing or flaky pytest test in a copy of the project, until it is known why it fails: an edit,
an earlier test, chance, or something outside the code. TEST is an id, the end of one, or path:line.
The exit status is 1 if no cause was proved.`,
		Example: `  pytest-report-lsp diagnose test_total
  pytest-report-lsp diagnose tests/test_cart.py:12 --budget 30m --format json`,
	}
	format := addFormat(command, "json")
	budget := command.Flags().Duration("budget", 10*time.Minute, "give up after this `TIME`")
	var name string
	reading{do: func(s *session) error {
		tests, err := terminal.PickTests(s.view, name)
		if err != nil {
			return err
		}
		return diagnoseTest(s, likeliestCase(tests), *budget, format.value == "json")
	}}.attach(command)
	takeTest(command, &name, new(false), "name a test")
	return command
}

// likeliestCase picks, of the cases of one function, one that fails, or else one that has.
func likeliestCase(tests []*snapshot.Test) *snapshot.Test {
	at := slices.IndexFunc(tests, func(test *snapshot.Test) bool { return test.Status.Failing() })
	if at < 0 {
		at = slices.IndexFunc(tests, func(test *snapshot.Test) bool { return test.History.Troubled() })
	}
	return tests[max(at, 0)]
}

func diagnoseTest(s *session, test *snapshot.Test, budget time.Duration, asJSON bool) error {
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithTimeoutCause(signalled, budget,
		errors.New("the budget of "+budget.String()+" ran out; --budget sets another"))
	defer cancel()
	past, progress := s.workspace.PastOf(test), terminal.ShowProgress(os.Stderr)
	found, err := diagnose.Run(ctx, s.view, past, test, progress.Set)
	if progress.Stop(); signalled.Err() != nil {
		return interrupted
	} else if err != nil {
		return err
	}
	if !found.CutShort {
		err = past.Keep(test, found.Finding)
	}
	if asJSON {
		err = errors.Join(err, s.out.DiagnosisJSON(s.view, *found))
	} else {
		s.out.Diagnosis(s.view, *found)
	}
	if err == nil && found.Kind == witness.Unknown {
		return testsFailed
	}
	return err
}
