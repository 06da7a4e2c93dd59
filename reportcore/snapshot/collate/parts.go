package collate

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
)

// wholeRanSince reports whether the test, class or module of one of unittest's parts has run without it.
func (x *collator) wholeRanSince(test *snapshot.Test) bool {
	part, is := lang.PartOf(test.Target.Language, test.Case)
	if !is || test.Report.Pytest {
		return false
	}
	// xmlrunner writes a file for each class, and one for these, which no later run replaces.
	apart := part.Blocks() && strings.HasPrefix(filepath.Base(test.Report.Name), "TEST-")
	ends := func(e timeline.Entry) bool {
		beside := apart && filepath.Dir(x.Sessions[e.Run()].Records[0].Report) == filepath.Dir(test.Report.Name)
		return e.Run() > test.Entry.Run() && e.Outcome().Letter() != 'S' &&
			(beside || x.Runs.Series(e) == x.Runs.Series(test.Entry) || x.Runs.Changed(test.Entry, e))
	}
	for id, key := range x.Keys {
		if part.IsOf(*test.Key, key) && slices.ContainsFunc(x.HistoryOf(history.ID(id)), ends) {
			return true
		}
	}
	return false
}
