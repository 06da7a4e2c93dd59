package collate

import (
	"cmp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// allRanSince reports whether every test that shares a failure's name has run since, in its series.
// That ends the failure even when the results cannot be told apart.
func (x *collator) allRanSince(test *snapshot.Test) bool {
	if test.Entry.Run() == len(x.Runs)-1 || test.Key.File == "" || !test.Status.Failing() ||
		test.Name == result.CollectionError {
		return false
	}
	file := x.Finder.File(test.Target.File)
	if file == nil || x.inFile(test.Key.File).lastRun <= test.Entry.Run() {
		return false
	}
	if x.wholeRanSince(test) {
		return true
	}
	classes := 0
	if outline := x.Finder.ClassesOf(file); outline != nil {
		classes = len(outline.Definitions(file, result.Function(test.Name), x.countSameName(*test.Key, test.Entry.Run())))
	}
	if classes < 2 && !test.Key.Ambiguous() {
		return false
	}
	ranSince := map[history.ID]bool{} // those whose class is known
	mostInOneRun := 0
	for _, id := range x.sameName(*test.Key) {
		for _, entry := range x.HistoryOf(id) {
			switch {
			case entry.Run() <= test.Entry.Run():
			case x.Runs.Series(entry) != x.Runs.Series(test.Entry) && !x.Runs.Changed(test.Entry, entry):
			case x.Keys[id].Ambiguous():
				mostInOneRun = max(mostInOneRun, x.classesThatRan(*test.Key, entry.Run()))
			case x.Keys[id] == *test.Key:
				return false // Its own history decides.
			default:
				ranSince[id] = true
			}
		}
	}
	return max(len(ranSince), mostInOneRun) >= max(classes, 1)
}

// agreedHistory is the history of a result that could be of several tests. It is nil unless theirs are all the same:
// every run that had one of them had as many, and with one outcome.
func (x *collator) agreedHistory(test *snapshot.Test) timeline.History {
	var all timeline.History
	for _, id := range x.sameName(*test.Key) {
		all = append(all, x.remembered(id)...)
	}
	slices.Sort(all)
	all = slices.CompactFunc(all, func(a, b timeline.Entry) bool {
		return a.Run() == b.Run() && a.Outcome().Status() == b.Outcome().Status()
	})
	candidates := x.countSameName(*test.Key, test.Entry.Run())
	for i, entry := range all {
		if candidates < 2 || x.countSameName(*test.Key, entry.Run()) != candidates || i > 0 && all[i-1].Run() == entry.Run() {
			return nil
		}
	}
	return all
}

// classesThatRan is how many classes at least had a key's function in a run.
func (x *collator) classesThatRan(key result.TestKey, run int) int {
	count := x.countSameName(key, run)
	// A def with parameters is another than those without.
	if key.Name == result.Function(key.Name) && x.countSameName(anyCase(key), run) > 0 {
		count++
	}
	return count
}

// anyCase stands for every parameter id of a key's function.
func anyCase(key result.TestKey) result.TestKey {
	key.Name = result.Function(key.Name) + "["
	return key.Unscoped()
}

// mayHaveFailedSince reports whether an earlier pass was followed by a failure that could be of the same test.
func (x *collator) mayHaveFailedSince(test *snapshot.Test) bool {
	return !test.Status.Failing() && x.inFile(test.Key.File).ambiguous &&
		slices.ContainsFunc(x.sameName(*test.Key), func(id history.ID) bool {
			return x.Keys[id].Ambiguous() && slices.ContainsFunc(x.HistoryOf(id), func(e timeline.Entry) bool {
				return e.Run() > test.Entry.Run() && e.Outcome().Failing()
			})
		})
}

// fileTests are the tests of one file.
type fileTests struct {
	ids       []history.ID
	lastRun   int
	ambiguous bool                            // some result could be of several of them
	byName    map[result.TestKey][]history.ID // by the key without its scope; made when first needed
}

func (x *collator) inFile(file string) *fileTests {
	if x.gone.files == nil {
		x.gone.files, x.gone.counts = map[string]*fileTests{}, map[result.TestKey]map[int]int{}
		var tests *fileTests
		for id := range x.Keys {
			key := &x.Keys[id]
			if id == 0 || key.File != x.Keys[id-1].File {
				if tests = x.gone.files[key.File]; tests == nil {
					tests = &fileTests{}
					x.gone.files[key.File] = tests
				}
			}
			tests.ids, tests.ambiguous = append(tests.ids, history.ID(id)), tests.ambiguous || key.Ambiguous()
			if entries := x.HistoryOf(history.ID(id)); len(entries) > 0 {
				tests.lastRun = max(tests.lastRun, entries[len(entries)-1].Run())
			}
		}
	}
	return cmp.Or(x.gone.files[file], &fileTests{})
}

// sameName lists the tests of a key's file and name, whatever their class.
func (x *collator) sameName(key result.TestKey) []history.ID {
	tests := x.inFile(key.File)
	if tests.byName == nil {
		tests.byName = map[result.TestKey][]history.ID{}
		for _, id := range tests.ids {
			key := x.Keys[id]
			tests.byName[key.Unscoped()] = append(tests.byName[key.Unscoped()], id)
			if key.File != "" && strings.HasSuffix(key.Name, "]") {
				tests.byName[anyCase(key)] = append(tests.byName[anyCase(key)], id)
			}
		}
	}
	return tests.byName[key.Unscoped()]
}

// countSameName counts those of them that a run had.
func (x *collator) countSameName(key result.TestKey, run int) int {
	ids, counts := x.sameName(key), x.gone.counts[key.Unscoped()]
	if counts == nil {
		counts = map[int]int{}
		for _, id := range ids {
			for _, entry := range x.HistoryOf(id) {
				counts[entry.Run()]++
			}
		}
		x.gone.counts[key.Unscoped()] = counts
	}
	return counts[run]
}
