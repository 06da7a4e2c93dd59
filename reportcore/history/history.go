// Package history keeps the outcomes of one report's tests over its builds,
// and judges from them whether a test is flaky, broken, regressed or fixed.
package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/result"
)

// Instant is a time in microseconds since 1970.
type Instant int64

// At converts a time.
func At(t time.Time) Instant { return Instant(t.UnixMicro()) }

// Time converts back.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i)) }

// Outcome is a result.Status and whether it took retries.
type Outcome uint8

const retried Outcome = 8

// OutcomeOf is what history keeps of a case.
func OutcomeOf(c *result.Case) Outcome {
	if c.Retries > 0 {
		return Outcome(c.Status) | retried
	}
	return Outcome(c.Status)
}

// Status is how the test ended.
func (o Outcome) Status() result.Status { return result.Status(o &^ retried) }

// PassedOnRetry reports a pass that was not the first attempt.
func (o Outcome) PassedOnRetry() bool { return o&retried != 0 && o.Status().Passing() }

// Build is one run. Its slices and maps are replaced and never changed, so a
// copy of the struct can be saved while loading goes on.
type Build struct {
	Content uint64 // a hash that identifies the run
	Start   Instant
	// Size is that of the file it was read from, by which an archive is known
	// again. It is zero once outcomes have been dropped.
	Size           int64
	Edited         bool // a source file was saved since the build before
	Total, Failing int
	Tests          []ID // in run order
	Outcomes       []Outcome
	Failures       map[ID]Failure // only for tests that have not run since
	Claims         map[ID]Claim
}

// Claim is the class that evidence gave to a test that shares its name.
type Claim struct {
	Class string `json:"class"`
	Sure  bool   `json:"sure,omitzero"`
}

// Mark is what the user asked to forget of one test: whatever came before these times.
type Mark struct {
	History Instant `json:"history,omitzero"`
	Failure Instant `json:"failure,omitzero"`
}

// History is the past of one report. It is not safe for concurrent change.
type History struct {
	Builds []Build // oldest first
	// Since is when the user last asked to forget the report's past.
	Since Instant
	Marks map[string]Mark
	// Revision rises with every change that is worth saving.
	Revision int
	names    names
	current  Build // Content, Start and Tests of the run in the report file
}

// New returns an empty history.
func New() *History { return &History{} }

// Clone returns a copy that later changes leave alone. It is only fit to be
// encoded, or merged into another history.
func (h *History) Clone() *History {
	return &History{
		Builds: slices.Clone(h.Builds), Since: h.Since, Marks: maps.Clone(h.Marks),
		names: names{tests: slices.Clone(h.names.tests)},
	}
}

// Has reports whether the file of this size and start time is recorded whole,
// or forgotten, so that reading it would add nothing.
func (h *History) Has(start Instant, size int64) bool {
	i, _ := slices.BinarySearchFunc(h.Builds, start, func(b Build, start Instant) int { return cmp.Compare(b.Start, start) })
	for ; i < len(h.Builds) && h.Builds[i].Start == start; i++ {
		if h.Builds[i].Size == size {
			return true
		}
	}
	return start < h.Since
}

// Newest is the start of the newest build, or zero.
func (h *History) Newest() Instant {
	if len(h.Builds) == 0 {
		return 0
	}
	return h.Builds[len(h.Builds)-1].Start
}

// Current is the build that the report file holds now, or nil.
func (h *History) Current() *Build {
	if i := h.currentIndex(); i >= 0 {
		return &h.Builds[i]
	}
	return nil
}

// CurrentTests are the IDs of the current run's cases, in their order.
func (h *History) CurrentTests() []ID { return h.current.Tests }

func (h *History) currentIndex() int {
	found := -1
	for i := range h.Builds {
		if b := &h.Builds[i]; b.Content == h.current.Content && (found < 0 || b.Start <= h.current.Start) {
			found = i
		}
	}
	return found
}

// insert adds a build in order of time, unless that sighting of it is known.
func (h *History) insert(build Build) {
	at := len(h.Builds)
	for at > 0 && h.Builds[at-1].Start > build.Start {
		at--
	}
	for i := at - 1; i >= 0 && h.Builds[i].Start == build.Start; i-- {
		if h.Builds[i].Content == build.Content {
			h.absorb(&h.Builds[i], build)
			return
		}
	}
	// Most builds list the same tests, so one list serves them all.
	for _, neighbour := range h.Builds[max(at-1, 0):min(at+1, len(h.Builds))] {
		if slices.Equal(neighbour.Tests, build.Tests) {
			build.Tests = neighbour.Tests
		}
	}
	h.Builds = slices.Insert(h.Builds, at, build)
	h.Revision++
}

