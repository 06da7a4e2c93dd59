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
	tests := v.PickAround(v.TestsIn(path), path, line)
	// In most languages, a report says more of a test than its source does.
	if len(tests) > 0 && !lang.RunsFromSource(lang.OfFile(path)) {
		return tests
	}
	declared := v.declaredAt(path, line, tests)
	if len(declared)+len(tests) == 0 {
		return v.testsThatRan(path, line)
	}
	if len(declared) == 0 || slices.ContainsFunc(tests, func(test *snapshot.Test) bool {
		return result.Function(test.Name) != declared[0].Name
	}) {
		return tests
	}
	return declared
}

// DeclaredAt lists the tests that the source has around a line. They are fit only for Reruns.
func (v *View) DeclaredAt(path string, line int) []*snapshot.Test {
	return v.declaredAt(path, line, nil)
}

func (v *View) declaredAt(path string, line int, results []*snapshot.Test) (tests []*snapshot.Test) {
	file, language := v.finder.File(path), lang.OfFile(path)
	if file == nil {
		return nil
	}
	name, targets := language.TestsAt(v.finder.Sources, file, line)
	if len(targets) == 0 {
		return nil
	}
	like := v.neighbour(path, results)
	// The other languages' commands need a report to write.
	if like.Report.Path == "" && !lang.RunsFromSource(language) {
		return nil
	}
	for _, target := range targets {
		tests = append(tests, &snapshot.Test{
			Case: &result.Case{Name: name}, Report: like.Report, Entry: like.Entry, Target: target,
		})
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

// neighbour is a result whose report and command suit a file's test: its own, its file's, or the nearest project's.
func (v *View) neighbour(path string, results []*snapshot.Test) *snapshot.Test {
	if known := slices.Concat(results, v.TestsIn(path)); len(known) > 0 {
		return known[0]
	}
	nearest, language := &snapshot.Test{Report: &snapshot.Report{}}, lang.OfFile(path).Name()
	for _, report := range v.Shown() {
		i := slices.IndexFunc(report.Tests, func(test snapshot.Test) bool { return test.Target.Language == language })
		if i >= 0 && !report.Superseded && disk.Within(report.Rootdir, path) &&
			len(report.Rootdir) > len(nearest.Report.Rootdir) {
			nearest = &report.Tests[i]
		}
	}
	return nearest
}

// WholeFunction stands for every case of a test's function, where its runner can be asked for that.
func WholeFunction(test *snapshot.Test) *snapshot.Test {
	function := result.Function(test.Name)
	if function == test.Name || !lang.RunsFromSource(lang.Named(test.Target.Language)) || !test.Report.Pytest {
		return test
	}
	whole := *test
	whole.Case = &result.Case{Suite: test.Suite, Name: function, Status: test.Status}
	return &whole
}

// RerunCommand is the shell command that runs tests again from their workspace folder. It is empty when none is known.
// It is fit to be shared, as it is never a witnessed one.
func (v *View) RerunCommand(tests ...*snapshot.Test) string {
	if len(tests) == 0 {
		return ""
	}
	return ShellCommand(v.FolderOf(tests[0]), v.Snapshot.Reruns(v.finder, true, tests)...)
}
