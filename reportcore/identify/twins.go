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
	// landmarks counts the file's top-level functions and classes that ran a test with a name of its own.
	landmarks int
}

type record struct {
	id        history.ID
	outcome   history.Outcome
	class     string
	certainty locate.Certainty
	after     int // how many of the file's tests with a name of their own ran before it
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
	places, suites := x.places(set)
	for position, build := range x.table.Builds {
		files := make([]progress, suites)
		var seen []*twins
		for i, id := range build.Tests {
			if places[id].suite == 0 {
				continue
			}
			file := &files[places[id].suite-1]
			file.pass(places[id])
			if group := set.byID[id]; group != nil {
				if n := len(group.builds); n == 0 || int(group.builds[n-1].build) != position {
					group.builds, seen = append(group.builds, sighting{build: uint16(position)}), append(seen, group)
				}
				last := &group.builds[len(group.builds)-1]
				last.records = append(last.records, record{id: id, outcome: build.Outcomes[i], after: file.unique})
			}
		}
		for _, group := range seen {
			last, file := &group.builds[len(group.builds)-1], files[places[group.ids[0]].suite-1]
			last.inOrder, last.landmarks = !file.shuffled, file.landmarks
		}
	}
}
