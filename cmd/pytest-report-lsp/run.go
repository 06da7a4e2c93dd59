package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"

	"github.com/spf13/cobra"
	"github.com/tliron/commonlog"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/runner"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view/terminal"
)

// A shell has these statuses for a command that it cannot start.
const (
	cannotStart exitStatus = 126
	notFound    exitStatus = 127
)

func newRun() *cobra.Command {
	command := &cobra.Command{
		Use: "run [flags] -- COMMAND…", Short: "Run any test command unchanged, and record its code, words and ending",
		Example: `  pytest-report-lsp run -- npm test
  pytest-report-lsp run --defer-failures -- gotestsum --junitfile junit.xml`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("give a command after --")
			}
			return nil
		},
	}
	command.Flags().SetInterspersed(false)
	deferred := command.Flags().Bool("defer-failures", false,
		"exit with 0 when failed tests in its reports explain the command's failure")
	command.RunE = func(_ *cobra.Command, args []string) error {
		commonlog.SetBackend(nil)
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		dir = disk.Real(dir)
		r, done := openRunner(checkout.TestRootOf(dir))
		defer done()
		end, err := r.Run(dir, args)
		switch {
		case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
			r.Complain(args[0] + ": command not found")
			return notFound
		case err != nil:
			r.Complain(err.Error())
			return cannotStart
		case *deferred && end.Explained:
			return nil
		}
		return exitStatus(end.Status)
	}
	return command
}

// openRunner gives a runner for a folder, and the function that saves its history.
func openRunner(folder string) (*runner.Runner, func()) {
	stderr := terminal.NewPrinter(os.Stderr)
	atOnce := func(tell func(string)) func(string) {
		return func(line string) {
			tell(line)
			_ = stderr.Flush()
		}
	}
	r := &runner.Runner{
		Workspace: reportcore.Open(reportcore.Config{Folders: []string{folder}, NoExplorations: true}),
		Say:       atOnce(stderr.Say), Complain: atOnce(stderr.Complain),
	}
	return r, func() {
		if err := r.Workspace.Close(); err != nil {
			r.Complain("history was not saved: " + err.Error())
		}
	}
}
