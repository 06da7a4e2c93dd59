package identify

import (
	"slices"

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
			troubled = x.table.Trail(twin).Troubled()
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
func (x *identifier) chain(first history.ID) (ids []history.ID) {
	for id, more := first, true; more && len(x.table.Trail(id)) > 0; id, more = x.History.NextTwin(id) {
		ids = append(ids, id)
	}
	return ids
}

// twinsOf returns nil for a name that only one test has.
func (x *identifier) twinsOf(first history.ID) *twins {
	key := x.History.Key(first)
	group := &twins{suite: key.Suite, name: key.Name, ids: x.chain(first), file: x.Finder.File(x.resolver.Suite(key.Suite).File)}
	if group.file == nil || !source.IsPython(group.file.Path) {
		// With no source to tell them apart, each is known by its place in the run.
		group.file = nil
		for i := range group.ids {
			group.classes = append(group.classes, string(rune('0'+i)))
		}
	} else {
		inRun := 0
		for _, id := range group.ids {
			inRun += int(min(x.slots[id], 1))
		}
		for _, definition := range x.Finder.Definitions(group.file, result.Function(key.Name), inRun) {
			group.classes = append(group.classes, definition.Class)
		}
		listed, _ := x.listedClasses(group)
		for _, class := range listed {
			if !slices.Contains(group.classes, class) {
				group.classes = append(group.classes, class)
				return group
			}
		}
	}
	if len(group.ids) < 2 && len(group.classes) < 2 {
		return nil
	}
	return group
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
