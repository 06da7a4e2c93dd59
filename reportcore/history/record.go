package history

import (
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/result"
)

// What is kept of failure messages, in bytes: of one, of all in a history, and
// of each older one once that is spent.
const (
	maxMessage      = 256 << 10
	maxMessages     = 16 << 20
	maxShortMessage = 400
	maxHeadline     = 1000
)

// Failure is what is needed to show a failure after its report has gone.
type Failure struct {
	Message  string        `json:"message"`
	Duration int64         `json:"nanoseconds,omitzero"`
	Retries  int32         `json:"retries,omitzero"`
	Extra    *result.Extra `json:"extra,omitempty"`
}

// A Draft is a run in terms of one History's IDs, ready to be added to it.
type Draft struct {
	build   Build
	unknown []Key // of the entries of build.Tests that are none, in order
}

// File describes the file that a run was read from.
type File struct {
	Size     int64
	Modified time.Time
}

// Draft prepares a run to be added. It does not change the history, so many
// can be made at once, and it keeps no reference to run.Cases.
func (h *History) Draft(run *result.Run, file File) Draft {
	draft := Draft{build: Build{
		Start: At(file.Modified), Size: file.Size, Total: len(run.Cases),
		Tests: make([]ID, len(run.Cases)), Outcomes: make([]Outcome, len(run.Cases)),
	}}
	build := &draft.build
	if !run.Start.IsZero() {
		build.Start = At(run.Start)
		build.Content = uint64(build.Start)
	}
	tests := h.names.tests
	seen := make([]bool, len(tests))
	unknown := max(len(run.Cases)-len(tests), 0) // at least
	repeats := make(map[uint64]int32, unknown)
	draft.unknown = make([]Key, 0, unknown)
	id := none
	for i := range run.Cases {
		c := &run.Cases[i]
		var hash uint64
		// Runs mostly keep their order, so the next ID is tried before the map.
		if id++; int(id) < len(tests) && !seen[id] && tests[id].Key == (Key{Suite: c.Suite, Name: c.Name}) {
			hash = tests[id].hash
		} else {
			id, hash = draft.find(&h.names, Key{Suite: c.Suite, Name: c.Name}, seen, repeats)
		}
		if id != none {
			seen[id] = true
		}
		build.Tests[i], build.Outcomes[i] = id, OutcomeOf(c)
		hash += uint64(build.Outcomes[i])
		if run.Naming != result.PytestPath {
			// XML has no date, or one too coarse to tell two runs apart.
			hash += uint64(c.Duration)<<4 + uint64(len(c.Message))<<44
		}
		build.Content += scramble(hash)
		if c.Status.Failing() {
			build.Failing++
		}
	}
	return draft
}

// find gives a record the first ID of its name that this run has not used.
func (d *Draft) find(names *names, key Key, seen []bool, repeats map[uint64]int32) (ID, uint64) {
	hash := key.hash()
	id, known := names.byHash[hash]
	if _, met := repeats[hash]; met || known && seen[id] {
		repeats[hash]++
		key.Ordinal = repeats[hash]
		hash = key.hash()
		id, known = names.byHash[hash]
	} else if !known {
		repeats[hash] = 0
	}
	if !known {
		d.unknown = append(d.unknown, key)
		return none, hash
	}
	return id, hash
}

// scramble spreads every bit, so that a sum of its results is a fair hash.
func scramble(x uint64) uint64 {
	x = (x ^ x>>31) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// Add records an earlier build.
func (h *History) Add(draft Draft) { h.record(h.number(draft)) }

func (h *History) number(draft Draft) Build {
	build, unknown := draft.build, draft.unknown
	h.names.tests = slices.Grow(h.names.tests, len(unknown))
	for i, id := range build.Tests {
		if id == none {
			build.Tests[i], unknown = h.names.intern(unknown[0], build.Start), unknown[1:]
		} else if test := &h.names.tests[id]; build.Start < test.firstSeen {
			test.firstSeen = build.Start
		}
	}
	return build
}

// SetCurrent records the run that the report file holds now.
func (h *History) SetCurrent(run *result.Run, file File, edited bool) {
	build := h.number(h.Draft(run, file))
	known := slices.ContainsFunc(h.Builds, func(b Build) bool { return b.Content == build.Content && b.Start == build.Start })
	if run.Start.IsZero() && !known {
		// A file's time may be copied with it, so only its arrival orders it.
		build.Start = max(build.Start, h.Newest()+1)
	}
	// A run that arrives after a later one was made elsewhere, on other code for all that is known.
	outOfTurn := build.Start < h.Newest() && !known
	build.Failures, build.Edited = failuresOf(run, build.Tests), edited || outOfTurn
	h.setCurrent(&build)
	h.record(build)
	if next := h.currentIndex() + 1; outOfTurn && next < len(h.Builds) {
		h.Builds[next].Edited = true
	}
}

func (h *History) setCurrent(build *Build) {
	h.current = Build{Content: build.Content, Start: build.Start, Tests: build.Tests}
}

// AddFailures gives a recorded build its messages, from a full reading of it.
func (h *History) AddFailures(run *result.Run, file File) {
	build := h.number(h.Draft(run, file))
	build.Failures = failuresOf(run, build.Tests)
	h.record(build)
}

func failuresOf(run *result.Run, ids []ID) map[ID]Failure {
	failures := map[ID]Failure{}
	for i := range run.Cases {
		if c := &run.Cases[i]; c.Status.Failing() {
			failures[ids[i]] = Failure{Message: c.Message, Duration: int64(c.Duration), Retries: c.Retries, Extra: c.Extra}
		}
	}
	return failures
}

// within returns the failure with its texts no longer than limit.
func (f Failure) within(limit int) Failure {
	if limit := min(limit, maxHeadline); f.Extra != nil && len(f.Extra.Headline) > limit {
		extra := *f.Extra
		extra.Headline, f.Extra = strings.ToValidUTF8(extra.Headline[:limit], ""), &extra
	}
	f.Message = result.Shorten(f.Message, limit, "\n[… left out of the stored message …]\n")
	return f
}

// Case rebuilds a test's result in a build, as far as it was kept.
func (h *History) Case(build *Build, id ID, outcome Outcome) result.Case {
	key, failure := h.Key(id), build.Failures[id]
	c := result.Case{
		Suite: key.Suite, Name: key.Name, Status: outcome.Status(),
		Message: failure.Message, Duration: time.Duration(failure.Duration), Retries: failure.Retries, Extra: failure.Extra,
	}
	if outcome&retried != 0 {
		c.Retries = max(c.Retries, 1)
	}
	return c
}

// Resume makes the newest build current again and returns its cases. A run
// with no tests replaces no results, even after a restart.
func (h *History) Resume() (cases []result.Case, start time.Time) {
	if len(h.Builds) == 0 {
		return nil, time.Time{}
	}
	build := &h.Builds[len(h.Builds)-1]
	h.setCurrent(build)
	for i, id := range build.Tests {
		cases = append(cases, h.Case(build, id, build.Outcomes[i]))
	}
	return cases, build.Start.Time()
}
