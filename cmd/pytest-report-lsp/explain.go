package main

import (
	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore/view/terminal"
)

func newExplain() *cobra.Command {
	command := &cobra.Command{
		Use: "explain TEST", Short: "Print a test's error, what changed, its frames, output and history",
		Long: "Print a test's error, what changed, its frames, output and history. " +
			"TEST is an id, the end of one, or path:line.",
		Example: `  pytest-report-lsp explain test_total
  pytest-report-lsp explain tests/test_cart.py:12 --format json`,
	}
	format := addFormat(command, "json")
	var name string
	reading{do: func(s *session) error {
		tests, err := terminal.PickTests(s.view, name)
		if err != nil {
			return err
		} else if format.value == "json" {
			return s.out.ExplainJSON(s.view, tests)
		}
		s.out.Explain(s.view, tests)
		return nil
	}}.attach(command)
	takeTest(command, &name, new(false), "name a test")
	return command
}
