package collate

import (
	"cmp"
	"strings"

	"pytest-report-lsp/reportcore/judge"
	"pytest-report-lsp/reportcore/lang"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// gatherClues pins a result to the source as it is now, so that its marks can follow later edits.
func (x *collator) gatherClues(owner *Source, test *snapshot.Test) { lang.Pin(x.located(owner, test)) }

// located is a test as its language sees it.
func (x *collator) located(owner *Source, test *snapshot.Test) locate.Test {
	return locate.Test{
		Case: test.Case, Target: &test.Target, Files: owner.Files(), When: test.When(), Dated: owner.Dated, NameOnly: test.NameOnly(),
		Origin:   func(path string) *source.File { return x.origin(test, path) },
		SameName: func() int { return x.countSameName(*test.Key, test.Entry.Run()) },
	}
}

// languageOf is that of a test's file or, as for a text doctest or with no file, of the runner that wrote its report.
func languageOf(owner *Source, path string) string {
	naming := result.PytestPath // of pytest's cache
	if owner.Run != nil {
		naming = owner.Run.Naming
	}
	return cmp.Or(lang.OfFile(path).Name(), lang.OfNaming(naming).Name())
}

// placeParents gives a Go test that failed only through "TestX/sub" the file of that subtest.
func placeParents(tests []snapshot.Test) {
	files := map[[2]string]*source.File{}
	for _, test := range tests {
		if parent, _, isSubtest := strings.Cut(test.Name, "/"); isSubtest && test.Target.Clues != nil && test.Target.Clues.Origin != nil {
			files[[2]string{test.Suite, parent}] = test.Target.Clues.Origin
		}
	}
	for i := 0; i < len(tests) && len(files) > 0; i++ {
		test := &tests[i]
		top, _, _ := strings.Cut(test.Name, "/")
		if file := files[[2]string{test.Suite, top}]; file != nil && isUnplaced(*test) {
			test.Target.File, test.Target.Clues.Origin = file.Path, file
			if offset := strings.Index(file.Text, "func "+top+"("); offset >= 0 {
				test.Target.Clues.At = &locate.Anchor{Origin: file, Line: file.LineAt(offset)}
			}
		}
	}
}

// isUnplaced reports whether the file of a notable test of the run was not found.
func isUnplaced(test snapshot.Test) bool {
	return test.Presence == snapshot.InRun && test.Target.Clues != nil && test.Target.Clues.Origin == nil &&
		(test.Status.Failing() || test.Verdict != judge.NoVerdict)
}
