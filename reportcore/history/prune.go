package history

import (
	"maps"
	"slices"
)

const (
	// minKept outcomes of each test stay whatever the settings, so that one
	// process with a short window does not cut the history of the others.
	minKept = 50
	// maxExtraBuilds may be held beyond the window for tests that have not run since.
	maxExtraBuilds = 2000
)

// pruner is the state of one walk from the newest build to the oldest.
type pruner struct {
	*History
	keep    int32
	counts  []int32 // of each test's records so far
	keptIn  []int32 // 1 + the index of the oldest build that keeps the test
	last    []ID    // see lastTwins
	claimed map[claimant]int32
	budget  int // for messages
}

// claimant is one of several tests that share a record's place in runs.
type claimant struct {
	id    ID
	class string
}

// Prune keeps each test's own last outcomes, and the messages of failures that
// could be carried. It returns the builds that lack such a message.
func (h *History) Prune(window int) (lacking []Build) {
	p := pruner{
		History: h, keep: int32(max(window, minKept)), counts: make([]int32, h.Len()), keptIn: make([]int32, h.Len()),
		last: h.lastTwins(), claimed: map[claimant]int32{}, budget: maxMessages,
	}
	current := h.currentIndex()
	largest, entries := 0, 0
	for n, i := range h.newestFirst() {
		build := &h.Builds[i]
		largest = max(largest, len(build.Tests))
		// Parameter ids that never repeat would otherwise keep every build.
		tooOld := n >= int(p.keep)+maxExtraBuilds || entries > 4*int(p.keep)*largest+100_000
		if i != current && (tooOld || build.Start < h.Since) {
			build.Tests = nil
			continue
		}
		p.pruneOutcomes(build, int32(i+1))
		if p.pruneFailures(build, int32(i+1)) {
			lacking = append(lacking, *build)
		}
		entries += len(build.Tests)
	}
	h.dropEmptyBuilds()
	h.dropUnusedNames(p.keptIn)
	return lacking
}

// newestFirst orders the builds' indexes. The current build leads even when
// its clock says otherwise, as with a report copied from another machine.
func (h *History) newestFirst() []int {
	current := h.currentIndex()
	order := make([]int, 0, len(h.Builds))
	if current >= 0 {
		order = append(order, current)
	}
	for i := len(h.Builds) - 1; i >= 0; i-- {
		if i != current {
			order = append(order, i)
		}
	}
	return order
}

func (p *pruner) pruneOutcomes(build *Build, mark int32) {
	dropped, hasClaims := false, len(build.Claims) > 0
	for i := len(build.Tests) - 1; i >= 0; i-- {
		id := build.Tests[i]
		p.counts[id]++
		count := p.counts[id]
		if hasClaims {
			if claim, claimed := build.Claims[id]; claimed {
				p.claimed[claimant{id, claim.Class}]++
				count = p.claimed[claimant{id, claim.Class}]
			}
		}
		if count > p.keep {
			// Records of one name go together, or their order would mislead.
			if twin, found := p.NextTwin(id); !found || p.keptIn[twin] != mark {
				dropped = true
				continue
			}
		}
		p.keptIn[id] = mark
	}
	if !dropped {
		return
	}
	var tests []ID
	var outcomes []Outcome
	for i, id := range build.Tests {
		if p.keptIn[id] == mark {
			tests, outcomes = append(tests, id), append(outcomes, build.Outcomes[i])
		}
	}
	build.Tests, build.Outcomes, build.Size = tests, outcomes, 0
	build.Claims = maps.Clone(build.Claims)
	maps.DeleteFunc(build.Claims, func(id ID, _ Claim) bool { return p.keptIn[id] != mark })
}

// pruneFailures keeps the messages of records that may be their test's last.
func (p *pruner) pruneFailures(build *Build, mark int32) (lacksMessage bool) {
	if build.Failing == 0 {
		return false
	}
	var kept map[ID]Failure
	for i, id := range build.Tests {
		if !build.Outcomes[i].Status().Failing() {
			continue
		}
		// A later record of a shared name may be of another test, until they have all run.
		last := p.last[id]
		isLast := p.counts[last] == 0 || p.counts[last] == 1 && p.keptIn[last] == mark
		if claim, claimed := build.Claims[id]; !isLast && (!claimed || p.claimed[claimant{id, claim.Class}] > 1) {
			continue
		}
		failure, known := build.Failures[id]
		if !known {
			lacksMessage = lacksMessage || isLast
			continue
		}
		if kept == nil {
			kept = make(map[ID]Failure, len(build.Failures))
		}
		kept[id] = failure.within(min(maxMessage, max(p.budget, maxShortMessage)))
		p.budget -= len(kept[id].Message)
	}
	build.Failures = kept
	return lacksMessage
}

func (h *History) dropEmptyBuilds() {
	for i := 1; i < len(h.Builds); i++ {
		if before := &h.Builds[i-1]; len(before.Tests) == 0 && before.Edited {
			h.Builds[i].Edited = true
		}
	}
	h.Builds = slices.DeleteFunc(h.Builds, func(b Build) bool { return len(b.Tests) == 0 })
}

// dropUnusedNames renumbers the tests once a fifth of the names are dead, or
// when the user has asked to forget them.
func (h *History) dropUnusedNames(keptIn []int32) {
	unused := 0
	for _, mark := range keptIn {
		if mark == 0 {
			unused++
		}
	}
	if unused == 0 || unused*5 < len(keptIn) && len(h.Builds) > 1 {
		return
	}
	var live names
	ids := make([]ID, len(keptIn))
	for id, test := range h.names.tests {
		if ids[id] = none; keptIn[id] != 0 {
			ids[id] = live.intern(test.Key, test.firstSeen)
		}
	}
	h.names, h.current = live, h.current.renumbered(ids)
	for i, build := range h.Builds {
		h.Builds[i] = build.renumbered(ids)
	}
}
