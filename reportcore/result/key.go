package result

import (
	"path"
	"time"

	"github.com/cespare/xxhash/v2"
)

// AnyScope is the Scope of a result that could be of several tests with one name.
const AnyScope = "?"

// TestKey says which test a result is of. It is decided once, when a run is imported.
type TestKey struct {
	// File is slashed, and relative to the project unless it is outside. It is empty when not known.
	File string
	// Scope is the test's classes, joined by "::". With no File it is the report's own name for the suite.
	Scope string
	Name  string // with any parameter id
	// Series is set only with no File, as such a test exists only within its series.
	Series string
	// Repeat tells apart the results of one run that agree in everything else.
	Repeat int32
}

// Ambiguous reports whether the result could be of several tests. It then belongs to the history of none.
func (k TestKey) Ambiguous() bool { return k.File != "" && k.Scope == AnyScope }

// Unscoped is what the tests of one name in one file have in common.
func (k TestKey) Unscoped() TestKey {
	if k.File != "" {
		k.Scope, k.Repeat = AnyScope, 0
	}
	return k
}

// Function is the key without its parameter id.
func (k TestKey) Function() TestKey {
	k.Name, k.Repeat = Function(k.Name), 0
	return k
}

// Collector is the file or folder that a collection error is about. A folder's error is on its conftest.py.
func (k TestKey) Collector() string {
	if path.Base(k.File) == "conftest.py" {
		return path.Dir(k.File)
	}
	return k.File
}

// Hash is the same in every process.
func (k TestKey) Hash() uint64 {
	sum := uint64(k.Repeat)
	for _, part := range [...]string{k.File, k.Scope, k.Name, k.Series} {
		sum = Mix(sum, xxhash.Sum64String(part))
	}
	return sum
}

// Mix adds a value to a digest in which order matters.
func Mix(sum, value uint64) uint64 {
	sum = (sum ^ value) * 0x9e3779b97f4a7c15
	sum = (sum ^ sum>>29) * 0xd6e8feb86659fd93
	return sum ^ sum>>32
}

// TestList is the tests of a run, in its order.
type TestList struct {
	Keys   []TestKey
	Digest uint64
}

// NewTestList works out the digest.
func NewTestList(keys []TestKey) TestList {
	list := TestList{Keys: keys, Digest: 1}
	for _, key := range keys {
		list.Digest = Mix(list.Digest, key.Hash())
	}
	return list
}

// Outcome is what history keeps of a result: a Status and some flags. The numbers are part of the store's format.
type Outcome uint8

// The flags of an Outcome.
const (
	Retried Outcome = 8
	// Unsure marks a status that is the test's own, with a message that may be that of a test with the same name.
	Unsure Outcome = 16
	// FromCache marks a status that only pytest's cache gives, with no message.
	FromCache Outcome = 32
	// StillListed is the outcome of a test about which pytest's cache says nothing new.
	StillListed = Outcome(Unknown) | FromCache
)

// OutcomeOf is a case's status, and whether it took retries.
func OutcomeOf(c *Case) Outcome {
	if c.Retries > 0 {
		return Outcome(c.Status) | Retried
	}
	return Outcome(c.Status)
}

// Status is how the test ended.
func (o Outcome) Status() Status { return Status(o & 7) }

// Failing reports whether the test failed or raised an error.
func (o Outcome) Failing() bool { return o.Status().Failing() }

// Passing reports whether the test did what was expected of it.
func (o Outcome) Passing() bool { return o.Status().Passing() }

// Troubled reports whether the test failed or needed a retry.
func (o Outcome) Troubled() bool { return o.Failing() || o&Retried != 0 }

// PassedOnRetry reports a pass that was not the first attempt.
func (o Outcome) PassedOnRetry() bool { return o&Retried != 0 && o.Passing() }

// Letter is P for a pass, F for a failure and S for a skip.
func (o Outcome) Letter() byte {
	switch {
	case o.Failing():
		return 'F'
	case o.Passing():
		return 'P'
	}
	return 'S'
}

// Instant is a time in microseconds since 1970. Zero means that it is not known.
type Instant int64

// At converts a time.
func At(t time.Time) Instant {
	if t.IsZero() {
		return 0
	}
	return Instant(t.UnixMicro())
}

// Time converts back.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i)) }

// Add moves an instant by a duration.
func (i Instant) Add(d time.Duration) Instant { return i + Instant(d.Microseconds()) }

// IsBelievable reports whether a run can have started then, given when its report was written.
// A start after that comes from a clock that is ahead.
func (i Instant) IsBelievable(written Instant) bool { return i != 0 && i <= written.Add(time.Minute) }

// InAnySeries is the key as a run with other report paths would have it, such as a baseline's.
func (k TestKey) InAnySeries() TestKey {
	k.Series = ""
	return k
}
