package collate

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
)

// goneIndex is what later runs say about tests that were not in them. Each part is made when first needed.
type goneIndex struct {
	functions map[result.TestKey]function
	files     map[string]*fileTests
	folders   map[string][]history.ID        // by the folder of their file
	counts    map[result.TestKey]map[int]int // of the tests of one name, in each run
	sizes     map[uint64]int                 // the number of functions in each list of tests
}

// function is what is known of the cases of one def, as indexes into the runs.
type function struct{ newestCase, lastReported int }

// endIfOver ends a result that the user has forgotten, or whose test is gone and a run has happened since.
func (x *collator) endIfOver(owner *Source, test *snapshot.Test, id history.ID) {
	if test.Presence == snapshot.InRun && !test.Status.Failing() {
		return
	}
	if test.Status.Failing() && test.Run().Order < x.Forgotten(id).Failure || x.mayHaveFailedSince(test) {
		test.Presence = snapshot.Overruled
		return
	}
	gone := x.isGone(owner, test)
	// If the test has gone since it ran then the code has changed, so a run on the same code came before that.
	runSince := func() bool { return test.Presence != snapshot.InRun || x.Runs.ChangedSince(test.Entry) }
	// pytest's cache keeps the ids of tests that went long ago.
	leftover := gone && test.NameOnly() && !slices.ContainsFunc(test.History, reported)
	// allRanSince comes last, as it indexes every test of the file by name.
	if leftover || (gone || x.isReplaced(owner, test) || x.isDropped(test)) && runSince() || x.allRanSince(test) {
		test.Presence = snapshot.Overruled
	} else if gone {
		// An editor empties a file for a moment as it saves it.
		file := x.Finder.File(test.Target.File)
		test.Gone = file == nil || file.Text != ""
	}
}

func reported(e timeline.Entry) bool { return e.Outcome()&result.FromCache == 0 }

// isGone reports whether the source shows that a test no longer exists. In doubt, it still exists.
func (x *collator) isGone(owner *Source, test *snapshot.Test) bool {
	switch placement := x.Finder.Place(test.Target, test.Name); {
	case test.Target.File != "" && placement.Kind == locate.Nowhere:
		return !disk.IsFile(test.Target.File)
	case placement.Kind == locate.Nowhere:
		return test.NameOnly() || owner.Pytest && test.Presence != snapshot.InRun && owner.Files().Sure()
	default:
		return lang.Named(test.Target.Language).Gone(x.located(owner, test), placement)
	}
}

// isReplaced reports whether a later run has a new parameter id for the test's function. pytest's
// cache never drops an old id, so one that no report has had is replaced by any other.
func (x *collator) isReplaced(owner *Source, test *snapshot.Test) bool {
	if language, is := lang.Named(test.Target.Language).(lang.Outlined); is {
		return x.peerRanSince(test, language.Peers(x.located(owner, test)))
	}
	if test.Entry.Run() == len(x.Runs)-1 || test.Key.Ambiguous() && test.Key.Function().Name == test.Name ||
		x.inFile(test.Key.File).lastRun <= test.Entry.Run() {
		return false
	}
	if x.gone.functions == nil {
		x.gone.functions = map[result.TestKey]function{}
		for id, key := range x.Keys {
			entries := x.HistoryOf(history.ID(id))
			if len(entries) > 0 && strings.HasSuffix(key.Name, "]") && slices.ContainsFunc(entries, reported) {
				f := x.gone.functions[key.Function()]
				if slices.ContainsFunc(entries, x.ranEveryParameter) {
					f.newestCase = max(f.newestCase, entries[0].Run())
				}
				f.lastReported = max(f.lastReported, entries[len(entries)-1].Run())
				x.gone.functions[key.Function()] = f
			}
		}
	}
	f, run := x.gone.functions[test.Key.Function()], test.Entry.Run()
	return f.newestCase > run || f.lastReported > run && !slices.ContainsFunc(test.History, reported)
}

