// Package collate makes the tests of a snapshot out of a project's history: the result
// that stands for each, whether its test is still in the source, and where that is.
package collate

import (
	"cmp"
	"slices"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// Source is a report, or pytest's cache, as it is on disk.
type Source struct {
	*snapshot.Report             // to be filled in
	Run              *result.Run // nil for a cache
	Record           *history.Record
	Files            func() *locate.Resolver
	// ShowsOrphans is set for a cache that shows the failures which belong to no report.
	ShowsOrphans bool
	// StoppedAtOnce is set when the last run was interrupted before any test had ended, and so is not in the history.
	StoppedAtOnce bool

	ids []history.ID // of Tests
}

// collator holds the state of one collation.
type collator struct {
	resolve.Sources
	*history.Timeline
	Reports []*Source // those on show
	Origins *Origins
	today   *today
	byName  map[string]*Source
	owners  []*Source // of each run: the report that it is shown under, or nil
	gone    goneIndex
	facts   map[history.ID]*judge.Facts // twins share theirs
	twins   map[history.ID]*twins
	listed  map[string]map[history.ID]bool // by cache
	// positions give the place of each failure in the records that have been asked about.
	positions map[*history.Record]map[history.ID]int
	// windows are shared by a test's results in many series, and by the tests that have one history.
	windows    map[windowKey]*window
	lastWindow *window
	// lastFile spares most tests the making of their file's path.
	lastFile, lastPath, lastLanguage string
}

// collate fills in the reports, and lists each of their tests once.
func (x *collator) collate() []*snapshot.Test {
	x.byName, x.listed = map[string]*Source{}, map[string]map[history.ID]bool{}
	x.positions, x.windows = map[*history.Record]map[history.ID]int{}, map[windowKey]*window{}
	for _, source := range x.Reports {
		x.byName[source.Name] = source
	}
	x.Origins.begin()
	defer x.Origins.end()
	x.describeReports()
	x.nameSeries()
	x.findTwins()
	standing := x.judgeTroubled()
	x.parseFilesOf(standing)
	x.gatherFacts(standing)
	for run, session := range x.Sessions {
		if owner := x.owners[run]; owner != nil && session.Current {
			x.addRun(owner, run, standing)
		}
	}
	for _, id := range standing.order {
		x.addEarlier(id, standing.byTest[id])
	}
	x.addLeftOut()
	x.markOutdated()
	return x.chooseResults()
}

// past is what stands of a test that has had trouble.
type past struct {
	entries  timeline.History
	standing []timeline.Entry
}

func (p past) stands(entry timeline.Entry) bool {
	_, found := slices.BinarySearchFunc(p.standing, entry, func(a, b timeline.Entry) int { return cmp.Compare(b, a) })
	return found
}

type troubled struct {
	byTest map[history.ID]past
	order  []history.ID // as the tests first failed, which is the same in every process
}

func (x *collator) judgeTroubled() troubled {
	t := troubled{byTest: map[history.ID]past{}}
	note := func(id history.ID, outcome result.Outcome) {
		if _, known := t.byTest[id]; !known && outcome.Troubled() {
			for _, id := range x.withTwins(id) {
				entries := x.remembered(id)
				t.byTest[id], t.order = past{entries, judge.Standing(x.Runs, entries)}, append(t.order, id)
			}
		}
	}
	for _, session := range x.Sessions {
		if !session.Plain() {
			for id, outcome := range session.Records[0].Unpassed() {
				note(id, outcome)
			}
		}
		for _, extra := range session.Extra {
			note(extra.Test, extra.Outcome)
		}
	}
	return t
}

// parseFilesOf readies the files in which most results will be placed.
func (x *collator) parseFilesOf(all troubled) {
	var keys []result.TestKey
	met := map[string]bool{}
	for _, id := range all.order {
		if key := x.Keys[id]; !met[key.File] {
			keys, met[key.File] = append(keys, key), true
		}
	}
	x.ParseFiles(keys)
}

// remembered is a test's history without what the user has had forgotten.
func (x *collator) remembered(id history.ID) timeline.History {
	entries, since := x.HistoryOf(id), x.Forgotten(id).History
	if x.Keys[id].Name == result.CollectionError {
		entries = x.withCollections(id, entries)
	}
	if since == 0 {
		return entries
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e timeline.Entry) bool {
		return x.Runs[e.Run()].Order < since && (e.Outcome().Failing() || !x.Sessions[e.Run()].Current)
	})
}

