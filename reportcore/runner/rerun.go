package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/reruns"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/terminal"
)

// Plan is some tests, and the commands that run them again.
type Plan struct {
	Commands []rerun.Command

	view   *view.View
	tests  []*snapshot.Test
	edited []string // the files that were edited last
}

// NewPlan adds some words to the end of each command. It is an error if there are tests, and none can be run.
func NewPlan(w *reportcore.Workspace, v *view.View, tests []*snapshot.Test, added []string) (Plan, error) {
	plan := Plan{v.Reruns(tests...), v, tests, w.LastEdited()}
	if len(plan.Commands) == 0 && len(tests) > 0 {
		return plan, errors.New(view.NoRerun(tests[0], terminal.TestID(v, tests[0])))
	}
	for i := range plan.Commands {
		plan.Commands[i].Args = slices.Concat(plan.Commands[i].Args, added)
	}
	return plan, nil
}

// Shell spells commands for a shell in the current folder.
func Shell(commands ...rerun.Command) string {
	current, _ := os.Getwd() // Without it, paths stay absolute.
	return view.ShellCommand(disk.Real(current), commands...)
}

// Rerun carries out a plan. Its status is that of the first runner that fails, or 1 if a test got no result.
func (r *Runner) Rerun(plan Plan) (Ending, error) {
	r.askForVariables(plan.tests)
	began := result.At(clock.Now())
	end, err := r.runAll(plan, nil)
	if err != nil || end.Interrupted || len(plan.tests) == 0 {
		return end, err
	}
	r.Workspace.Survey(context.Background())
	after, err := r.Workspace.Load(context.Background(), nil)
	if err != nil {
		return end, err
	}
	if missed := withoutResult(plan.tests, after, began); len(missed) > 0 {
		name := terminal.TestID(plan.view, missed[0])
		why := name + " got no result"
		if len(plan.view.Reruns(missed[0])) == 0 {
			why = view.NoRerun(missed[0], name)
		}
		if len(missed) > 1 {
			why = fmt.Sprintf("%d tests got no result, such as %s", len(missed), strings.TrimSuffix(why, " got no result"))
		}
		r.Complain(why)
		end.Status = cmp.Or(end.Status, 1)
	}
	return end, nil
}

// askForVariables names those that the failures ran with, whose values were not kept, and that are not set now.
func (r *Runner) askForVariables(tests []*snapshot.Test) {
	var unset []string
	for _, test := range tests {
		if note := reruns.NoteOf(test); note != nil && test.Status.Failing() {
			_, others := note.Command.Variables.Split()
			unset = append(unset, slices.DeleteFunc(others, func(name string) bool { return os.Getenv(name) != "" })...)
		}
	}
	if len(unset) > 0 {
		r.Complain("the failure ran with $" + strings.Join(rerun.Unique(unset), ", $") +
			" set. No such value is kept, so set it again to repeat that run")
	}
}

func (r *Runner) runAll(plan Plan, stop <-chan struct{}) (all Ending, _ error) {
	removeDoubtfulBytecode(plan.edited)
	for _, command := range plan.Commands {
		r.Say(view.Cut(Shell(command), 500))
		end, err := r.runOne(command, stop)
		if errors.Is(err, exec.ErrNotFound) {
			err = errors.New(view.Join(": ", string(command.Program)+" is needed, and is not on PATH", command.IfMissing))
		}
		all = Ending{Status: cmp.Or(all.Status, end.Status), Interrupted: end.Interrupted}
		if err != nil || end.Interrupted || isClosed(stop) {
			return all, err
		}
	}
	return all, nil
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func (r *Runner) runOne(command rerun.Command, stop <-chan struct{}) (Ending, error) {
	argv := view.Argv(command)
	if r.waiting.fits(command) || len(strings.Join(command.Paths, " ")) > rerun.MaxCommand {
		if r.prepare(command); r.waiting != nil {
			next := r.waiting
			r.waiting = nil
			return next.run(command, stop), nil
		}
	}
	if err := guardBatchFile(argv, exec.LookPath); err != nil {
		return Ending{}, err
	}
	c := newChild(command.Dir, argv, command.Env)
	if c.leadGroup(); command.Paths == nil {
		return r.witnessed(c)
	}
	if err := c.start(); err != nil { // The plugin is the witness.
		return Ending{}, err
	}
	return c.wait(stop), nil
}

// withoutResult lists the tests that have no result from after some time.
func withoutResult(asked []*snapshot.Test, after *snapshot.Snapshot, since result.Instant) (missed []*snapshot.Test) {
	type name struct{ file, name string }
	nameOf := func(test *snapshot.Test, own string) name { return name{cmp.Or(test.Target.File, test.Suite), own} }
	fresh, old := map[name]bool{}, map[result.TestKey]bool{}
	for _, report := range after.Reports {
		for i := range report.Tests {
			if test := &report.Tests[i]; test.Run().End >= since {
				fresh[nameOf(test, test.Name)], fresh[nameOf(test, result.Function(test.Name))] = true, true
			} else if test.Presence != snapshot.Overruled && !test.Gone {
				old[*test.Key] = true
			}
		}
	}
	wroteReport := slices.ContainsFunc(after.Reports, func(r *snapshot.Report) bool {
		return !r.Fallback() && len(r.Window) > 0 && r.Runs[r.Window[len(r.Window)-1]].End >= since
	})
	for _, test := range asked {
		switch {
		case fresh[nameOf(test, test.Name)]:
		case !wroteReport && test.Report.Pytest && (test.Report.Fallback() || test.Report.Downloaded()):
			// It was asked for no report, and pytest fails by itself on an id that it cannot find.
		case test.Report.Format == "":
		case wroteReport && test.Key != nil && test.Status.Failing() && !old[*test.Key] && !test.Report.Downloaded():
			// An error of a whole file ends without a result of its own.
		default:
			missed = append(missed, test)
		}
	}
	return missed
}
