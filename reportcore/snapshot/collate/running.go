package collate

import (
	"maps"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/blame"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// Collation is what Tests worked out. It holds until the project's history changes.
type Collation struct{ x *collator }

// Running is a run that is going on. Its Run grows in place.
type Running struct {
	Source
	File     *history.File
	Code     code.Mark
	Resolver *resolve.Resolver

	index     int    // in the timeline
	lastSuite string // of the latest result
}

// An Overlay lays the results of runs that are going on over a Collation, each at a cost that no other test adds to.
type Overlay struct {
	// Swaps has each test whose result on show has changed.
	Swaps []snapshot.Swap
	// Quiet is what the other results, which are only counted, change of the counts.
	Quiet result.Counts

	x      collator
	shown  []*snapshot.Test // by ID
	tests  map[result.TestKey]*overlaid
	quiet  map[result.TestKey]result.Status // each test's part in Quiet
	broken []history.ID                     // the collection errors that stand
}

// overlaid is what the runs that are going on have said of one test.
type overlaid struct {
	swap    int
	results []*snapshot.Test // one for each run
}

// Overlay starts with none of the runs' results.
func (c Collation) Overlay(sources resolve.Sources, runs []*Running) *Overlay {
	o := &Overlay{x: *c.x, shown: make([]*snapshot.Test, len(c.x.Keys)), tests: map[result.TestKey]*overlaid{}, quiet: map[result.TestKey]result.Status{}}
	o.x.Sources = sources
	for _, run := range runs {
		run.index, o.x.Timeline = len(o.x.Runs), o.x.With(run.File, run.Code, o.x.Scope.Root)
	}
	for _, run := range runs {
		run.Runs, run.Window, run.Latest = o.x.Runs, []int{run.index}, o.x.Runs[run.index].Order
		if earlier := o.x.byName[run.Name]; earlier != nil {
			run.Window = append(slices.Clip(earlier.Window), run.index)
		}
	}
	for _, source := range o.x.Reports {
		for i, id := range source.ids {
			test := &source.Tests[i]
			if test.Presence != snapshot.Overruled && (o.shown[id] == nil || outranks(test, o.shown[id])) {
				o.shown[id] = test
				if test.Name == result.CollectionError && test.Status.Failing() {
					o.broken = append(o.broken, id)
				}
			}
		}
	}
	return o
}

// Add takes the cases of a run that have ended or changed, and reports whether they change any result on show.
func (o *Overlay) Add(run *Running, changed []int) (news bool) {
	part := result.Run{Naming: run.Run.Naming, Cases: make([]result.Case, len(changed))}
	for i, index := range changed {
		part.Cases[i] = run.Run.Cases[index]
	}
	for i, key := range run.Resolver.Keys(&part) {
		c := &part.Cases[i]
		if c.Suite != run.lastSuite && c.Name != result.CollectionError {
			run.lastSuite, news = c.Suite, o.endCollectionErrors(run, key) || news
		}
		id, known := o.x.Find(key)
		known = known && int(id) < len(o.shown) && o.x.Keys[id] == key
		if !known {
			id = -1
		}
		var before *snapshot.Test
		if known {
			before = o.shown[id]
		}
		if status, counted := o.quiet[key]; counted {
			o.count(before, status, -1)
			delete(o.quiet, key)
		}
		switch {
		case result.OutcomeOf(c).Troubled() || before != nil && before.IsNotable() || o.tests[key] != nil:
			o.put(run, key, id, *c)
			news = true
		case before == nil || before.Status != c.Status:
			o.count(before, c.Status, 1)
			o.quiet[key] = c.Status
		}
	}
	return news
}

// count has a status counted in place of an earlier result, which may be nil. With -1, it undoes that.
func (o *Overlay) count(before *snapshot.Test, status result.Status, times int) {
	o.Quiet.AddTimes(status, 0, times)
	if before != nil {
		o.Quiet.AddTimes(before.Status, int(before.Retries), -times)
	}
}

// endCollectionErrors passes the files and folders that hold a test which has run.
func (o *Overlay) endCollectionErrors(run *Running, test result.TestKey) (news bool) {
	for _, id := range o.broken {
		key := o.x.Keys[id]
		under, told := key.Collector(), o.tests[key] != nil && slices.ContainsFunc(o.tests[key].results, run.gave)
		if !told && key.File != "" && (under == "." || strings.HasPrefix(test.File+"/", under+"/")) {
			o.put(run, key, id, result.Case{Suite: o.shown[id].Suite, Name: key.Name, Status: result.Passed})
			news = true
		}
	}
	return news
}

func (r *Running) gave(test *snapshot.Test) bool { return test.Entry.Run() == r.index }

// put shows a result. id is negative for a test that has no past.
func (o *Overlay) put(run *Running, key result.TestKey, id history.ID, c result.Case) {
	var before *snapshot.Test
	var entries timeline.History
	facts := judge.Facts{File: key.File}
	if id >= 0 {
		before, entries = o.shown[id], o.x.remembered(id)
		if o.x.facts[id] != nil {
			facts = *o.x.facts[id]
		}
	}
	test := o.tests[key]
	if test == nil {
		test = &overlaid{swap: len(o.Swaps)}
		o.tests[key], o.Swaps = test, append(o.Swaps, snapshot.Swap{Before: before})
	}
	now := &snapshot.Test{Case: &c, Key: &key, Report: run.Report, Entry: timeline.NewEntry(run.index, result.OutcomeOf(&c))}
	test.results = append(slices.DeleteFunc(test.results, run.gave), now)
	entries = slices.Clone(entries)
	for _, other := range test.results {
		entries = append(entries, other.Entry)
	}
	slices.Sort(entries)
	o.complete(run, now, entries, facts)
	now.Breakage = o.breakageOf(now, before)

	results := slices.Clone(test.results)
	if before != nil {
		results = append(append(results, before), before.Others...)
	}
	standing := judge.Standing(o.x.Runs, entries)
	results = slices.DeleteFunc(results, func(t *snapshot.Test) bool {
		return t != now && !slices.ContainsFunc(standing, func(e timeline.Entry) bool { return e.Run() == t.Entry.Run() })
	})
	for i := range results {
		if outranks(results[i], results[0]) {
			results[0], results[i] = results[i], results[0]
		}
	}
	shown := *results[0]
	shown.Others, o.Swaps[test.swap].Now = results[1:], &shown
}

// breakageOf keeps what broke a test on show while it fails again in the same series.
func (o *Overlay) breakageOf(now, before *snapshot.Test) *blame.Breakage {
	if before == nil || !now.Status.Failing() {
		return nil
	}
	for _, earlier := range append([]*snapshot.Test{before}, before.Others...) {
		if o.x.Runs.Series(earlier.Entry) == o.x.Runs.Series(now.Entry) {
			return earlier.Breakage
		}
	}
	return nil
}

// complete judges and places a result.
func (o *Overlay) complete(run *Running, test *snapshot.Test, entries timeline.History, facts judge.Facts) {
	test.History = o.x.Runs.Window(entries, run.History.MaxBuilds)
	if !run.History.Enabled {
		test.History = timeline.History{test.Entry}
	}
	key := test.Key
	test.Target.Language = languageOf(&run.Source, key.File)
	if key.File != "" {
		test.Target.File, test.Target.Class, test.Target.Certainty = o.x.Path(*key), key.Scope, locate.Named
	}
	if test.Name == result.CollectionError && !test.Status.Failing() {
		test.Presence = snapshot.Overruled
		return
	}
	facts.FlakyFlips, facts.Durations = run.History.FlakyFlips, maps.Clone(facts.Durations)
	facts.Differ = o.x.differ // The collation's own does not know this run.
	if facts.Durations != nil {
		facts.Durations[run.index] = test.Duration
	}
	test.Judged = new(judge.Read(o.x.Runs, test.History, test.Entry, &facts))
	test.Verdict = test.Judged.Verdict
	if test.IsNotable() {
		located := o.x.located(&run.Source, test)
		located.SameName = func() int { return 1 } // A node id has the class.
		lang.Pin(located)
	}
}