// addRun adds the results of a run that no later one has replaced.
func (x *collator) addRun(owner *Source, run int, all troubled) {
	session := x.Sessions[run]
	isLast := !slices.ContainsFunc(x.Runs[run+1:], func(later timeline.Run) bool {
		return later.Series == x.Runs[run].Series
	})
	add := func(id history.ID, outcome result.Outcome, c *result.Case) {
		// It is made in its place, as most tests need no other memory.
		owner.Tests = append(owner.Tests, x.newTest(owner, id, timeline.NewEntry(run, outcome), c))
		owner.ids = append(owner.ids, id)
		last := len(owner.Tests) - 1
		test := &owner.Tests[last]
		p, isTroubled := all.byTest[id]
		switch {
		case isTroubled && p.stands(test.Entry):
			x.complete(owner, test, id, p.entries)
		case isTroubled || !isLast && x.hasLater(test.History, test.Entry):
			test.Presence = snapshot.Overruled
		case test.Duration >= judge.MinSlowdown && x.facts[id] != nil:
			x.complete(owner, test, id, x.remembered(id))
		default:
			quiet := x.window(test.History, owner.History.MaxBuilds)
			if quiet.reading == nil {
				quiet.reading = new(judge.Read(x.Runs, quiet.entries, test.Entry, &judge.Facts{}))
			}
			test.History, test.Judged = quiet.entries, quiet.reading
		}
		// pytest's cache alone cannot show that a run was green.
		if owner.Fallback() && (!test.Status.Failing() || test.Presence != snapshot.InRun) {
			owner.Tests, owner.ids = owner.Tests[:last], owner.ids[:last]
		}
	}
	if main := session.Records[0]; !session.Plain() {
		const room = 16 // for a few carried failures
		owner.Tests, owner.ids = slices.Grow(owner.Tests, len(main.Tests)+room), slices.Grow(owner.ids, len(main.Tests)+room)
		cases := x.casesOf(session)
		for i, id := range main.Tests {
			add(id, main.Outcomes[i], cases[i])
		}
	}
	for _, extra := range session.Extra {
		add(extra.Test, extra.Outcome, x.storedCase(nil, extra.Test, extra.Outcome))
	}
}

// hasLater reports whether a later run of an entry's series had the test.
func (x *collator) hasLater(entries timeline.History, entry timeline.Entry) bool {
	for _, later := range slices.Backward(entries) {
		if later.Run() <= entry.Run() {
			break
		}
		if x.Runs.Series(later) == x.Runs.Series(entry) {
			return true
		}
	}
	return false
}

// addEarlier adds the results that still matter of runs that have been replaced.
func (x *collator) addEarlier(id history.ID, p past) {
	for _, entry := range p.standing {
		session, owner := x.Sessions[entry.Run()], x.owners[entry.Run()]
		var test snapshot.Test
		switch failing := entry.Outcome().Failing(); {
		case owner == nil && failing:
			// Its report has been deleted, and pytest may still list it.
			owner = x.cacheListing(session, id)
			if owner == nil {
				continue
			}
			entry = timeline.NewEntry(entry.Run(), entry.Outcome()|result.FromCache)
			test = x.newTest(owner, id, entry, x.storedCase(nil, id, entry.Outcome()))
		case owner == nil, session.Current, !owner.History.Enabled, owner.Fallback(), failing && !owner.History.CarryFailures:
			continue
		default:
			test = x.newTest(owner, id, entry, x.storedCase(session.Records[0], id, entry.Outcome()))
			if test.Presence = snapshot.Carried; !failing {
				if x.wasLeftOutForGood(id, entry) {
					continue
				}
				test.Presence = snapshot.Absent
			}
		}
		x.complete(owner, &test, id, p.entries)
		if test.Presence != snapshot.Overruled && (test.Status.Failing() || test.Verdict != judge.NoVerdict) {
			owner.Tests, owner.ids = append(owner.Tests, test), append(owner.ids, id)
		}
	}
}

