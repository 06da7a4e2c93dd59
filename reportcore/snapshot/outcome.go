package snapshot

import (
	"slices"
	"time"
)

// Outcome is the one word for how things stand. It is a public interface.
type Outcome string

// The outcomes, in the order in which they are tried. Only Passed is drawn green.
const (
	Failed     Outcome = "failed"
	Unfinished Outcome = "unfinished"
	Partial    Outcome = "partial"
	Passed     Outcome = "passed"
)

// FailedRun is a run whose exit status says failure, though no test does.
type FailedRun struct {
	Report *Report // nil for a command that wrote none
	Reason string  // report text
	When   time.Time
}

// Decide sets the outcome. Every view and exit status shows what it says, so whatever changes a snapshot calls it last.
func (s *Snapshot) Decide() {
	sum := &s.Summary
	// Green takes proof that the tests ran and passed. A failure that a gate excuses is no such proof.
	unproven := sum.Failing()+sum.Carried+sum.Outdated+sum.Unaffected > 0 || sum.Passing() == 0 ||
		sum.RunSince || sum.Subset || sum.Stale
	switch {
	case len(s.FailedRuns) > 0 || slices.ContainsFunc(s.Notable, s.Blocks):
		sum.Outcome = Failed
	case sum.Running.Runs > 0 || sum.Interrupted || s.Untrusted() || s.Missing:
		sum.Outcome = Unfinished
	case unproven:
		sum.Outcome = Partial
	default:
		sum.Outcome = Passed
	}
}

// HasUnreadable reports whether a report on show cannot be read, and so may hide a failure.
func (s *Snapshot) HasUnreadable() bool {
	return slices.ContainsFunc(s.Reports, func(r *Report) bool { return r.Shown && r.Problem != "" })
}

// Untrusted reports whether a report is unreadable or missing, so that the run may hide a failure.
func (s *Snapshot) Untrusted() bool { return s.HasUnreadable() || s.Incomplete }
