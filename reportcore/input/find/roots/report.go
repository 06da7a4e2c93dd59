package roots

import (
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// Report is one file of an exploration. It has a Run or a Problem.
type Report struct {
	Path string
	Position
	Modified time.Time
	Run      *result.Run
	Problem  string // why there is no Run, to follow the path

	digest  string
	changes []judge.Change // by case; nil when there was nothing to compare with
	// lastGood is the file's last run that had cases, kept while it has none.
	lastGood *Report
}

// Change returns how case i has changed. Nothing has in a root's first exploration.
func (r *Report) Change(i int) judge.Change {
	if i >= len(r.changes) {
		return 0
	}
	return r.changes[i]
}

// Date is when the report's tests ran. ofFile is set when the report does not
// say, and the date is when its file was written.
func (r *Report) Date() (date time.Time, ofFile bool) {
	if r.Run != nil && !r.Run.Start.IsZero() {
		return r.Run.Start, false
	}
	return r.Modified, true
}

// CaseDate is the date that case i gives, or else Date.
func (r *Report) CaseDate(i int) (date time.Time, ofFile bool) {
	if date := r.Run.Cases[i].More().Time; !date.IsZero() {
		return date, false
	}
	return r.Date()
}

func (r *Report) cases() []result.Case {
	if r == nil || r.Run == nil {
		return nil
	}
	return r.Run.Cases
}

// compare marks the changes since old, which is nil for a file that was not there.
func (r *Report) compare(old *Report) {
	wasThere := old != nil
	if wasThere && len(old.cases()) == 0 {
		old = old.lastGood
	}
	switch {
	case len(r.cases()) == 0:
		r.lastGood = old
	case old != nil && old.digest == r.digest:
		r.changes = old.changes
	case old != nil || !wasThere:
		r.changes = changes(old, r)
	}
}

func changes(before, now *Report) []judge.Change {
	was := map[result.TestKey]result.Status{}
	for i, key := range before.Keys() {
		was[key] = before.Run.Cases[i].Status
	}
	marks := make([]judge.Change, len(now.Run.Cases))
	for i, key := range now.Keys() {
		previous, known := was[key]
		if !known {
			previous, marks[i] = result.Unknown, judge.NewTest
		}
		marks[i] |= judge.ChangeFrom(previous, now.Run.Cases[i].Status)
	}
	return marks
}

// Keys say which test each case is. With no code to look in, that is what the report calls it.
func (r *Report) Keys() []result.TestKey {
	keys, repeats := make([]result.TestKey, len(r.cases())), map[result.TestKey]int32{}
	for i, c := range r.cases() {
		key := result.TestKey{Scope: c.Suite + "::" + c.More().Class, Name: c.Name}
		keys[i] = key
		keys[i].Repeat = repeats[key]
		repeats[key]++
	}
	return keys
}