// ranEveryParameter is false if an entry's run is known to have picked among a function's parameters, or is unfinished.
func (x *collator) ranEveryParameter(entry timeline.Entry) bool {
	main, note := x.Sessions[entry.Run()].Records[0], x.Runs[entry.Run()].Witness
	namesParameter := func(path string) bool { return strings.HasSuffix(path, "]") }
	return !main.Deselected && !main.Interrupted && main.Growing == nil &&
		(note == nil || !slices.ContainsFunc(note.Command.Paths, namesParameter))
}

// isDropped reports whether a later run of a failure's series, on changed code, left it out for good. That run skipped
// its whole file, or was seen to be of every test.
func (x *collator) isDropped(test *snapshot.Test) bool {
	ends := func(later timeline.Entry) bool {
		return later.Run() > test.Entry.Run() && x.Runs.Series(later) == x.Runs.Series(test.Entry) &&
			x.Runs.MayDrop(test.Entry, later)
	}
	skip, isKnown := x.Find(result.TestKey{File: test.Key.File, Name: result.ModuleSkipped, Series: test.Key.Series})
	if isKnown && test.Key.File != "" && slices.ContainsFunc(x.HistoryOf(skip), ends) {
		return true
	}
	for run := test.Entry.Run() + 1; run < len(x.Runs); run++ {
		ranSince := func(e timeline.Entry) bool { return e.Run() >= run }
		if x.isWhole(run) && ends(timeline.NewEntry(run, 0)) && !slices.ContainsFunc(test.History, ranSince) &&
			!x.Sessions[test.Entry.Run()].Overlaps(x.Sessions[run]) {
			return true
		}
	}
	return false
}

// peerRanSince reports whether a later run, of the test's series or on changed code,
// had a test that never runs without it.
func (x *collator) peerRanSince(test *snapshot.Test, isPeer func(path string, key result.TestKey) bool) bool {
	if isPeer == nil {
		return false
	}
	if x.gone.folders == nil {
		x.gone.folders = map[string][]history.ID{}
		for id, key := range x.Keys {
			folder := filepath.Dir(x.Path(key))
			x.gone.folders[folder] = append(x.gone.folders[folder], history.ID(id))
		}
	}
	return slices.ContainsFunc(x.gone.folders[filepath.Dir(test.Target.File)], func(id history.ID) bool {
		return isPeer(x.Path(x.Keys[id]), x.Keys[id]) && slices.ContainsFunc(x.HistoryOf(id), func(e timeline.Entry) bool {
			return e.Run() > test.Entry.Run() && (x.Runs.Series(e) == x.Runs.Series(test.Entry) || x.Runs.Changed(test.Entry, e))
		})
	})
}

// withCollections adds a pass to a collection error's history for each run that had a test in its file or folder.
// Reports list none.
func (x *collator) withCollections(id history.ID, entries timeline.History) timeline.History {
	key := x.Keys[id]
	under, separator := key.Collector(), "/"
	if key.File == "" {
		under, separator = key.Scope, "."
	}
	collected := make([]bool, len(x.Runs))
	for other, test := range x.Keys {
		path := test.File
		if key.File == "" {
			path = test.Scope
		}
		rest, isUnder := strings.CutPrefix(path, under)
		if test.Name != result.CollectionError && test.Series == key.Series &&
			(under == "." || isUnder && (rest == "" || strings.HasPrefix(rest, separator))) {
			for _, entry := range x.HistoryOf(history.ID(other)) {
				collected[entry.Run()] = true
			}
		}
	}
	for _, entry := range entries {
		collected[entry.Run()] = false
	}
	entries = slices.Clone(entries)
	for run, was := range collected {
		if was && run > entries[0].Run() {
			entries = append(entries, timeline.NewEntry(run, result.Outcome(result.Passed)))
		}
	}
	slices.Sort(entries)
	return entries
}
