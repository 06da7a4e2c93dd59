package lang

import (
	"strings"

	"pytest-report-lsp/reportcore/source/locate"
)

// SuiteStyle is how a runner names its suites, as far as that tells one runner from another.
type SuiteStyle struct{ pytest, slashed, dotted bool }

// StyleOf takes a suite's name as its report has it.
func StyleOf(pytest bool, suite string) SuiteStyle {
	return SuiteStyle{pytest, !pytest && strings.Contains(suite, "/"), !pytest && strings.Contains(suite, ".")}
}

// Deleted reports whether the source lacks a test of an earlier run. A test with no file may be of a source that is
// not at hand, so othersFound says whether the files of tests in the same style were found.
func (f *Finder) Deleted(target locate.Target, name string, othersFound bool) bool {
	if target.File == "" {
		return othersFound
	}
	return f.File(target.File) == nil || target.Language != "" && !f.Place(target, name).Defined()
}
