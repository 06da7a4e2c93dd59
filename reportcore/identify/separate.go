package identify

import (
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
	x.claimClasses(set.groups)
	for _, group := range set.groups {
		if x.isOneTest(group) {
			absent = append(absent, x.settleOne(group)...)
		} else {
			absent = append(absent, x.settleTwins(group)...)
		}
	}
	return absent
}

// lineages assigns the records of some builds to classes, and strings them together.
// A record that cannot be told from its twins adds no outcome to any.
func (x *identifier) lineages(group *twins, builds []sighting) map[string]lineage {
	x.applyClaims(builds)
	lineages := stringTogether(builds, group.classes, orderIsSteady(group.classes, builds))
	if len(builds) == len(group.builds) && missesFailure(group, lineages) {
		x.applyClaims(builds)
		return stringTogether(builds, group.classes, false)
	}
	return lineages
}

func (x *identifier) applyClaims(builds []sighting) {
	for _, build := range builds {
		for i := range build.records {
			r := &build.records[i]
			r.class, r.certainty = "", locate.Unknown
			if claim, claimed := x.table.Builds[build.build].Claims[r.id]; claimed {
				if r.class, r.certainty = claim.Class, locate.Likely; claim.Sure {
					r.certainty = locate.Named
				}
			}
		}
	}
}

func stringTogether(builds []sighting, classes []string, trustOrder bool) map[string]lineage {
	lineages := map[string]lineage{}
	for _, build := range builds {
		assignRest(build.records, classes, trustOrder && build.inOrder)
		for _, r := range build.records {
			if r.certainty != locate.Unknown {
				lineages[r.class] = lineage{append(lineages[r.class].trail, history.Entry{Build: build.build, Outcome: r.outcome}), r}
			}
		}
	}
	return lineages
}

// missesFailure reports whether pytest's cache lists a class that was only
// guessed to have passed, with no later failure that could be its own.
func missesFailure(group *twins, lineages map[string]lineage) bool {
	lastUnknown := -1
	for _, build := range group.builds {
		if slices.ContainsFunc(build.records, func(r record) bool { return r.certainty == locate.Unknown && r.failing() }) {
			lastUnknown = int(build.build)
		}
	}
	return slices.ContainsFunc(group.listed, func(class string) bool {
		l := lineages[class]
		return l.last.certainty == locate.Likely && !l.last.failing() && int(l.trail[len(l.trail)-1].Build) > lastUnknown
	})
}

// orderIsSteady looks for signs that twins are shuffled: evidence against their
// order, failures that seem to trade places, or a file that often ran out of order.
func orderIsSteady(classes []string, builds []sighting) bool {
	patterns := map[int]string{} // by the number of failures
	shuffled := 0
	for _, build := range builds {
		if !build.inOrder {
			shuffled++ // as --failed-first does now and then
		}
		if len(build.records) != len(classes) || !build.inOrder {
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
	return 2*shuffled < len(builds)
}

// assignRest pairs the unclaimed records with the unclaimed classes, if every class ran.
func assignRest(records []record, classes []string, inOrder bool) {
	if len(records) != len(classes) {
		return
	}
	var rest []*record
	taken, allSure := map[string]bool{}, true
	for i := range records {
		if r := &records[i]; r.certainty == locate.Unknown {
			rest = append(rest, r)
		} else {
			taken[r.class], allSure = true, allSure && r.certainty == locate.Named
		}
	}
	free := slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return taken[class] })
	if len(rest) != len(free) {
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
	var ambiguous []*locate.Clues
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
			if r.failing() && r.certainty == locate.Unknown {
				ambiguous = append(ambiguous, &clues)
			}
			test.Twin, test.Target.Class, test.Target.Certainty, test.Target.Clues = true, r.class, r.certainty, &clues
		}
	}
	later := laterRecords{group: group, classes: map[string]bool{}, messages: map[string]bool{}}
	for i, build := range slices.Backward(group.builds) {
		failures := x.table.Builds[build.build].Failures
		for _, r := range build.records {
			if i == len(group.builds)-1 && x.ranNow(group) {
				settle(&x.report.Tests[x.slots[r.id]-1], build, r)
			} else if later.leaveStanding(r, failures[r.id].Message) {
				absent = append(absent, x.pastTest(r.id, history.Trail{{Build: build.build, Outcome: r.outcome}}))
				settle(&absent[len(absent)-1], build, r)
			}
		}
		if later.add(build, failures); len(build.records) >= len(group.classes) {
			break // every twin ran
		}
	}
	unshown := slices.ContainsFunc(group.listed, func(class string) bool { return !lineages[class].last.failing() })
	for _, clues := range ambiguous {
		clues.Shared = later.repeated && unshown && len(ambiguous) < len(group.listed)
	}
	return absent
}

// laterRecords is what the builds after some build say about a name.
type laterRecords struct {
	group    *twins
	any      bool
	classes  map[string]bool // that have had a record
	listed   int             // how many of those failed, and are in pytest's cache
	messages map[string]bool // of failures whose class is not known
	repeated bool            // such a failure was left out for a later one with its message
}

func (l *laterRecords) add(build sighting, failures map[history.ID]history.Failure) {
	l.any = true
	for _, r := range build.records {
		switch {
		case r.certainty == locate.Unknown && r.failing():
			l.messages[failures[r.id].Message] = true
		case r.certainty != locate.Unknown && !l.classes[r.class]:
			if l.classes[r.class] = true; r.failing() && l.group.isListed[r.class] {
				l.listed++
			}
		}
	}
}

// leaveStanding reports whether a record may still be the latest of its test.
// In doubt a failure stands: a later pass may have been its twin's.
func (l *laterRecords) leaveStanding(r record, message string) bool {
	// With no later record, only a run that wrote no report can have changed the cache.
	cached := l.group.cached && l.any
	if r.certainty != locate.Unknown {
		return !l.classes[r.class] && (!cached || r.failing() == l.group.isListed[r.class])
	}
	unaccounted := len(l.group.classes) - len(l.classes)
	if cached {
		unaccounted = len(l.group.listed) - l.listed
	}
	l.repeated = l.repeated || r.failing() && l.messages[message]
	return r.failing() && !l.messages[message] && unaccounted > len(l.messages)
}
