// Package diagnose finds out why a pytest test fails, by running it in a copy of its project. Package search
// chooses the experiments.
package diagnose

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/runner"
	"pytest-report-lsp/reportcore/runner/diagnose/search"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/reruns"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

// Run diagnoses a test. When ctx ends, the finding is unknown, and says the cause.
func Run(ctx context.Context, v *view.View, past reportcore.Past, asked *snapshot.Test, progress func(string),
) (*view.Diagnosis, error) {
	test := standIn(v, asked)
	command, err := commandOf(v, test)
	if err != nil {
		return nil, err
	} else if !disk.Within(past.Root, test.Target.File) || checkout.HoldsHome(past.Root) {
		return nil, errors.New("the test's file was not found in a project that can be copied")
	}
	l := &lab{rootdir: cmp.Or(test.Report.Rootdir, past.Root), progress: progress}
	l.test = nodeID(v, l.rootdir, test)
	if version := asked.Run().Code.Version; asked.Status.Failing() && asked.Message != "" &&
		(version == 0 || version == past.Now) {
		l.reported = asked.Case
	}
	l.command, _ = runner.Choosing(command, []string{rerun.Path(command.Dir, test.Target.File)})
	if l.command, err = withoutLauncher(ctx, l.command); err != nil {
		return nil, err
	}
	passed := lastRun(test, timeline.Entry.Passing)
	l.edits = editsSince(ctx, past, passed)
	l.rank(past.Root, asked.Breakage)
	finding := witness.Finding{Code: past.Now}
	if note := test.Run().Witness; note != nil && passed != nil {
		finding.PackageChanges = past.PackageChanges(passed.Packages, note)
	}
	progress("Copying the project")
	l.scratch, err = newScratch(ctx, past.Root)
	defer removeAll(l.folder)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	failing, passing := ordersOf(v, past, test, l.rootdir)
	found := search.Diagnose(search.Case{
		Test: l.test, Duration: test.Duration, Hunks: len(l.hunks), NoOldCode: l.gap,
		PackagesChanged: len(finding.PackageChanges) > 0, Failing: failing, Passing: passing,
	}, func(e search.Experiment) ([]search.Outcome, error) { return l.run(ctx, e) })
	if found.Kind == witness.NotTheCode && !l.saysTheSame(asked.Message) {
		found.Kind, found.Shown = witness.Unknown, []string{"In a copy of the project it fails on the code of its " +
			"last pass too, but not as its report says. Run it again, and see if it needs the .git folder."}
	}

	finding.Kind, finding.Tests, finding.Needs = found.Kind, found.Tests, found.Needs
	finding.Runs, finding.Failures, finding.Plugins = found.Runs, found.Failures, l.plugins
	for _, index := range found.Hunks {
		finding.Changes = append(finding.Changes, l.hunks[index].change())
	}
	diagnosis := &view.Diagnosis{Finding: finding, Test: l.test, Root: past.Root, Notes: found.Shown}
	if found.Kind == witness.Unknown && l.remark != "" {
		diagnosis.Notes = append(diagnosis.Notes, l.remark)
	}
	if diagnosis.CutShort = found.Err != nil; diagnosis.CutShort {
		diagnosis.Notes = append(diagnosis.Notes, view.Sentence(cmp.Or(context.Cause(ctx), found.Err).Error()))
	}
	current, _ := os.Getwd()
	diagnosis.Command = view.ShellCommand(disk.Real(current), l.reproduction(command, finding))
	if found.Kind != witness.Order && len(found.Tests) > maxNamed {
		diagnosis.Tests = nil // They are a whole run, and no part of the finding.
	}
	return diagnosis, nil
}

// standIn is the test itself. For a file that cannot be imported, it is one of the file's tests that has passed.
func standIn(v *view.View, asked *snapshot.Test) *snapshot.Test {
	if asked.Name == result.CollectionError {
		folder, name := filepath.Split(asked.Target.File)
		for _, test := range v.Tests {
			needsFile := test.Target.File == asked.Target.File ||
				name == "conftest.py" && strings.HasPrefix(test.Target.File, folder)
			if needsFile && test.Status.Passing() && !strings.HasPrefix(test.Name, "(") {
				return test
			}
		}
	}
	return asked
}

