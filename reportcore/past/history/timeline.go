package history

import (
	"cmp"
	"slices"

	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

// Scope says which runs a Timeline is of.
type Scope struct {
	Root string // the project's folder
	// Present has the lasting names of the reports on show.
	Present map[string]bool
	// Alone leaves out the runs of other series, and NoPlainRuns those that wrote no report.
	Alone, NoPlainRuns bool
}

// Growing is a run that is going on, as far as it has come.
type Growing struct {
	File    *track.File
	Rootdir string
	Results resolve.Results
	Code    code.Mark
}

// Timeline is a history laid out to be read by test. It is valid until the history changes.
// Its Runs, its Keys and its tests' histories never change.
type Timeline struct {
	Runs     timeline.Runs
	Sessions []*Run // the records behind each of Runs
	Keys     []result.TestKey
	// Unreported has the last reading of each cache whose last session wrote no report.
	Unreported []*Record

	history   *History
	histories histories
}

// Timeline lays out the records that Fit has chosen, and after them the runs that are going on. It stores nothing.
func (h *History) Timeline(scope Scope, growing []Growing) *Timeline {
	t := &Timeline{history: h}
	t.findRuns(scope)
	for _, run := range growing {
		t.addGrowing(run)
	}
	t.Keys = h.tests.keys
	series := numberSeries(t.Sessions, scope.Root)
	if scope.Alone {
		series = t.keepSeriesOf(scope.Present, series)
	}
	t.Runs = make(timeline.Runs, len(t.Sessions))
	notes := make([]*witness.Note, len(t.Sessions))
	for i, session := range t.Sessions {
		notes[i] = h.noteOf(session.Records[0])
	}
	splitByVariant(series, notes)
	for i, session := range t.Sessions {
		t.Runs[i] = session.describe(series[i], notes[i])
	}
	t.markOvertaken()
	t.joinBuilds()
	t.markCurrent(scope.Present)
	t.histories = historiesOf(t.Sessions, len(t.Keys))
	return t
}

func (t *Timeline) addGrowing(run Growing) {
	header := t.history.Describe(run.File).Header
	header.Start, header.Interrupted = cmp.Or(header.Start, header.Written), false
	header.Order, header.Rootdir, header.Code = header.Start, run.Rootdir, run.Code
	record := newRecord(header, t.history.tests.idsOf(run.Results.Keys), run.Results.Digest, run.Results.Outcomes)
	record.Growing = run.File.Run
	record.noteFacts(run.File.Run)
	// It comes after every run but those that went on while it was paused.
	at, lastResult := len(t.Sessions), record.lastResult()
	for at > 0 {
		other := t.Sessions[at-1].Records[0]
		if other.Elsewhere || !other.Can().Grows || other.lastResult() <= lastResult {
			break
		}
		at--
	}
	if at > 0 {
		record.Order = max(record.Order, t.Sessions[at-1].Order+1)
	}
	t.Sessions = slices.Insert(t.Sessions, at, &Run{Records: []*Record{record}, Order: record.Order})
}

func (t *Timeline) findRuns(scope Scope) {
	var reports, caches []*Record
	for _, record := range t.history.byID {
		switch held := t.history.byID[t.history.onDisk[record.Report]]; {
		case record.Tests == nil, record.Build != "" && record.Order < t.history.buildsSince[record.Report]:
		case record.Can().OnlyFailures:
			caches = append(caches, record)
		// Another process may have stored a run that this one has not been asked to read.
		case held == nil || !scope.Present[record.Report] || inOrder(record, held) <= 0:
			reports = append(reports, record)
		}
	}
	runs := matchFiles(reports)
	for _, run := range runs {
		// A file that is on show decides before a more exact one that is not.
		if i := slices.IndexFunc(run.Records, func(r *Record) bool { return scope.Present[r.Report] }); i > 0 {
			run.Records[0], run.Records[i] = run.Records[i], run.Records[0]
		}
		// A copy that is asked about alone speaks for itself, whatever has run in its original's place since.
		if main := run.Records[0]; scope.Alone && scope.Present[main.Report] {
			run.Records = slices.DeleteFunc(run.Records, func(r *Record) bool {
				return !scope.Present[r.Report] && r.Content == main.Content
			})
		}
	}
	t.Sessions = slices.Clip(runs)
	slices.SortFunc(caches, inOrder)
	lastPlain := map[string]result.Instant{}
	for _, cache := range caches {
		if cache.Total > 0 {
			if plain := t.history.addCache(cache, runs, lastPlain[cache.Report]); plain != nil && !scope.NoPlainRuns {
				t.Sessions, lastPlain[cache.Report] = append(t.Sessions, plain), cache.Start
			}
		}
		explains := func(r *Record) bool { return r.Rootdir == cache.Rootdir && cache.Written <= r.Ended() }
		if cache == t.history.Newest(cache.Report) && !scope.NoPlainRuns && !slices.ContainsFunc(reports, explains) {
			t.Unreported = append(t.Unreported, cache)
		}
	}
	slices.SortFunc(t.Sessions, runsInOrder)
}

func (t *Timeline) keepSeriesOf(reports map[string]bool, series []int) (kept []int) {
	wanted := map[int]bool{}
	for i, run := range t.Sessions {
		wanted[series[i]] = wanted[series[i]] || reports[run.Records[0].Report]
	}
	var sessions []*Run
	for i, run := range t.Sessions {
		if wanted[series[i]] {
			sessions, kept = append(sessions, run), append(kept, series[i])
		}
	}
	t.Sessions = sessions
	return kept
}

func (r *Run) describe(series int, note *witness.Note) timeline.Run {
	main := r.Records[0]
	run := timeline.Run{
		Series: series, Order: r.Order, Start: main.Written, End: main.endOrArrival(), Code: main.Code,
		Plain: r.Plain(), Running: r.Running(), Elsewhere: main.Elsewhere, Timed: main.Timed,
		Subset: main.Subset || main.Interrupted, Commit: main.Commit, LatestStart: main.latestStart(),
	}
	if note != nil {
		run.Witness, run.Packages, run.Commit = note, note.Packages, cmp.Or(run.Commit, note.Commit)
		if run.Variables = note.Command.Variables.Digest(); note.Code.Version != 0 {
			run.Code = note.Code
		}
	}
	if main.Dated() {
		run.Start = main.Began()
	}
	if !run.Plain {
		run.Total, run.Failing = main.Total, main.Failing
	}
	for _, extra := range r.Extra {
		run.Total++
		if extra.Outcome.Failing() {
			run.Failing++
		}
	}
	return run
}

// markCurrent finds the runs that no later one has replaced. A run that is going on replaces nothing yet.
// Nor does a plain run, and any report of its series replaces that.
func (t *Timeline) markCurrent(present map[string]bool) {
	later, replaced, reported := map[string][]*Record{}, map[string]bool{}, map[int]bool{}
	for i, run := range slices.Backward(t.Sessions) {
		run.Current = run.Running() || !reported[t.Runs[i].Series]
		if run.Plain() || run.Running() {
			continue
		}
		main := run.Records[0]
		run.Current = present[main.Report] && (main.Build == "" || t.history.onDisk[main.Report] == main.ID)
		reported[t.Runs[i].Series] = reported[t.Runs[i].Series] || run.Current
		for _, record := range run.Records {
			replaced[record.Report] = replaced[record.Report] || !isBeside(record, later[record.Report])
			if replaced[record.Report] {
				run.Current = run.Current && !present[record.Report]
			} else {
				later[record.Report] = append(later[record.Report], record)
			}
		}
	}
}

// isBeside reports whether a file is no earlier run than the later ones of its name, but another part of
// theirs. Some runners give each worker a time-stamped file, and then no two have a test in common.
func isBeside(record *Record, later []*Record) bool {
	if len(later) == 0 {
		return true
	}
	if record.Naming != result.Foreign || record.Path == later[0].Path {
		return false
	}
	own := make(map[ID]bool, len(record.Tests))
	for _, id := range record.Tests {
		own[id] = true
	}
	return !slices.ContainsFunc(later, func(other *Record) bool {
		return slices.ContainsFunc(other.Tests, func(id ID) bool { return own[id] })
	})
}

// HistoryOf is all of a test's outcomes.
func (t *Timeline) HistoryOf(id ID) timeline.History { return t.histories.of(id) }

// Find returns a test's number.
func (t *Timeline) Find(key result.TestKey) (ID, bool) {
	id, found := t.history.tests.byHash[key.Hash()]
	return id, found
}

// Forgotten is what the user asked to forget of a test.
func (t *Timeline) Forgotten(id ID) store.Forgotten {
	if len(t.history.forgotten) == 0 {
		return store.Forgotten{}
	}
	return t.history.forgotten[t.Keys[id].Hash()]
}

// Listed says of each test whether a cache had it as failing when it was last read.
func (t *Timeline) Listed(cache string) map[ID]bool {
	listed := map[ID]bool{}
	if record := t.history.Newest(cache); record != nil {
		for i, id := range record.Tests {
			listed[id] = !record.Outcomes[i].Passing()
		}
	}
	return listed
}

// Failure is what is kept of a record's failure, by its position among the record's tests.
func (t *Timeline) Failure(record *Record, position int) store.Failure {
	if record.failures == nil && record.Open && t.history.store != nil {
		record.failures = t.history.store.Failures(record.ID)
	}
	return record.failures[position]
}

// CountRuns counts the runs that a report is known to have given, also outside the window.
func (t *Timeline) CountRuns(report string) int { return len(t.history.byReport[report]) }
