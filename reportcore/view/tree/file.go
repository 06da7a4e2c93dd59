package tree

import (
	"strconv"
	"time"

	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// file is the cases below one line. They are a live report's, or an explored one's.
type file struct {
	id      string // of its line
	path    string // of the report
	root    string // empty for a report under no root
	suite   string
	label   string
	problem string // why the report cannot be read

	live        *snapshot.Report
	tests       []*snapshot.Test
	explored    *roots.Report
	exploration *snapshot.Exploration // that holds it
}

// entry is one case, before it is placed or worded.
type entry struct {
	*result.Case
	test   *snapshot.Test // nil in an exploration
	change judge.Change
	date   time.Time
	ofFile bool
}

func (e entry) carried() bool { return e.test != nil && e.test.Presence == snapshot.Carried }

func (f *file) size() int {
	if f.explored != nil && f.explored.Run != nil {
		return len(f.explored.Run.Cases)
	}
	return len(f.tests)
}

func (f *file) entry(i int) entry {
	if f.explored == nil {
		return liveEntry(f.tests[i])
	}
	e := entry{Case: &f.explored.Run.Cases[i], change: f.explored.Change(i)}
	e.date, e.ofFile = f.explored.CaseDate(i)
	return e
}

// date is when the report as a whole ran. It is zero when that is not known.
func (f *file) date() (date time.Time, ofFile bool) {
	switch {
	case f.explored != nil:
		return f.explored.Date()
	case f.live != nil:
		return f.live.Start, !f.live.Dated
	}
	return time.Time{}, false
}

func liveEntry(test *snapshot.Test) entry {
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
	keys := f.explored.Keys()
	for _, test := range f.tests {
		keys = append(keys, *test.Key)
	}
	ids := make([]string, len(keys))
	for i, key := range keys {
		ids[i] = f.id + caseMark + strconv.FormatUint(key.Hash(), 36)
	}
	return ids
}
