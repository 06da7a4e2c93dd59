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

// Prune keeps each test's own last outcomes, and the messages of failures that
// could be carried. It returns the builds that lack such a message.
func (h *History) Prune(window int) (lacking []Build) {
	keep := int32(max(window, minKept))
	current := h.currentIndex()
	counts := make([]int32, h.Len())
	keptIn := make([]int32, h.Len()) // 1 + the index of the oldest build that keeps the test
	largest, entries := 0, 0
	for n, i := range h.newestFirst() {
		build := &h.Builds[i]
		largest = max(largest, len(build.Tests))
		// Parameter ids that never repeat would otherwise keep every build.
		tooOld := n >= int(keep)+maxExtraBuilds || entries > 4*int(keep)*largest+100_000
		if i != current && (tooOld || build.Start < h.Since) {
			build.Tests = nil
			continue
		}
		if h.pruneBuild(build, int32(i+1), keep, counts, keptIn) {
			lacking = append(lacking, *build)
		}
		entries += len(build.Tests)
	}
	h.dropEmptyBuilds()
	h.dropUnusedNames(keptIn)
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

func (h *History) pruneBuild(build *Build, mark, keep int32, counts, keptIn []int32) (lacksMessage bool) {
	dropped := false
	for i, id := range slices.Backward(build.Tests) {
		if counts[id]++; counts[id] == 1 && build.Outcomes[i].Status().Failing() {
			_, known := build.Failures[id]
			lacksMessage = lacksMessage || !known
		}
		if counts[id] > keep {
			// Records of one name go together, or their order would mislead.
			if twin, found := h.NextTwin(id); !found || keptIn[twin] != mark {
				dropped = true
				continue
			}
		}
		keptIn[id] = mark
	}
	if dropped {
		var tests []ID
		var outcomes []Outcome
		for i, id := range build.Tests {
			if keptIn[id] == mark {
				tests, outcomes = append(tests, id), append(outcomes, build.Outcomes[i])
			}
		}
		build.Tests, build.Outcomes, build.Size = tests, outcomes, 0
		build.Claims = without(build.Claims, func(id ID) bool { return keptIn[id] != mark })
	}
	build.Failures = without(build.Failures, func(id ID) bool {
		_, claimed := build.Claims[id]
		_, hasTwin := h.NextTwin(id)
		return keptIn[id] != mark || counts[id] > 1 && !claimed && !hasTwin
	})
	return lacksMessage
}

// without returns the map less some entries, and leaves the original alone.
func without[V any](values map[ID]V, drop func(ID) bool) map[ID]V {
	for id := range values {
		if drop(id) {
			values = maps.Clone(values)
			maps.DeleteFunc(values, func(id ID, _ V) bool { return drop(id) })
			break
		}
	}
	return values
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
	h.names = live
	for i, build := range h.Builds {
		h.Builds[i] = build.renumbered(ids)
	}
}
