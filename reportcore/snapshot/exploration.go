package snapshot

import (
	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/result"
)

// Exploration is what a root held, with what was looked up for it, so that a view need not touch the root's disk.
type Exploration struct {
	*roots.Exploration
	Sources map[SourceName]string // the absolute path of each, or empty
	Builds  map[string]string     // the name of its CI build, by the path of a report
}

// SourceName is a file as the reports of one folder spell it.
type SourceName struct{ Folder, Spelt string }

// SourceOf is a case's file as its report spells it, or empty.
func SourceOf(run *result.Run, c *result.Case) string {
	if file := c.More().File; file != "" || run.Naming != result.PytestPath {
		return file
	}
	return c.Suite
}

// Problems has a line for each file that could not be read. e may be nil.
func (e *Exploration) Problems() []string {
	if e == nil {
		return nil
	}
	return e.Exploration.Problems()
}
