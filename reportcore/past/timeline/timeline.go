// Package timeline is a project's runs in order, and each test's results in them.
// It says what happened, and leaves what that means to package judge.
package timeline

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

// Run is one session of a test runner.
type Run struct {
	Series int            // the runs of one environment share a number
	Order  result.Instant // its place in the history, which need not be when it ran
	Start  result.Instant
	End    result.Instant // or when its report came, if that is later
	Code   code.Mark
	// LatestStart is when it had surely started, so a later edit is not what it loaded.
	LatestStart result.Instant
	// Witness is nil unless the run was seen to start. Packages, and the digest of its Variables, are from it.
	Witness   *witness.Note
	Packages  witness.Packages
	Variables uint64
	Commit    string
	// Plain is set for a run that wrote no report, and is known only from pytest's cache.
	Plain              bool
	Running, Elsewhere bool // it is going on; it ran on other files than the project's
	Subset             bool // it is known to have left tests out
	Total, Failing     int
	Timed              bool   // its tests' durations are known
	SeriesName         string // set for a series on show, where there are several
}

// Proven reports whether the run's code is known.
// Nothing says when a plain run began, so an edit may have come during it.
func (r *Run) Proven() bool { return r.Code.Version != 0 && !r.Plain }

// Conditions are what a result depends on within its series.
type Conditions struct {
	Code      code.Version
	Packages  witness.Packages
	Variables uint64
}

// Conditions are those that the run had.
func (r *Run) Conditions() Conditions { return Conditions{r.Code.Version, r.Packages, r.Variables} }

// Runs are a project's runs, oldest first.
type Runs []Run

// Compare says how the code of two entries' runs compares.
func (t Runs) Compare(a, b Entry) code.Relation {
	earlier, later := &t[min(a.Run(), b.Run())], &t[max(a.Run(), b.Run())]
	// Packages are part of the code. Two environments have their own, so there they say nothing of an edit.
	if earlier.Series == later.Series && earlier.Packages != later.Packages && earlier.Packages != 0 &&
		later.Packages != 0 {
		return code.Changed
	}
	return code.Compare(earlier.Code, earlier.End, later.Code)
}

// Changed reports whether two entries' runs are known to have been on different code.
func (t Runs) Changed(a, b Entry) bool { return t.Compare(a, b) == code.Changed }

// OtherVariables reports whether two entries' runs were seen to have different environment variables.
func (t Runs) OtherVariables(a, b Entry) bool {
	one, other := &t[a.Run()], &t[b.Run()]
	return one.Variables != other.Variables && one.Witness != nil && other.Witness != nil &&
		len(one.Witness.Command.Variables.Differences(other.Witness.Command.Variables)) > 0
}

// Explains reports whether something is known to differ between two entries' runs that could change a result.
func (t Runs) Explains(a, b Entry) bool { return t.Changed(a, b) || t.OtherVariables(a, b) }

// MayDrop reports whether a later run that skips or lacks a test shows that an edit has taken it away.
// With other variables it shows nothing, as those often choose the tests.
func (t Runs) MayDrop(earlier, later Entry) bool {
	return t.Changed(earlier, later) && !t.OtherVariables(earlier, later)
}

// Series is that of an entry's run.
func (t Runs) Series(e Entry) int { return t[e.Run()].Series }

// SameConditions reports whether two entries' runs are of one series, and proven to be on the same code.
func (t Runs) SameConditions(a, b Entry) bool {
	one, other := &t[a.Run()], &t[b.Run()]
	return one.Series == other.Series && one.Conditions() == other.Conditions() && one.Proven() && other.Proven()
}

// BySeries splits a history, in the order in which its series begin. The caller must not change the parts.
func (t Runs) BySeries(entries History) (parts []History) {
	if len(entries) > 0 && t.IsOneSeries(entries) {
		return []History{entries}
	}
	index := map[int]int{}
	for _, entry := range entries {
		i, known := index[t.Series(entry)]
		if !known {
			i = len(parts)
			index[t.Series(entry)] = i
			parts = append(parts, nil)
		}
		parts[i] = append(parts[i], entry)
	}
	return parts
}

// IsOneSeries reports whether all of a test's results are of one series.
func (t Runs) IsOneSeries(entries History) bool {
	return !slices.ContainsFunc(entries, func(e Entry) bool { return t.Series(e) != t.Series(entries[0]) })
}

// Entry is one outcome of one test. It is packed, as a project has millions.
type Entry uint32

// NewEntry takes an index into the Runs.
func NewEntry(run int, outcome result.Outcome) Entry { return Entry(run)<<8 | Entry(outcome) }

// Run is an index into the Runs.
func (e Entry) Run() int { return int(e >> 8) }

// Outcome is how the test ended in that run.
func (e Entry) Outcome() result.Outcome { return result.Outcome(e & 0xff) }

// Failing reports whether the test failed or raised an error.
func (e Entry) Failing() bool { return e.Outcome().Failing() }

// Passing reports whether the test did what was expected of it.
func (e Entry) Passing() bool { return e.Outcome().Passing() }

// Decided reports whether the test passed or failed, and so was not skipped.
func (e Entry) Decided() bool { return e.Failing() || e.Passing() }

// History is one test's outcomes, oldest first.
type History []Entry

// Where returns the history itself if it keeps every entry.
func (t History) Where(keep func(Entry) bool) History {
	drop := func(e Entry) bool { return !keep(e) }
	if !slices.ContainsFunc(t, drop) {
		return t
	}
	return slices.DeleteFunc(slices.Clone(t), drop)
}

// Troubled reports whether the test ever failed or needed a retry.
func (t History) Troubled() bool {
	return slices.ContainsFunc(t, func(e Entry) bool { return e.Outcome().Troubled() })
}

// Letters spells the last n outcomes: P for a pass, F for a failure, S for a skip.
func (t History) Letters(n int) string {
	letters := make([]byte, 0, n)
	for _, entry := range t[max(0, len(t)-n):] {
		letters = append(letters, entry.Outcome().Letter())
	}
	return string(letters)
}

// Window keeps the last n outcomes of each series.
func (t Runs) Window(entries History, n int) History {
	if len(entries) <= n {
		return entries
	}
	if t.IsOneSeries(entries) {
		return entries[len(entries)-n:]
	}
	var kept History
	counts := map[int]int{}
	for _, entry := range slices.Backward(entries) {
		counts[t.Series(entry)]++
		if counts[t.Series(entry)] <= n {
			kept = append(kept, entry)
		}
	}
	slices.Reverse(kept)
	return kept
}

// ChangedSince reports whether any run after an entry's was on changed code.
func (t Runs) ChangedSince(entry Entry) bool {
	for later := len(t) - 1; later > entry.Run(); later-- {
		if t.Changed(entry, NewEntry(later, 0)) {
			return true
		}
	}
	return false
}

// OutageSize is how many tests must fail together, with one cause, for it to be an outage.
const OutageSize = 10

// Brief stands for any shorter duration, so that most tests' times need not be kept.
const Brief = 100 * time.Millisecond
