package view

import (
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/disk"
)

// Reruns are the commands that run some tests again.
func (v *View) Reruns(tests ...*snapshot.Test) []rerun.Command {
	return v.Snapshot.Reruns(v.finder, v.Exported, tests)
}

// NoRerun says that no command runs a test, which is called by a name, and why if that is known.
func NoRerun(test *snapshot.Test, name string) string {
	return Join(": ", "no command is known that runs "+name, lang.WhyNoRerun(test.Target.Language))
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
func (v *View) RunnableAt(path string, line int) []*snapshot.Test {
	tests, file := v.PickAround(v.TestsIn(path), path, line), v.finder.File(path)
	// In most languages, a report says more of a test than its source does.
	language := lang.OfFile(path)
	if file == nil || len(tests) > 0 && !lang.RunsFromSource(language) {
		return tests
	}
	name, targets := language.TestsAt(v.finder.Sources, file, line)
	if len(targets)+len(tests) == 0 {
		return v.testsThatRan(path, line)
	}
	if len(targets) == 0 || slices.ContainsFunc(tests, func(test *snapshot.Test) bool { return result.Function(test.Name) != name }) {
		return tests
	}
	// The other languages' commands need a report to write.
	report := v.reportFor(path, tests)
	if report.Path == "" && !lang.RunsFromSource(language) {
		return nil
	}
	tests = nil
	for _, target := range targets {
		tests = append(tests, &snapshot.Test{Case: &result.Case{Name: name}, Report: report, Target: target})
	}
	return tests
}

// testsThatRan lists those that ran the function at a line.
func (v *View) testsThatRan(path string, line int) []*snapshot.Test {
	if bodies := lang.Bodies(v.finder.File(path)); bodies != nil {
		return v.TestsThatRan(path, bodies.Around(line))
	}
	return nil
}

// reportFor is the report that a file's test belongs in: its own, its neighbours', or the nearest project's.
func (v *View) reportFor(path string, tests []*snapshot.Test) *snapshot.Report {
	if known := slices.Concat(tests, v.TestsIn(path)); len(known) > 0 {
		return known[0].Report
	}
	nearest, language := &snapshot.Report{}, lang.OfFile(path).Name()
	for _, report := range v.Shown() {
		inLanguage := slices.ContainsFunc(report.Tests, func(test snapshot.Test) bool { return test.Target.Language == language })
		if inLanguage && !report.Superseded && disk.Within(report.Rootdir, path) && len(report.Rootdir) > len(nearest.Rootdir) {
			nearest = report
		}
	}
	return nearest
}

// RerunCommand is the shell command that runs tests again from their workspace folder. It is empty when none is known.
func (v *View) RerunCommand(tests ...*snapshot.Test) string {
	if len(tests) == 0 {
		return ""
	}
	return ShellCommand(v.FolderOf(tests[0]), v.Reruns(tests...)...)
}
