package identify

import (
	"slices"
	"strconv"

	"pytest-report-lsp/reportcore/format/lastfailed"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
)

// twins are the records of one name in one file, where the report gives no
// class and the file has the name in several.
type twins struct {
	suite, name string
	file        *source.File
	ids         []history.ID // by ordinal
	classes     []string     // that the records could be of, in collection order
	builds      []sighting   // oldest first; only those that had the name
	// listed are the classes in which pytest's cache says that the name fails,
	// in collection order. cached is set when the cache is that of this run.
	listed   []string
	isListed map[string]bool
	cached   bool
}

// sighting is the records of a name in one build.
type sighting struct {
	build   uint16
	records []record
	// inOrder is set when the file's tests ran in the order of its source.
	inOrder bool
}

type record struct {
	id        history.ID
	outcome   history.Outcome
	class     string
	certainty locate.Certainty
}

func (r record) failing() bool { return r.outcome.Status().Failing() }

type twinSet struct {
	groups []*twins
	byID   map[history.ID]*twins
}

func (s twinSet) has(id history.ID) bool { return len(s.byID) > 0 && s.byID[id] != nil }

// findTwins gathers the shared names under which anything has had trouble.
func (x *identifier) findTwins() twinSet {
	set := twinSet{byID: map[history.ID]*twins{}}
	if x.Run.Naming != result.PytestPath || x.Run.Format == lastfailed.Name {
		return set
	}
	for id := range history.ID(x.History.Len()) {
		if x.History.Key(id).Ordinal > 0 {
			continue
		}
		troubled := false
		for twin, more := id, true; more && !troubled; twin, more = x.History.NextTwin(twin) {
			troubled = x.table.Troubled(twin)
		}
		if !troubled {
			continue
		}
		if group := x.twinsOf(id); group != nil {
			set.groups = append(set.groups, group)
			for _, id := range group.ids {
				set.byID[id] = group
			}
		}
	}
	x.gatherSightings(set)
	return set
}

// chain lists the records that a name has had in any build.
func (x *identifier) chain(first history.ID) []history.ID {
	return slices.DeleteFunc(x.History.Twins(first), func(id history.ID) bool { return len(x.table.Trail(id)) == 0 })
}

func (x *identifier) ranNow(group *twins) bool { return x.slots[group.ids[0]] > 0 }

// twinsOf returns nil for a name that only one test has.
func (x *identifier) twinsOf(first history.ID) *twins {
	key := x.History.Key(first)
	group := &twins{suite: key.Suite, name: key.Name, ids: x.chain(first), file: x.Finder.File(x.resolver.Suite(key.Suite).File)}
	if len(group.ids) == 0 {
		return nil
	}
	unseen := false
	if group.file == nil || !source.IsPython(group.file.Path) {
		// With no source to tell them apart, each is known by its place in the run.
		group.file = nil
		for i := range group.ids {
			group.classes = append(group.classes, strconv.Itoa(i))
		}
	} else {
		unseen = x.findClasses(group)
	}
	if len(group.ids) < 2 && len(group.classes) < 2 && !unseen {
		return nil
	}
	return group
}

// findClasses fills in the classes from the source and pytest's cache. It
// reports whether the cache names one in which no test of the name is in sight.
func (x *identifier) findClasses(group *twins) (unseen bool) {
	function, inRun, failing := result.Function(group.name), 0, 0
	for _, id := range group.ids {
		if x.slots[id] > 0 {
			if inRun++; x.caseOf(id).Status.Failing() {
				failing++
			}
		}
	}
	listed, cached := x.failedClasses(group.suite, group.name)
	// The cache keeps the ids of tests that are gone.
	listed = slices.DeleteFunc(listed, func(class string) bool { return !x.Finder.HasClass(group.file, class) })
	defined := slices.DeleteFunc(slices.Clone(listed), func(class string) bool {
		_, found := x.Finder.InClass(group.file, function, class)
		return !found && !x.Finder.IsOpaque(group.file, class)
	})
	if len(defined) >= failing {
		listed = defined
	}
	for _, definition := range x.Finder.Definitions(group.file, function, inRun) {
		group.classes = append(group.classes, definition.Class)
	}
	known := setOf(group.classes)
	for _, class := range listed {
		if !known[class] {
			group.classes, unseen = append(group.classes, class), true
		}
	}
	group.cached, group.isListed = cached, setOf(listed)
	group.listed = slices.DeleteFunc(slices.Clone(group.classes), func(class string) bool { return !group.isListed[class] })
	return unseen
}

// gatherSightings reads every build once, for all groups.
func (x *identifier) gatherSightings(set twinSet) {
	if len(set.groups) == 0 {
		return
	}
	ranks, suiteOf, suites := x.ranks(set)
	for position, build := range x.table.Builds {
		lastRank, shuffled := make([]int, suites), make([]bool, suites)
		var seen []*twins
		for i, id := range build.Tests {
			suite := suiteOf[id]
			if suite < 0 {
				continue
			}
			if rank := ranks[id]; rank >= 0 {
				shuffled[suite], lastRank[suite] = shuffled[suite] || rank < lastRank[suite], rank
			}
			if group := set.byID[id]; group != nil {
				if n := len(group.builds); n == 0 || int(group.builds[n-1].build) != position {
					group.builds, seen = append(group.builds, sighting{build: uint16(position)}), append(seen, group)
				}
				last := &group.builds[len(group.builds)-1]
				last.records = append(last.records, record{id: id, outcome: build.Outcomes[i]})
			}
		}
		for _, group := range seen {
			group.builds[len(group.builds)-1].inOrder = !shuffled[suiteOf[group.ids[0]]]
		}
	}
}

// ranks gives each test of a suite with twins its place in the source, or -1
// where that is unknown, supposing that twins ran in the source's order.
func (x *identifier) ranks(set twinSet) (ranks, suiteOf []int, suites int) {
	numbers, files := map[string]int{}, map[string]*source.File{}
	for _, group := range set.groups {
		if _, known := numbers[group.suite]; !known {
			numbers[group.suite], files[group.suite] = len(numbers), group.file
		}
	}
	ranks, suiteOf = slices.Repeat([]int{-1}, x.History.Len()), slices.Repeat([]int{-1}, x.History.Len())
	for id := range history.ID(x.History.Len()) {
		key := x.History.Key(id)
		number, wanted := numbers[key.Suite]
		if !wanted {
			continue
		}
		if suiteOf[id] = number; key.Ordinal > 0 || files[key.Suite] == nil {
			continue
		}
		ids := x.chain(id)
		if definitions := x.Finder.Definitions(files[key.Suite], result.Function(key.Name), 1); len(definitions) == len(ids) {
			for i, twin := range ids {
				ranks[twin] = definitions[i].Order
			}
		}
	}
	return ranks, suiteOf, len(numbers)
}
