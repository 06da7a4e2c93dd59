// Package reruns works out the commands that run a snapshot's tests again. It starts nothing.
package reruns

import (
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/lang/rerun"
)

// Of answers for a snapshot.
func Of(s *snapshot.Snapshot) snapshot.Reruns {
	return func(finder *lang.Finder, brief bool, tests []*snapshot.Test) []rerun.Command {
		return commandsFor(s, finder, brief, tests)
	}
}

// commandsFor gives the commands that run some tests again: one or more for each report and language.
func commandsFor(s *snapshot.Snapshot, finder *lang.Finder, brief bool, tests []*snapshot.Test) (commands []rerun.Command) {
	type group struct {
		report   *snapshot.Report
		language string
	}
	var order []group
	requests := map[group]*rerun.Request{}
	for _, test := range tests {
		key := group{test.Report, test.Target.Language}
		if requests[key] == nil {
			order = append(order, key)
			requests[key] = &rerun.Request{
				Report: test.Report.Path, Format: test.Report.Format, Rootdir: test.Report.Rootdir, Folder: s.FolderOf(test),
				Sources: finder.Sources,
				Brief:   brief, Files: filesToWrite(test.Report),
				Environment: test.Report.Environment, Foreign: !test.Report.Pytest && test.Report.Format != "",
			}
		}
		requests[key].Tests = append(requests[key].Tests, rerun.Test{Case: caseToRerun(test), Target: test.Target, Placement: finder.Place(test.Target, test.Name)})
	}
	for _, key := range order {
		commands = append(commands, lang.Named(key.language).Rerun(*requests[key])...)
	}
	return commands
}

// caseToRerun mends a result that is known only from history. That keeps a suite's name for failures alone, and gives
// the others their file, which a runner would take for a class or a crate. The test's class is nearest to what it was.
func caseToRerun(test *snapshot.Test) *result.Case {
	if test.Presence != snapshot.Absent || test.Key.File == "" {
		return test.Case
	}
	mended := *test.Case
	mended.Suite = test.Target.Class
	return &mended
}

func filesToWrite(report *snapshot.Report) (files []rerun.File) {
	for _, file := range append([]*snapshot.Report{report}, report.Companions...) {
		// What came from CI, or lies where only a clone's settings point, is not ours to write over.
		if file.Build == "" && !file.Unasked {
			files = append(files, rerun.File{Path: file.Path, Format: file.Format, HTML: file.HTML})
		}
	}
	return files
}
