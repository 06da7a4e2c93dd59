package snapshot

import (
	"hash/fnv"
	"strconv"
	"time"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
)

// Presence is whether a test was in its report's current run.
type Presence uint8

// The presences.
const (
	InRun   Presence = iota
	Carried          // it was not, and it failed when it last ran
	Absent           // it was not, and it did not fail when it last ran
)

// Test is one test: its latest result, where it is, and its history.
type Test struct {
	*result.Case
	Report   *Report
	Target   locate.Target
	Trail    history.Trail
	Verdict  history.Verdict
	Presence Presence
	// Twin is set when the name alone does not say which test of its file this is.
	Twin    bool
	Ordinal int32   // among the records of its name in a run
	Merged  *Merger // nil unless several reports have the test
}

// Merger is how several reports saw one test.
type Merger struct {
	Sightings []*Test // newest first
	// Dissent are the sightings in which a failing test did not fail, or failed
	// otherwise. Their runs were close enough to be of other environments.
	Dissent []*Test
	History *Report // the report whose Timeline the Trail refers to
	When    time.Time
}

// Key names the test within its report, the same from run to run.
func (t *Test) Key() string {
	which := strconv.Itoa(int(t.Ordinal))
	if t.Twin && t.Target.Certainty != locate.Unknown {
		which = t.Target.Class
	}
	return t.Suite + "::" + which + "::" + t.Name
}

// ID names the test in commands. It holds no report text.
func (t *Test) ID() string {
	return MakeID(t.Report.Path, t.Key(), strconv.Itoa(int(t.Ordinal)))
}

// Timeline is the builds that the test's Trail refers to.
func (t *Test) Timeline() history.Timeline {
	if t.Merged != nil {
		return t.Merged.History.Timeline
	}
	return t.Report.Timeline
}

// Reading is the test's verdict with its evidence.
func (t *Test) Reading() history.Reading {
	return history.Judge(t.Trail, t.Timeline(), t.Report.History.FlakyFlips)
}

// When is the start of the run that gave the test's result.
func (t *Test) When() time.Time {
	switch {
	case t.Merged != nil:
		return t.Merged.When
	case t.Presence == InRun || len(t.Trail) == 0:
		return t.Report.Start
	}
	return t.Report.Timeline[t.Trail[len(t.Trail)-1].Build].Start
}

// Sightings are the test as each of its reports has it.
func (t *Test) Sightings() []*Test {
	if t.Merged != nil {
		return t.Merged.Sightings
	}
	return []*Test{t}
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
