package main

import (
	"slices"

	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view/terminal"
	"pytest-report-lsp/server/pagecache"
)

func newForget() *cobra.Command {
	command := &cobra.Command{
		Use: "forget", Short: "Clear the history of the reports, or of one test",
		Long: "Clear the history of the reports, or of one test. No report file is changed, so its last run stays; " +
			"but --test also hides that test's failure, even in a current report.",
		Example: `  pytest-report-lsp forget report/output.json
  pytest-report-lsp forget --test tests/test_cart.py::test_total
  pytest-report-lsp forget --carried`,
	}
	name := command.Flags().String("test", "", "clear only the test with this `ID`, or the end of it")
	carried := command.Flags().Bool("carried", false, "clear only carried failures, and keep the history")
	_ = command.RegisterFlagCompletionFunc("test", cobra.NoFileCompletions)
	return reading{stores: true, do: func(s *session) (err error) {
		tests, named := slices.Clone(s.view.Notable), command.Flags().Changed("test")
		if !named && !*carried {
			return forgetReports(s)
		}
		if named {
			if tests, err = terminal.PickTests(s.view, *name); err != nil {
				return err
			}
		}
		forgetTests(s, tests, named, *carried)
		return pagecache.Of(s.view).Erase()
	}}.attach(command)
}

func forgetReports(s *session) error {
	reports := slices.DeleteFunc(s.view.Shown(), (*snapshot.Report).Fallback)
	for _, report := range reports {
		if s.named {
			s.workspace.Forget(reportcore.Forgetting{Report: report.Path})
		}
		s.out.Say("Forgot the history of " + report.Label + ".")
	}
	if !s.named {
		s.workspace.Forget(reportcore.Forgetting{})
	}
	if len(reports) == 0 {
		s.out.Say("No report is left here. Forgot all that was kept of earlier ones.")
		if len(s.view.Tests) > 0 {
			s.out.Say("The failures on show are from pytest's cache, which pytest --cache-clear empties.")
		}
	}
	return pagecache.Of(s.view).Erase()
}

func forgetTests(s *session, tests []*snapshot.Test, named, onlyCarried bool) {
	what := "history"
	if onlyCarried {
		what = "carried failure"
		tests = slices.DeleteFunc(tests, func(test *snapshot.Test) bool {
			return !test.Leftover() || !named && test.Presence != snapshot.Carried
		})
	}
	if len(tests) == 0 {
		s.out.Say("There is no carried failure to forget.")
	}
	for _, test := range tests {
		s.workspace.Forget(reportcore.Forgetting{Test: test, History: !onlyCarried})
		s.out.Say("Forgot the " + what + " of " + terminal.TestID(s.view, test) + ".")
	}
}
