package runner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/reruns"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/system/fault"
)

// Runner starts commands for one workspace.
type Runner struct {
	Workspace *reportcore.Workspace
	// Say and Complain tell the user a line.
	Say, Complain func(string)

	waiting *waiting // the next pytest, if one has been started
}

// Run runs a command as it is, and witnesses it. The only error is that it could not start.
func (r *Runner) Run(dir string, argv []string) (Ending, error) {
	return r.witnessed(newChild(dir, argv, nil))
}

// Statuses from this one up are those of timeout, of a shell and of signals. No failed test explains them.
const firstOutsideStatus = 124

// fileClockLag is more than a file's time can be behind the clock.
const fileClockLag = 20 * time.Millisecond

func (r *Runner) witnessed(c *child) (Ending, error) {
	command := commandOf(c)
	note := witness.NewWrapped(command)
	note.Options = SeriesOptions(command)
	time.Sleep(fileClockLag) // so that a report's time tells this run's from the one before
	if err := c.start(); err != nil {
		return Ending{}, err
	}
	// Whatever goes wrong with the note, the run must not pay for it.
	contained := func(work func() error) (err error) {
		crash := fault.Contain(func() { err = work() })
		return errors.Join(crash, err)
	}
	noted := make(chan error, 1)
	go func() {
		noted <- contained(func() error { return r.Workspace.Witness(context.Background(), note, c.Env) })
	}()
	end := c.wait(nil)
	err := <-noted
	note.Wrapped.ExitStatus, note.Wrapped.Interrupted = end.Status, end.Interrupted
	_, isPytest := python.Split(reruns.Witnessed(command))
	var after *snapshot.Snapshot
	if later := contained(func() (err error) {
		after, err = r.Workspace.WitnessEnd(context.Background(), note)
		return err
	}); err == nil {
		err = later
	}
	if err != nil {
		r.Complain("the run was not recorded: " + err.Error())
	}
	const pytestInternalError, pytestUsageError, pytestNoTests = 3, 4, 5
	if isPytest && (end.Status == pytestUsageError || end.Status == pytestNoTests) && note.Wrapped.Failing == 0 {
		r.Workspace.WitnessNoRun(note)
	}
	troubled := func(report *snapshot.Report) bool {
		return slices.Contains(note.Wrapped.Reports, report.Name) && (report.Interrupted || report.Failure != "")
	}
	end.Explained = after != nil && note.Wrapped.Failing > 0 && !end.Interrupted && end.Status < firstOutsideStatus &&
		(!isPytest || end.Status < pytestInternalError) && !slices.ContainsFunc(after.Reports, troubled)
	return end, nil
}

func commandOf(c *child) witness.Command {
	command := witness.Command{Program: c.Args[0], Args: c.Args[1:], Dir: c.Dir}
	for _, variable := range c.Env {
		if value, found := strings.CutPrefix(variable, "PYTEST_ADDOPTS="); found {
			command.Addopts = value
		}
	}
	// The PATH of a later rerun may have another pytest, or none.
	if _, isPytest := python.Split(reruns.Witnessed(command)); isPytest && filepath.IsAbs(c.Path) {
		command.Program = c.Path
	}
	return command
}