// commandOf is the pytest command that gave a result, or else the one that a rerun would use.
func commandOf(v *view.View, test *snapshot.Test) (witness.Command, error) {
	var commands []witness.Command
	if note := test.Run().Witness; note != nil {
		commands = append(commands, note.Command)
	} else if view.CanDiagnose(test) {
		for _, command := range v.Reruns(test) {
			argv := view.Argv(command)
			commands = append(commands, witness.Command{
				Program: argv[0], Args: argv[1:], Dir: command.Dir, Addopts: os.Getenv("PYTEST_ADDOPTS"),
			})
		}
	}
	if len(commands) > 0 && strings.HasPrefix(test.Name, "(") {
		return witness.Command{}, errors.New("no test of " + view.Name(test.Suite) + " is known to have passed")
	} else if len(commands) > 0 {
		if _, isPytest := python.Split(reruns.Witnessed(commands[0])); isPytest {
			return commands[0], nil
		}
	}
	return witness.Command{}, errors.New("diagnose works only for tests that pytest ran on this machine, and " +
		"no pytest command is known for " + view.FullName(test))
}

// withoutLauncher asks a tool such as uv for its Python. Started in the copy, the tool would install that.
func withoutLauncher(ctx context.Context, command witness.Command) (witness.Command, error) {
	line, _ := python.Split(reruns.Witnessed(command))
	if slices.Contains(strings.Fields("uv poetry pdm pipenv hatch pixi"), rerun.ProgramName(command.Program)) {
		words := line.Start[1 : len(line.Start)-1]
		if at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "python") }); at >= 0 {
			words = words[:at]
		}
		words = slices.Concat(words, []string{"python", "-c", "import sys; print(sys.executable)"})
		ask := exec.CommandContext(ctx, command.Program, words...)
		ask.Dir, ask.Env = command.Dir, append(os.Environ(), "UV_NO_SYNC=1")
		answer, err := ask.Output()
		if err != nil {
			return command, errors.New(command.Program + " did not say which Python it runs: " + err.Error())
		}
		command.Program = strings.TrimSpace(string(answer))
		command.Args = append([]string{"-m", "pytest"}, command.Args[len(line.Start)-1:]...)
	}
	command.Program = view.Argv(rerun.Command{Dir: command.Dir, Program: rerun.Program(command.Program)})[0]
	return command, nil
}

// maxNamed is how many earlier tests a command names. For more, it names their files.
const maxNamed = 10

// reproduction is the user's own command with the tests of a finding, run one after another in their order.
func (l *lab) reproduction(command witness.Command, finding witness.Finding) rerun.Command {
	var ids, options []string
	for _, id := range append(slices.Clip(finding.Tests), l.test) {
		file, name, isTest := strings.Cut(id, "::")
		path := rerun.Path(command.Dir, filepath.Join(l.rootdir, file))
		switch {
		case len(finding.Tests) > maxNamed && !isTest:
		case len(finding.Tests) > maxNamed:
			ids = append(ids, path)
		case !isTest && id != l.test:
			ids, options = append(ids, path), append(options, "--deselect="+file)
		default:
			ids = append(ids, view.Join("::", path, name))
		}
	}
	if len(ids) > 1 {
		options = append(options, python.InOrder(finding.Plugins)...)
	}
	command, _ = runner.Choosing(command, slices.Compact(ids))
	again := rerun.Command{Dir: command.Dir, Program: rerun.Program(command.Program)}
	again.Args = append(command.Args, options...)
	if again.Env, _ = command.Variables.Split(); command.Addopts != "" {
		again.Env = append(again.Env, "PYTEST_ADDOPTS="+command.Addopts)
	}
	return again
}
