package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/terminal"
)

func newRerun() *cobra.Command {
	command := &cobra.Command{
		Use: "rerun {TEST | --failed}", Short: "Run a test again, or all that fail, and update their report",
		Long: "Run a test again, or all that fail, and update their report. TEST is an id, the end of one, or path:line.",
		Example: `  pytest-report-lsp rerun test_total
  pytest-report-lsp rerun tests/test_cart.py:12
  pytest-report-lsp rerun --failed --print`,
	}
	failed := command.Flags().Bool("failed", false, "run every test that fails")
	printOnly := command.Flags().Bool("print", false, "only print the command")
	var name string
	var commands []rerun.Command
	reading{runsEmpty: true, do: func(s *session) (err error) {
		commands, err = rerunsOf(s, name, *failed)
		return err
	}}.attach(command)
	takeTest(command, &name, failed, "name a test, or give --failed")

	// The runner starts once the reports have been read, and the history saved.
	read := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		// A test can be run though there is no report yet.
		if err := read(command, args); len(commands) == 0 || err != nil && !errors.Is(err, unusable) {
			return err
		}
		return runAll(commands, *printOnly)
	}
	return command
}

func rerunsOf(s *session, name string, failed bool) (commands []rerun.Command, err error) {
	stderr := terminal.NewPrinter(os.Stderr)
	defer func() { _ = stderr.Flush() }()
	tests := s.view.FailuresToRerun()
	if !failed {
		if tests, err = terminal.PickRunnable(s.view, name); err != nil {
			return nil, err
		}
	}
	if len(tests) == 0 && len(s.view.Shown()) > 0 {
		stderr.Say("There is no failure to run again.")
	}
	commands = s.view.Reruns(tests...)
	if len(commands) == 0 && len(tests) > 0 {
		return nil, errors.New(view.NoRerun(tests[0], terminal.TestID(s.view, tests[0])))
	}
	if i := slices.IndexFunc(tests, func(test *snapshot.Test) bool { return len(s.view.Reruns(test)) == 0 }); i >= 0 {
		stderr.Complain("some tests are left out, as " + view.NoRerun(tests[i], terminal.TestID(s.view, tests[i])))
	}
	return commands, nil
}

// runAll ends with the status of the first runner that fails.
func runAll(commands []rerun.Command, printOnly bool) error {
	current, _ := os.Getwd() // Without it, paths stay absolute.
	current = disk.Real(current)
	if printOnly {
		_, err := fmt.Println(view.ShellCommand(current, commands...))
		return err
	}
	// Ctrl-C reaches the runner too, which is given time to write its report.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	var first error
	for _, command := range commands {
		stderr := terminal.NewPrinter(os.Stderr)
		stderr.Say(view.Cut(view.ShellCommand(current, command), 500))
		_ = stderr.Flush()
		first = cmp.Or(first, runOne(command))
		if len(interrupts) > 0 {
			return cmp.Or(first, error(interrupted))
		}
	}
	return first
}

func runOne(command rerun.Command) error {
	argv := view.Argv(command)
	runner := exec.Command(argv[0], argv[1:]...)
	// Windows hands a batch file's arguments to cmd.exe, which would obey a test's name.
	if extension := strings.ToLower(filepath.Ext(runner.Path)); (extension == ".cmd" || extension == ".bat") && strings.ContainsAny(strings.Join(argv[1:], ""), "\"%&|<>^!\r\n") {
		return fmt.Errorf("%s is a batch file, which cannot be given these names safely", argv[0])
	}
	runner.Dir, runner.Stdin, runner.Stdout, runner.Stderr = command.Dir, os.Stdin, os.Stdout, os.Stderr
	runner.Env = append(runner.Environ(), command.Env...)
	err := runner.Run()
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New(view.Join(": ", argv[0]+" is needed, and is not on PATH", command.IfMissing))
	}
	exit, ended := errors.AsType[*exec.ExitError](err)
	if !ended {
		return err
	}
	if status, known := exit.Sys().(syscall.WaitStatus); known && status.Signaled() {
		return exitStatus(128 + int(status.Signal()))
	}
	return exitStatus(exit.ExitCode())
}
