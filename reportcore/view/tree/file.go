package tree

import (
	"strconv"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// file is the cases below one line.
type file struct {
	id      string // of its line
	path    string // of the report
	root    string // empty for a report under no root
	suite   string
	label   string
	problem string // why the report cannot be read

	report   *snapshot.Report // nil for a folder that could not be listed
	tests    []*snapshot.Test
	explored bool // its results are those of a root's last exploration
}

// entry is one case, before it is placed or worded.
type entry struct {
	*result.Case
	test    *snapshot.Test
	change  judge.Change
	date    time.Time
	ofFile  bool
	partial bool // its result is not one of today's code
}

func (e entry) carried() bool { return e.test.Presence == snapshot.Carried }

func (f *file) size() int { return len(f.tests) }

func (f *file) entry(i int) entry {
	e := entryOf(f.tests[i])
	// A root is a record of files, so its lines say only what those do.
	e.partial = (e.test.Outdated || e.test.Unaffected) && f.root == ""
	return e
}

// date is when the report as a whole ran. It is zero when that is not known.
func (f *file) date() (date time.Time, ofFile bool) {
	if f.report == nil {
		return time.Time{}, false
	}
	return f.report.Start, !f.report.Dated
}

func entryOf(test *snapshot.Test) entry {
	e := entry{Case: test.Case, test: test, change: test.Change(), date: test.When(), ofFile: !test.Report.Dated}
	if test.Extra != nil && !test.Extra.Time.IsZero() {
		e.date, e.ofFile = test.Extra.Time, false
	}
	return e
}

// order lists the indexes of the cases as they show.
func (f *file) order(failedFirst bool) []int {
	var first, rest []int
	for i := range f.size() {
		if failedFirst && f.entry(i).Status.Failing() {
			first = append(first, i)
		} else {
			rest = append(rest, i)
		}
	}
	return append(first, rest...)
}

// caseIDs are by key, not by position, so that they last from run to run.
func (f *file) caseIDs() []string {
	ids := make([]string, len(f.tests))
	for i, test := range f.tests {
		ids[i] = f.id + caseMark + strconv.FormatUint(test.Key.Hash(), 36)
	}
	return ids
}
