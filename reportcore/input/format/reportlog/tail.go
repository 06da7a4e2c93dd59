package reportlog

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-faster/jx"

	"pytest-report-lsp/reportcore/result"
)

const (
	maxLine     = 256 << 20
	maxProblems = 5
	maxStarted  = 256
)

// pytest's exit statuses. From exitInterrupted to exitUsageError, a session did not end by itself.
const (
	exitTestsFailed   = 1
	exitInterrupted   = 2
	exitInternalError = 3
	exitUsageError    = 4
	exitNoTests       = 5
)

// A Tail reads one log as it grows. Its zero value is ready for the first bytes.
// A file that was truncated or replaced needs a new Tail.
type Tail struct {
	run     *result.Run
	cases   map[string]progress // by node id
	tests   int                 // the cases that are not collectors
	started []string            // the tests that have begun and have no result, oldest first
	partial []byte              // a last line whose newline has not come
	lines   int
	decoder jx.Decoder
	err     error
}

// Run is the run so far, or nil before the first whole line. Feed changes it and
// its Cases in place, so copy what must last. An Extra is never changed.
func (t *Tail) Run() *result.Run { return t.run }

// Tests counts the tests that have a result.
func (t *Tail) Tests() int { return t.tests }

// Feed reads the bytes that follow those already fed, and keeps no reference to them. It returns the sorted
// indexes of the cases that ended or changed. A damaged line is one of the run's Problems; an error is final.
func (t *Tail) Feed(data []byte) (changed []int, err error) {
	for t.err == nil && len(data) > 0 {
		line, rest, whole := bytes.Cut(data, []byte("\n"))
		if len(t.partial)+len(line) > maxLine {
			t.err = errors.New("a line of the report log is too long")
			break
		}
		if !whole || len(t.partial) > 0 {
			t.partial = append(t.partial, line...)
			line = t.partial
		}
		if !whole {
			break
		}
		if index, ok := t.readLine(line); ok {
			changed = append(changed, index)
		}
		data, t.partial = rest, nil
	}
	slices.Sort(changed)
	return slices.Compact(changed), t.err
}

func (t *Tail) readLine(line []byte) (index int, changed bool) {
	t.lines++
	if len(bytes.TrimSpace(line)) == 0 {
		return 0, false
	}
	r, err := t.decode(line)
	if err != nil {
		r, err = t.decode(withoutNaN(line))
	}
	switch {
	case t.run == nil && (err != nil || r.kind != "SessionStart"):
		t.err = fmt.Errorf("%w: its first line is not a report log's SessionStart", result.ErrNotReport)
	case err != nil:
		if len(t.run.Problems) < maxProblems {
			t.run.Problems = append(t.run.Problems, fmt.Sprintf("line %d is damaged, and was left out", t.lines))
		}
	case r.kind == "SessionStart":
		t.start(&r)
	case r.kind == "CollectionFinish":
		t.run.Planned = max(r.tests, 0)
	case r.kind == "TestStart":
		t.setStarted(r.nodeID, true)
	case r.kind == "SessionFinish":
		t.finish(&r)
	case r.outcome != "":
		t.advanceClock(&r)
		return t.add(&r)
	}
	return 0, false
}

func (t *Tail) decode(line []byte) (r record, err error) {
	t.decoder.ResetBytes(line)
	if err = r.decode(&t.decoder); err == nil && t.decoder.Next() != jx.Invalid {
		err = errors.New("the line holds more than one value")
	}
	t.decoder.ResetBytes(nil)
	return r, err
}

func (t *Tail) start(r *record) {
	if t.run != nil {
		t.err = fmt.Errorf("line %d starts a second run, but a report log holds one", t.lines)
		return
	}
	t.cases = map[string]progress{}
	t.run = &result.Run{
		Format: Name, Naming: result.PytestNodeID, Unfinished: true, ID: r.id, Commit: r.commit, LockedOn: r.lockedOn,
		Rootdir: r.rootdir, Environment: r.environment, Host: r.host, Process: max(r.pid, 0), Subset: r.subset,
	}
	t.advanceClock(r)
}

// finish tells apart a run that stopped itself at a failure, one that was cut short, and one that failed as a whole.
func (t *Tail) finish(r *record) {
	t.advanceClock(r)
	run, short := t.run, t.tests < t.run.Planned
	failed := slices.ContainsFunc(run.Cases, func(c result.Case) bool { return c.Status.Failing() })
	cutShort := r.interrupted || r.exitStatus >= exitInterrupted && r.exitStatus <= exitUsageError
	// pytest interrupts its own session when a file cannot be collected, and xdist does so for -x.
	if failed && cutShort && (r.maxfail || t.tests == 0) && !r.interrupted && r.exitStatus != exitInternalError {
		r.exitStatus, cutShort, run.Subset = exitTestsFailed, false, run.Subset || t.tests == 0
	}
	run.Unfinished = false
	run.StoppedAtFailure = short && failed && r.exitStatus == exitTestsFailed && !cutShort &&
		(r.maxfail || r.reason == "")
	run.Deselected = run.StoppedAtFailure || r.deselected > 0
	run.Subset = run.Subset || run.Deselected
	run.Interrupted = cutShort || short && !run.StoppedAtFailure
	if !run.Interrupted {
		run.Starting = ""
	}
	if !failed && !r.interrupted {
		run.Failure = r.runFailure()
	}
}

// runFailure says why the exit status is a failure, or is empty. A usage error and a run of no tests are none.
func (r *record) runFailure() string {
	switch {
	case r.exitStatus == 0:
		return ""
	case r.reason != "":
		return result.Shorten(r.reason, maxOutput, gap)
	case r.exitStatus == exitInterrupted, r.exitStatus == exitUsageError, r.exitStatus == exitNoTests:
		return ""
	case r.exitStatus == exitInternalError:
		return "pytest had an internal error"
	}
	return fmt.Sprintf("pytest exited with status %d, though no test failed", r.exitStatus)
}

// setStarted notes whether a test has begun and has no result. Each xdist worker can be in one.
func (t *Tail) setStarted(nodeID string, started bool) {
	t.started = slices.DeleteFunc(t.started, func(id string) bool { return id == nodeID })
	if started && len(t.started) < maxStarted {
		t.started = append(t.started, nodeID)
	}
	if t.run.Starting = ""; len(t.started) > 0 {
		t.run.Starting = t.started[0]
	}
}

// advanceClock dates the run from its first line with a time. With pytest-reportlog, that is the first test's.
func (t *Tail) advanceClock(r *record) {
	if t.run.Start.IsZero() && r.start > 0 {
		t.run.Start = time.Unix(0, int64(r.start))
	}
	if !t.run.Start.IsZero() {
		t.run.Elapsed = max(t.run.Elapsed, r.stop-time.Duration(t.run.Start.UnixNano()))
	}
}
