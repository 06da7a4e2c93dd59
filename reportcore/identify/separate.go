package identify

import (
	"maps"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// lineage is the outcomes of one of several tests that share a name.
type lineage struct {
	trail history.Trail
	last  record
}

// separate gives each twin its own class and history, and returns those that were not in the run.
func (x *identifier) separate(set twinSet) (absent []snapshot.Test) {
	claims := map[history.ID]history.Claim{}
	for _, group := range set.groups {
		if now := x.currentSighting(group); now != nil {
			past := x.lineages(group, group.builds[:len(group.builds)-1])
			lastFailure := map[string]string{}
			for class, l := range past {
				if l.last.failing() {
					lastFailure[class] = x.table.Builds[l.trail[len(l.trail)-1].Build].Failures[l.last.id].Message
				}
			}
			maps.Copy(claims, x.evidence(group, now.records, lastFailure))
		}
	}
	x.History.Claim(claims)
	for _, group := range set.groups {
		if x.isOneTest(group) {
			absent = append(absent, x.settleOne(group)...)
		} else {
			absent = append(absent, x.settleTwins(group)...)
		}
	}
	return absent
}

func (x *identifier) currentSighting(group *twins) *sighting {
	if x.slots[group.ids[0]] == 0 {
		return nil
	}
	return &group.builds[len(group.builds)-1]
}

// lineages assigns the records of some builds to classes, and strings them together.
// A record that cannot be told from its twins adds no outcome to any.
func (x *identifier) lineages(group *twins, builds []sighting) map[string]lineage {
	for i := range builds {
		for j := range builds[i].records {
			r := &builds[i].records[j]
			r.class, r.certainty = "", locate.Unknown
			if claim, claimed := x.table.Builds[builds[i].build].Claims[r.id]; claimed {
				if r.class, r.certainty = claim.Class, locate.Likely; claim.Sure {
					r.certainty = locate.Named
				}
			}
		}
	}
	steady := orderIsSteady(group.classes, builds)
	lineages := map[string]lineage{}
	for _, build := range builds {
		assignRest(build.records, group.classes, steady && build.inOrder)
		for _, r := range build.records {
			if r.certainty != locate.Unknown {
				lineages[r.class] = lineage{append(lineages[r.class].trail, history.Entry{Build: build.build, Outcome: r.outcome}), r}
			}
		}
	}
	return lineages
}

// orderIsSteady looks for signs that twins are shuffled: evidence against their
// order, or failures that seem to trade places.
func orderIsSteady(classes []string, builds []sighting) bool {
	patterns := map[int]string{} // by the number of failures
	for _, build := range builds {
		if len(build.records) != len(classes) {
			continue
		}
		pattern := make([]byte, len(classes))
		for i, r := range build.records {
			if r.certainty == locate.Named && r.class != classes[i] {
				return false
			}
			if r.failing() {
				pattern[i] = 'F'
			}
		}
		failures := strings.Count(string(pattern), "F")
		if earlier, seen := patterns[failures]; seen && earlier != string(pattern) {
			return false
		}
		patterns[failures] = string(pattern)
	}
	return true
}

// assignRest pairs the unclaimed records with the unclaimed classes, if every class ran.
func assignRest(records []record, classes []string, inOrder bool) {
	free := slices.Clone(classes)
	var rest []*record
	allSure := true
	for i := range records {
		if r := &records[i]; r.certainty == locate.Unknown {
			rest = append(rest, r)
		} else {
			free, allSure = remove(free, r.class), allSure && r.certainty == locate.Named
		}
	}
	if len(records) != len(classes) || len(rest) != len(free) {
		return
	}
	// When they all ended alike, it does not matter which was which.
	if !inOrder && slices.ContainsFunc(rest, func(r *record) bool { return r.outcome != rest[0].outcome }) {
		return
	}
	for i, r := range rest {
		if r.class, r.certainty = free[i], locate.Likely; len(rest) == 1 && allSure {
			r.certainty = locate.Named
		}
	}
}

// isOneTest recognises a parameter id that only one of the classes has: it has
// never come twice, even in a run that had more of its function.
func (x *identifier) isOneTest(group *twins) bool {
	function := result.Function(group.name)
	if len(group.ids) > 1 || function == group.name {
		return false
	}
	classes := map[string]bool{}
	for _, build := range group.builds {
		if claim, claimed := x.table.Builds[build.build].Claims[group.ids[0]]; claimed && claim.Sure {
			classes[claim.Class] = true
		}
	}
	if len(classes) > 1 {
		return false
	}
	for _, build := range slices.Backward(group.builds) {
		if x.recordsOf(build.build)[[2]string{group.suite, function}] >= len(group.classes) {
			return true
		}
	}
	return false
}

// recordsOf counts a build's records by suite and function.
func (x *identifier) recordsOf(build uint16) map[[2]string]int {
	if x.functions == nil {
		x.functions = map[uint16]map[[2]string]int{}
	}
	counts, known := x.functions[build]
	if !known {
		counts = map[[2]string]int{}
		for _, id := range x.table.Builds[build].Tests {
			key := x.History.Key(id)
			counts[[2]string{key.Suite, result.Function(key.Name)}]++
		}
		x.functions[build] = counts
	}
	return counts
}

func (x *identifier) settleOne(group *twins) (absent []snapshot.Test) {
	id := group.ids[0]
	var test *snapshot.Test
	if slot := x.slots[id]; slot > 0 {
		test = &x.report.Tests[slot-1]
	} else {
		absent = []snapshot.Test{x.pastTest(id, x.table.Trail(id))}
		test = &absent[0]
	}
	for _, build := range group.builds {
		if claim := x.table.Builds[build.build].Claims[id]; claim.Sure {
			test.Target.Class, test.Target.Certainty = claim.Class, locate.Likely
			if build.build == group.builds[len(group.builds)-1].build || !test.Status.Failing() {
				test.Target.Certainty = locate.Named
			}
		}
	}
	return absent
}

func (x *identifier) settleTwins(group *twins) (absent []snapshot.Test) {
	lineages := x.lineages(group, group.builds)
	settle := func(test *snapshot.Test, build sighting, r record) {
		test.Trail = history.Trail{{Build: build.build, Outcome: r.outcome}}
		if r.certainty != locate.Unknown {
			trail := lineages[r.class].trail
			test.Trail = trail[max(0, len(trail)-x.report.History.MaxBuilds):]
		}
		if group.file != nil {
			clues := locate.Clues{}
			if test.Target.Clues != nil {
				clues = *test.Target.Clues
			}
			clues.Twins = len(build.records)
			test.Twin, test.Target.Class, test.Target.Certainty, test.Target.Clues = true, r.class, r.certainty, &clues
		}
	}
	now := x.currentSighting(group)
	most := 0 // records of this name in any later build
	for i, build := range slices.Backward(group.builds) {
		for _, r := range build.records {
			entry := history.Entry{Build: build.build, Outcome: r.outcome}
			if now != nil && i == len(group.builds)-1 {
				settle(&x.report.Tests[x.slots[r.id]-1], build, r)
			} else if x.isLastWord(group, r, entry, lineages, most, len(build.records)) {
				absent = append(absent, x.pastTest(r.id, history.Trail{entry}))
				settle(&absent[len(absent)-1], build, r)
			}
		}
		most = max(most, len(build.records))
	}
	return absent
}

// isLastWord reports whether a past record is still the latest of its test.
func (x *identifier) isLastWord(group *twins, r record, entry history.Entry, lineages map[string]lineage, mostLater, records int) bool {
	if mostLater >= len(group.classes) && mostLater > 0 {
		return false // every twin has run since
	}
	listed, cached := x.listedClasses(group)
	if r.certainty == locate.Unknown {
		return r.failing() && mostLater < records && (!cached || mostLater == 0 || len(listed) > 0)
	}
	trail := lineages[r.class].trail
	if trail[len(trail)-1] != entry {
		return false
	}
	// One of them has run since, and the cache no longer lists this one.
	return !r.failing() || mostLater == 0 || !cached || slices.Contains(listed, r.class)
}
