package snapshot

import (
	"hash/fnv"
	"slices"
	"strconv"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/blame"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// Presence is how a result stands to the current runs.
type Presence uint8

// The presences.
const (
	InRun     Presence = iota
	Carried            // its test was not in the run that replaced its own, and it is a failure
	Absent             // the same, and it is no failure
	Overruled          // its report still holds it, but a later run or the user has ended it
)

// Test is a test's last result in one series, with its place and its history.
type Test struct {
	*result.Case
	Key    *result.TestKey
	Report *Report
	Target locate.Target
	// History is the test's outcomes in every series, of which Entry is this one.
	History  timeline.History
	Entry    timeline.Entry
	Presence Presence
	// Outdated is set when the code has changed since the result, in a way that may reach the test.
	// Unaffected is set when it has changed, and what the test ran shows that the change cannot reach it.
	Outdated, Unaffected bool
	// Gone is set on a result whose test has left the source, with no run since.
	Gone    bool
	Verdict judge.Verdict
	Judged  *judge.Reading // shared by the quiet tests that have one History; read it through Reading
	Facts   *judge.Facts   // nil for a test that has had no trouble
	// Breakage is what changed between its last pass and its failure. It is nil when nothing is known to have.
	Breakage *blame.Breakage
	// PackageChanges are those between its last pass and its failure.
	PackageChanges []witness.PackageChange
	// OtherVariables name the environment variables that differ between the two.
	OtherVariables []string
	// Finding is what experiments have shown of it, while that holds. Its files are given by their whole paths.
	Finding *witness.Finding
	// Others are its results in the other series. Only a test of Snapshot.Tests has them.
	Others []*Test
}

// ID names the test in commands. It holds no report text.
func (t *Test) ID() string { return MakeID(t.Report.Name, strconv.FormatUint(t.Key.Hash(), 36)) }

// IsNotable reports whether the test fails or has a verdict.
func (t *Test) IsNotable() bool { return t.Status.Failing() || t.Verdict != judge.NoVerdict }

// Run is the run that gave the result.
func (t *Test) Run() *timeline.Run { return &t.Report.Runs[t.Entry.Run()] }

// When is the start of that run.
func (t *Test) When() time.Time { return t.Run().Start.Time() }

// NameOnly reports whether the result is known only from pytest's cache, which has no error text.
func (t *Test) NameOnly() bool { return t.Entry.Outcome()&result.FromCache != 0 }

// Leftover reports whether this is a failure that the user can forget, as their usual command may never end it:
// one that the project's last run did not report, or one under other options.
func (t *Test) Leftover() bool {
	if !t.Status.Failing() {
		return false
	}
	run := t.Run()
	withOptions := run.Witness != nil && run.Witness.Options.Key != ""
	return t.Presence == Carried || t.NameOnly() || run.Order < t.Report.Latest || withOptions
}

// Reading is the test's verdict with its grounds.
func (t *Test) Reading() judge.Reading {
	if t.Judged != nil {
		return *t.Judged
	}
	return judge.Read(t.Report.Runs, t.History, t.Entry, &judge.Facts{FlakyFlips: t.Report.History.FlakyFlips})
}

// Change is how the result differs from the test's previous one.
func (t *Test) Change() judge.Change {
	if t.Presence != InRun || len(t.Report.Window) < 2 || t.Key.Ambiguous() {
		return 0
	}
	change := judge.ChangeOf(t.Report.Runs, t.History, t.Entry)
	if change&judge.NewTest != 0 && !t.Report.followsFullRun(t.Entry.Run()) {
		change &^= judge.NewTest // The earlier runs may only have left it out.
	}
	if t.Verdict == judge.Flaky || t.Verdict == judge.PassedOnRerun {
		change &^= judge.NoLongerFailing // It only happened to pass.
	}
	return change
}

// MakeID digests what tells a test or a line of the tree from the others, so that an ID holds no report text.
func MakeID(parts ...string) string {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(part))
		_, _ = hash.Write([]byte{0})
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// Span finds the runs of the test's last pass, and of the first failure since whose code is known. Either can be nil.
// late is set when the test failed before that, on code that is not known.
func (t *Test) Span() (passed, failed *timeline.Run, late bool) {
	runs := t.Report.Runs
	for _, entry := range slices.Backward(t.History) {
		switch run := &runs[entry.Run()]; {
		case entry.Run() > t.Entry.Run() || runs.Series(entry) != runs.Series(t.Entry):
		case entry.Outcome().Passing():
			return run, failed, late
		case entry.Outcome().Failing():
			if late = run.Code.Version == 0; !late {
				failed = run
			}
		}
	}
	return nil, failed, late
}
