package collate

import (
	"cmp"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// gatherClues pins a result to the source as it is now, so that its marks can follow later edits.
func (x *collator) gatherClues(owner *Source, test *snapshot.Test) { lang.Pin(x.located(owner, test)) }

// located is a test as its language sees it.
func (x *collator) located(owner *Source, test *snapshot.Test) locate.Test {
	return locate.Test{
		Case: test.Case, Target: &test.Target, Files: owner.Files(), When: test.When(), Dated: owner.Dated,
		NameOnly: test.NameOnly(),
		Origin:   func(path string) *source.File { return x.origin(test, path) },
		SameName: func() int { return x.countSameName(*test.Key, test.Entry.Run()) },
	}
}

// languageOf is that of the runner that wrote a report, where its format tells, or else of a test's file.
func languageOf(owner *Source, path string) string {
	naming := result.PytestPath // of pytest's cache
	if owner.Run != nil {
		naming = owner.Run.Naming
	}
	return cmp.Or(lang.OfNaming(naming).Name(), lang.OfFile(path).Name())
}

// isUnplaced reports whether the file of a notable test of the run was not found.
func isUnplaced(test snapshot.Test) bool {
	return test.Presence == snapshot.InRun && test.Target.Clues != nil && test.Target.Clues.Origin == nil &&
		(test.Status.Failing() || test.Verdict != judge.NoVerdict)
}
