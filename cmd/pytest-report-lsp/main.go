// Command pytest-report-lsp shows test reports in editors and terminals.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/runner/diagnose"
	"pytest-report-lsp/reportcore/view/terminal"
)

// version is set by the release build, through -ldflags "-X main.version=…".
var version string

// exitStatus is an error that has been explained already, or needs no words.
type exitStatus int

const (
	testsFailed exitStatus = 1
	unusable    exitStatus = 2 // wrong usage, or a report that could not be read
	interrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	var sweeping sync.WaitGroup
	sweeping.Go(diagnose.Sweep)
	defer sweeping.Wait()
	root := newRoot(args)
	root.SetArgs(args)
	accepted := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := command.ValidateRequiredFlags()
		accepted = err == nil
		return err
	}
	command, err := root.ExecuteC()
	if status, explained := errors.AsType[exitStatus](err); explained || err == nil {
		return int(status)
	}
	if errors.Is(err, context.Canceled) {
		return int(interrupted)
	}
	stderr := terminal.NewPrinter(os.Stderr)
	stderr.Complain(err.Error())
	if !accepted {
		stderr.Say("See '" + command.CommandPath() + " --help'.")
	}
	_ = stderr.Flush()
	return int(unusable)
}

func newRoot(args []string) *cobra.Command {
	root := &cobra.Command{
		Use: reportcore.Name,
		Long: `Shows the results of test runs in your editor and your terminal. It reads its pytest plugin's log,
pytest-html-reporter's output.json, JUnit XML and CppUnit XML. Only run, rerun and diagnose run tests.

With no command it is a language server on standard input and output.`,
		Example: `  pytest-report-lsp setup neovim    print the configuration for an editor
  pytest-report-lsp status          list the failures of the last run
  pytest-report-lsp doctor          see which reports were found, and why`,
		Version: buildVersion(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetVersionTemplate(reportcore.Name + " " + root.Version + "\n")
	serve := &cobra.Command{
		Use: "serve", Short: "Run the language server on standard input and output", Args: cobra.NoArgs,
		Example: "  pytest-report-lsp serve --log lsp.log -vv",
	}
	for _, command := range []*cobra.Command{root, serve} {
		makeServer(command, root.Version)
		// A client that says --stdio may add flags of its own. A person's slip should still be told.
		command.FParseErrWhitelist.UnknownFlags = slices.Contains(args, "--stdio")
	}
	root.AddCommand(newStatus(), newExplain(), newFlaky(), newTree(), newExport(), newDoctor(), newForget(), newRun(),
		newRerun(), withHelixWriting(newSetup()), serve)
	root.AddCommand(newWitness(), newDiagnose())
	return root
}

func buildVersion() string {
	built := ""
	if info, known := debug.ReadBuildInfo(); known && info.Main.Version != "(devel)" {
		built = info.Main.Version
	}
	return cmp.Or(version, built, "dev")
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// addFormat adds --format, whose default is text.
func addFormat(command *cobra.Command, others ...string) *choice {
	format := &choice{value: "text", allowed: append([]string{"text"}, others...)}
	command.Flags().Var(format, "format", "one of "+strings.Join(format.allowed, ", "))
	_ = command.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions(format.allowed, cobra.ShellCompDirectiveNoFileComp))
	return format
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "FORMAT" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return errors.New("choose one of " + strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}