func (x *collator) cacheListing(run *history.Run, id history.ID) *Source {
	path := cmp.Or(run.Cache, run.Records[0].Cache)
	cache := x.byName[path]
	if cache == nil || !cache.ShowsOrphans {
		return nil
	}
	if x.listed[path] == nil {
		x.listed[path] = x.Listed(path)
	}
	if !x.listed[path][id] {
		return nil
	}
	return cache
}

// complete judges a test that has had trouble or is slow and, if there is anything to show, looks at its source.
func (x *collator) complete(owner *Source, test *snapshot.Test, id history.ID, entries timeline.History) {
	if test.Key.Ambiguous() {
		entries = x.agreedHistory(test)
	}
	test.History = x.window(x.inAllSeries(id, entries), owner.History.MaxBuilds).entries
	if !owner.History.Enabled || owner.Fallback() || len(entries) == 0 {
		test.History = timeline.History{test.Entry}
	}
	failing := test.Status.Failing()
	if failing || test.Name != result.CollectionError {
		x.facts[id].FlakyFlips = owner.History.FlakyFlips
		test.Judged = new(judge.Read(x.Runs, test.History, test.Entry, x.facts[id]))
		test.Verdict, test.Facts = test.Judged.Verdict, x.facts[id]
	}
	if !failing && test.Name == result.CollectionError {
		test.Presence = snapshot.Overruled
	}
	if failing {
		x.compareWithLastPass(test)
	}
	if failing || test.Verdict != judge.NoVerdict {
		x.gatherClues(owner, test)
		x.endIfOver(owner, test, id)
	}
}

// chooseResults picks for each test the result that is shown and counted.
func (x *collator) chooseResults() []*snapshot.Test {
	total := 0
	for _, source := range x.Reports {
		total += len(source.Tests)
	}
	tests, places := make([]*snapshot.Test, 0, total), make([]int32, len(x.Keys))
	for _, source := range x.Reports {
		for i, id := range source.ids {
			id = x.firstTwin(id)
			switch test := &source.Tests[i]; {
			case test.Presence == snapshot.Overruled:
			case places[id] == 0:
				tests = append(tests, test)
				places[id] = int32(len(tests))
			default:
				shown := &tests[places[id]-1]
				if outranks(test, *shown) {
					test.Others, (*shown).Others = (*shown).Others, nil
					test, *shown = *shown, test
				}
				(*shown).Others = append((*shown).Others, test)
			}
		}
	}
	return tests
}

// outranks puts a failure first, then a result of a current run, then one that says more, then the later.
// Within a CI build, the series that has had the most trouble comes first.
func outranks(a, b *snapshot.Test) bool {
	rank := func(t *snapshot.Test) []bool {
		return []bool{
			t.Status.Failing(), t.Presence == snapshot.InRun, t.Status.Failing() && !t.NameOnly() || t.Status.Passing(),
		}
	}
	for i, has := range rank(a) {
		if has != rank(b)[i] {
			return has
		}
	}
	if a.Run().Order == b.Run().Order && (a.IsNotable() || b.IsNotable()) {
		if more := slices.Compare(troubleOf(a), troubleOf(b)); more != 0 {
			return more > 0
		}
	}
	return a.Entry > b.Entry
}

func troubleOf(test *snapshot.Test) []int {
	troubled := test.OwnHistory().Where(func(e timeline.Entry) bool { return e.Outcome().Troubled() })
	return []int{test.Reading().Streak, min(len(test.Verdict), 1), len(troubled)}
}
