package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"pytest-report-lsp/clients"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

func newStatus() *cobra.Command {
	command := &cobra.Command{
		Use: "status", Short: "Sum up the last run, with each failure as path:line:col",
		Example: `  pytest-report-lsp status
  pytest-report-lsp status junit.xml --format github --exit-code
  pytest-report-lsp status --builds builds --baseline builds/41 --allow-flaky --exit-code
  nvim -q <(pytest-report-lsp status)`,
	}
	format := addFormat(command, "json", "markdown", "github")
	all := command.Flags().Bool("all", false, "list every known test, and each report")
	exitCode := command.Flags().Bool("exit-code", false,
		"exit with 1 when a test or the run failed or is unfinished, and 2 when a report is unreadable or missing")
	return reading{gate: &gateFlags{}, do: func(s *session) (err error) {
		if hint := s.view.BuildsHint(); hint != "" {
			s.view.Problems = append(s.view.Problems, hint)
		}
		switch format.value {
		case "json":
			err = s.out.StatusJSON(s.view, *all)
		case "markdown":
			s.out.Markdown(s.view, *all)
		case "github":
			s.out.GitHub(s.view)
		default:
			s.out.Status(s.view, *all)
		}
		switch {
		case err != nil || !*exitCode:
		case s.view.Untrusted() || s.view.Missing:
			return unusable
		case s.view.Summary.Outcome == snapshot.Failed || s.view.Summary.Outcome == snapshot.Unfinished:
			return testsFailed
		}
		return err
	}}.attach(command)
}

func newFlaky() *cobra.Command {
	command := &cobra.Command{
		Use: "flaky", Short: "List broken and flaky tests, worst first",
		Example: `  pytest-report-lsp flaky
  pytest-report-lsp flaky --builds builds`,
	}
	format := addFormat(command, "json")
	return reading{do: func(s *session) error {
		note := view.Join(" ", s.view.BuildsRead(), s.view.BuildsHint())
		if format.value == "json" {
			if note != "" {
				s.view.Problems = append(s.view.Problems, note)
			}
			return s.out.FlakyJSON(s.view)
		}
		s.out.Flaky(s.view)
		if note != "" {
			s.out.Say(note)
		}
		return nil
	}}.attach(command)
}

func newTree() *cobra.Command {
	command := &cobra.Command{
		Use: "tree", Short: "Explore the test roots and print every result as a tree",
		Example: `  pytest-report-lsp tree --failed-first
  pytest-report-lsp tree --depth 2`,
	}
	format := addFormat(command, "json")
	failedFirst := command.Flags().Bool("failed-first", false, "list failing cases before the others")
	depth := command.Flags().Uint16("depth", 0, "print only the first `N` levels")
	return reading{explores: true, runsEmpty: true, do: func(s *session) error {
		options := tree.Options{FailedFirst: s.view.Settings().FailedFirst}
		if command.Flags().Changed("failed-first") {
			options.FailedFirst = *failedFirst
		}
		nodes := tree.Build(s.view, options).Nodes(nil, int(*depth))
		if format.value == "json" {
			return s.out.TreeJSON(nodes)
		}
		s.out.Tree(nodes)
		return nil
	}}.attach(command)
}

func newDoctor() *cobra.Command {
	command := &cobra.Command{
		Use: "doctor", Short: "Show the settings in force, the files considered and unplaced tests",
		Example: "  pytest-report-lsp doctor",
	}
	return reading{runsEmpty: true, do: func(s *session) error {
		s.out.Doctor(s.view, func(path string) bool {
			_, err := os.Stat(path)
			return err == nil
		})
		folder, err := os.Getwd()
		s.out.EditorProblems("Helix", clients.HelixProblems(folder))
		return err
	}}.attach(command)
}

func newSetup() *cobra.Command {
	editors := strings.Join(clients.Editors(), ", ")
	return &cobra.Command{
		Use: "setup EDITOR", Short: "Print the configuration for an editor",
		Long:      "Print the configuration for an editor: " + editors + ".",
		ValidArgs: clients.Editors(),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one editor: %s", editors)
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := clients.Setup(args[0])
			if err == nil {
				_, err = os.Stdout.WriteString(text)
			}
			return err
		},
	}
}
