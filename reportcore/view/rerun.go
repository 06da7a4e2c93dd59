package view

import (
	"slices"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/lang"
	"pytest-report-lsp/reportcore/lang/python"
	"pytest-report-lsp/reportcore/lang/rerun"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// Rerun asks for the command that runs tests again.
const Rerun Command = "pytestReport.rerun"

// Reruns are the commands that run some tests again: one or more for each report and language.
func (v *View) Reruns(tests ...*snapshot.Test) (commands []rerun.Command) {
	type group struct {
		report   *snapshot.Report
		language string
	}
	var order []group
	requests := map[group]*rerun.Request{}
	for _, test := range tests {
		key := group{test.Report, test.Target.Language}
		if requests[key] == nil {
			order, requests[key] = append(order, key), &rerun.Request{
				Report: test.Report.Path, Format: test.Report.Format, Rootdir: test.Report.Rootdir, Folder: v.folderOf(test), Sources: v.finder.Finder,
			}
		}
		requests[key].Tests = append(requests[key].Tests, rerun.Test{Case: test.Case, Target: test.Target, Placement: v.Place(test)})
	}
	for _, key := range order {
		if key.language == python.Name { // Only its runs have several files, and an interpreter to choose.
			commands = append(commands, python.Rerun(*requests[key], v.pythonRun(key.report))...)
		} else {
			commands = append(commands, lang.Named(key.language).Rerun(*requests[key])...)
		}
	}
	return commands
}

func (v *View) pythonRun(report *snapshot.Report) python.Run {
	run := python.Run{Environment: report.Environment, Foreign: !report.Pytest && report.Format != ""}
	for _, file := range append([]*snapshot.Report{report}, report.Companions...) {
		// What came from CI, or lies where only a clone's settings point, is not ours to write over.
		if file.Build == "" && !file.Unasked {
			run.Files = append(run.Files, python.ReportFile{Path: file.Path, Format: file.Format, HTML: file.HTML})
		}
	}
	return run
}

// FailuresToRerun are the failures that stand, in every series. A test that is gone would stop its runner.
func (v *View) FailuresToRerun() (tests []*snapshot.Test) {
	for _, notable := range v.Notable {
		for _, test := range append([]*snapshot.Test{notable}, notable.Others...) {
			if test.Status.Failing() && !test.Gone && test.Presence != snapshot.Overruled {
				tests = append(tests, test)
			}
		}
	}
	return tests
}

// RunnableAt lists the tests under the cursor. Those that the source shows stand for all of their
// cases, and need not be in any report, so they are fit only for Reruns.
func (v *View) RunnableAt(path string, line int) (tests []*snapshot.Test) {
	for _, placed := range v.Around(path, line) {
		tests = append(tests, placed.Test)
	}
	file := v.finder.File(path)
	if file == nil || !python.IsSource(path) {
		return tests
	}
	name, targets := python.TestsAt(v.finder.Finder, file, line)
	if len(targets) == 0 || slices.ContainsFunc(tests, func(test *snapshot.Test) bool { return result.Function(test.Name) != name }) {
		return tests
	}
	report := v.reportFor(path, tests)
	tests = nil
	for _, target := range targets {
		tests = append(tests, &snapshot.Test{Case: &result.Case{Name: name}, Report: report, Target: target})
	}
	return tests
}

// reportFor is the report that a file's test belongs in: its own, its neighbours', or the nearest project's.
func (v *View) reportFor(path string, tests []*snapshot.Test) *snapshot.Report {
	if known := slices.Concat(tests, v.TestsIn(path)); len(known) > 0 {
		return known[0].Report
	}
	nearest := &snapshot.Report{}
	for _, report := range v.Shown() {
		if report.Pytest && !report.Folded && disk.Within(report.Rootdir, path) && len(report.Rootdir) > len(nearest.Rootdir) {
			nearest = report
		}
	}
	return nearest
}

// folderOf is the workspace folder that holds a test, or else the first.
func (v *View) folderOf(test *snapshot.Test) (path string) {
	for i, folder := range slices.Backward(v.Folders) {
		if disk.Within(folder.Path, test.Target.File) || i == 0 && path == "" {
			path = folder.Path
		}
	}
	return path
}

// RerunCommand is the shell command that runs tests again from their workspace folder. It is empty when none is known.
func (v *View) RerunCommand(tests ...*snapshot.Test) string {
	if len(tests) == 0 {
		return ""
	}
	return ShellCommand(v.folderOf(tests[0]), v.Reruns(tests...)...)
}
