package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore/runner"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/terminal"
)

// rerunning is what a rerun is asked for, and then what it is to do.
type rerunning struct {
	name                               string
	failed, affected, watch, printOnly bool
	also                               []string // the names of more tests
	added                              []string // the words after --

	folder string // empty until the reports have been read
	plan   runner.Plan
}

func newRerun() *cobra.Command {
	command := &cobra.Command{
		Use: "rerun {TEST | --failed | --affected}", Short: "Run tests again as they were run, and update their report",
		Long: `Run tests again as they were run, and update their report. TEST is an id, the end of one,
a class, a file, a folder or path:line. Arguments after -- are added to the command.`,
		Example: `  pytest-report-lsp rerun test_total -- --pdb
  pytest-report-lsp rerun tests/test_cart.py:12
  pytest-report-lsp rerun --failed --print
  pytest-report-lsp rerun --affected --watch`,
	}
	var r rerunning
	command.Flags().BoolVar(&r.failed, "failed", false, "run every test that fails")
	command.Flags().BoolVar(&r.affected, "affected", false, "run the tests that fail, are new or are outdated")
	command.Flags().BoolVar(&r.watch, "watch", false, "with --affected, do so after each save, until Ctrl-C")
	command.Flags().BoolVar(&r.printOnly, "print", false, "only print the command")
	command.Flags().StringArrayVar(&r.also, "also", nil, "run this `TEST` too; can be repeated")
	command.MarkFlagsMutuallyExclusive("watch", "print")
	command.MarkFlagsMutuallyExclusive("watch", "also")
	reading{runsEmpty: true, do: r.makePlan}.attach(command)
	command.Use += " [-- ARGUMENT…]"
	var namesNoTest bool
	takeTest(command, &r.name, &namesNoTest, "name a test, or give --failed or --affected")

	check, read := command.Args, command.RunE
	command.Args = func(command *cobra.Command, args []string) error {
		if r.watch && !r.affected {
			return errors.New("--watch goes with --affected")
		}
		namesNoTest = r.failed || r.affected
		if dash := command.ArgsLenAtDash(); dash == 0 && !namesNoTest && len(args) > 0 {
			r.added = slices.Clone(args[1:]) // The test's name may start with a dash.
		} else if dash >= 0 {
			r.added = slices.Clone(args[dash:])
		}
		return check(command, args[:len(args)-len(r.added)])
	}
	// The runner starts once the reports have been read, and the history saved.
	command.RunE = func(command *cobra.Command, args []string) error {
		err := read(command, args[:len(args)-len(r.added)])
		// A test can be run though there is no report yet.
		if err != nil && (!errors.Is(err, unusable) || len(r.plan.Commands) == 0) {
			return err
		}
		return r.carryOut()
	}
	return command
}

func (r *rerunning) makePlan(s *session) (err error) {
	r.folder = s.view.Folders[0].Path
	var tests []*snapshot.Test
	nothing := "There is no failure to run again."
	switch {
	case r.watch:
		return nil
	case r.affected:
		tests, nothing = runner.Affected(s.view, s.workspace.CodeFolders()), "No test fails, is new or is outdated."
	case r.failed:
		tests = s.view.FailuresToRerun()
	default:
		r.also = append([]string{r.name}, r.also...)
	}
	for _, name := range r.also {
		named, err := terminal.PickRunnable(s.view, name)
		if err != nil {
			return err
		}
		tests = slices.Concat(tests, named, runner.NewInFolder(s.view, s.workspace.CodeFolders(), name))
	}
	if len(tests) == 0 && len(s.view.FailedRuns) > 0 && r.name == "" {
		return errors.New("the run failed though no test did, so run its command again")
	} else if len(tests) == 0 && len(s.view.Shown()) > 0 {
		fmt.Fprintln(os.Stderr, nothing)
	}
	r.plan, err = runner.NewPlan(s.workspace, s.view, tests, r.added)
	return err
}

func (r *rerunning) carryOut() error {
	if len(r.plan.Commands) == 0 && !r.watch {
		return nil
	} else if r.printOnly {
		_, err := fmt.Println(runner.Shell(r.plan.Commands...))
		return err
	}
	starter, done := openRunner(r.folder)
	defer done()
	if r.watch {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		starter.Workspace.Survey(ctx)
		return starter.Watch(ctx, r.added, showWatched)
	}
	end, err := starter.Rerun(r.plan)
	if err != nil {
		return err
	} else if end.Interrupted {
		return interrupted
	}
	return exitStatus(end.Status)
}

func showWatched(v *view.View) {
	out := terminal.NewPrinter(os.Stdout)
	out.Status(v, false)
	out.Say("Waiting for a save. Ctrl-C ends this.")
	_ = out.Flush()
}
