package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"pytest-report-lsp/clients"
	"pytest-report-lsp/reportcore/view/terminal"
)

// withHelixWriting lets setup edit Helix's files, since not every TOML file can be appended to.
func withHelixWriting(setup *cobra.Command) *cobra.Command {
	write := setup.Flags().Bool("write", false, "for helix: edit your languages.toml in place")
	project := setup.Flags().Bool("project", false,
		"with --write: also join the lists in this project's .helix/languages.toml")
	keys := setup.Flags().Bool("keys", false, "for helix: print the keys for config.toml, which rerun and explain a test")
	setup.MarkFlagsMutuallyExclusive("keys", "write")
	setup.Example = `  pytest-report-lsp setup helix --write
  pytest-report-lsp setup helix --keys >> ~/.config/helix/config.toml
  pytest-report-lsp setup neovim >> ~/.config/nvim/init.lua`
	printSetup := setup.RunE
	setup.RunE = func(command *cobra.Command, args []string) error {
		if *keys {
			if args[0] != "helix" {
				return errors.New("--keys is for helix only")
			}
			_, err := os.Stdout.WriteString(clients.HelixKeys())
			return err
		}
		if !*write && !*project {
			return printSetup(command, args)
		}
		if !*write || args[0] != "helix" {
			return errors.New("--write is for helix only, and --project needs it")
		}
		folder, err := os.Getwd()
		if err != nil {
			return err
		}
		out := terminal.NewPrinter(os.Stdout)
		say := func(done string, err error) error {
			if err == nil {
				out.Say(done)
			}
			return err
		}
		if err = say(clients.WriteHelix()); err == nil && *project {
			err = say(clients.WriteHelixProject(folder))
		}
		if err == nil {
			out.Say("For keys that rerun and explain a test, append `pytest-report-lsp setup helix --keys` to config.toml.")
			out.EditorProblems("Still to do", clients.HelixProblems(folder))
		}
		return errors.Join(err, out.Flush())
	}
	return setup
}