// record adds builds. A run with the content of the one before is that run met
// again: dated runs have their time in their content, and an undated one is new
// only after a different run.
func (h *History) record(builds ...Build) {
	for _, build := range builds {
		h.insert(build)
	}
	for i := len(h.Builds) - 1; i > 0; i-- {
		if again := h.Builds[i]; again.Content == h.Builds[i-1].Content {
			again.Edited = false // What was saved since the run did not come before it.
			h.absorb(&h.Builds[i-1], again)
			h.Builds = slices.Delete(h.Builds, i, i+1)
		}
	}
}

// absorb adds to a build what another sighting of it knows.
func (h *History) absorb(known *Build, again Build) {
	before := *known
	if len(again.Tests) > len(known.Tests) || again.Size != 0 && known.Size == 0 {
		known.Tests, known.Outcomes, known.Size = again.Tests, again.Outcomes, again.Size
	}
	known.Edited = known.Edited || again.Edited
	known.Failures = union(known.Failures, again.Failures)
	known.Claims = union(known.Claims, again.Claims)
	if known.Size != before.Size || known.Edited != before.Edited ||
		len(known.Failures) != len(before.Failures) || len(known.Claims) != len(before.Claims) {
		h.Revision++
	}
}

// union returns a new map with the entries of both. Those of first win.
func union[V any](first, second map[ID]V) map[ID]V {
	if len(second) == 0 {
		return first
	}
	both := maps.Clone(second)
	maps.Copy(both, first)
	return both
}

// Merge adds everything that another process recorded of the same report.
func (h *History) Merge(other *History) {
	ids := make([]ID, len(other.names.tests))
	for i := range other.names.tests {
		test := &other.names.tests[i]
		ids[i] = h.names.intern(test.Key, test.firstSeen)
	}
	builds := make([]Build, len(other.Builds))
	for i, build := range other.Builds {
		builds[i] = build.renumbered(ids)
	}
	h.record(builds...)
	for test, mark := range other.Marks {
		h.Forget(test, mark)
	}
	h.ForgetBefore(other.Since)
}

func (b Build) renumbered(ids []ID) Build {
	tests := make([]ID, len(b.Tests))
	for i, id := range b.Tests {
		tests[i] = ids[id]
	}
	b.Tests, b.Failures, b.Claims = tests, rekeyed(b.Failures, ids), rekeyed(b.Claims, ids)
	return b
}

func rekeyed[V any](values map[ID]V, ids []ID) map[ID]V {
	if len(values) == 0 {
		return nil
	}
	moved := make(map[ID]V, len(values))
	for id, value := range values {
		if ids[id] != none {
			moved[ids[id]] = value
		}
	}
	return moved
}

// Forget hides part of one test's past, for good: archives cannot bring it back.
func (h *History) Forget(test string, mark Mark) {
	old := h.Marks[test]
	mark = Mark{History: max(old.History, mark.History), Failure: max(old.Failure, mark.Failure)}
	if mark == old {
		return
	}
	if h.Marks == nil {
		h.Marks = map[string]Mark{}
	}
	h.Marks[test] = mark
	h.Revision++
}

// ForgetBefore drops the builds before a time at the next Prune, for good.
func (h *History) ForgetBefore(since Instant) {
	if since > h.Since {
		h.Since = since
		h.Revision++
	}
}

// NoteEdits marks the builds that follow one of these saves, given in order.
func (h *History) NoteEdits(saves []Instant) {
	for i := 1; i < len(h.Builds); i++ {
		next, _ := slices.BinarySearch(saves, h.Builds[i-1].Start+1)
		if next < len(saves) && saves[next] <= h.Builds[i].Start {
			h.absorb(&h.Builds[i], Build{Edited: true})
		}
	}
}

// Claim records the classes found for tests of the current build.
func (h *History) Claim(claims map[ID]Claim) {
	if current := h.Current(); current != nil {
		h.absorb(current, Build{Claims: claims})
	}
}
