package judge

import (
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
)

// Change is how a result differs from the test's previous one.
// A test that is new and fails has both NewTest and NewError.
type Change uint8

// The changes.
const (
	NewError Change = 1 << iota
	NoLongerFailing
	NewTest
)

// ChangeFrom compares two results of one test.
func ChangeFrom(previous, now result.Status) Change {
	switch {
	case now.Failing() && !previous.Failing():
		return NewError
	case now.Passing() && previous.Failing():
		return NoLongerFailing
	}
	return 0
}

// ChangeOf compares an entry with the test's previous outcome in its series, or failing that, in any.
func ChangeOf(t timeline.Runs, entries timeline.History, entry timeline.Entry) Change {
	var previous *timeline.Entry
	for i := 0; i < len(entries) && entries[i].Run() < entry.Run(); i++ {
		if previous == nil || t.Series(entries[i]) == t.Series(entry) || t.Series(*previous) != t.Series(entry) {
			previous = &entries[i]
		}
	}
	if previous == nil {
		return NewTest | ChangeFrom(result.Unknown, entry.Outcome().Status())
	}
	return ChangeFrom(previous.Outcome().Status(), entry.Outcome().Status())
}
