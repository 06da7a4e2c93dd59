package collate

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/judge"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// allRanSince reports whether every test that shares a failure's name has run since, in its series.
// That ends the failure even when the results cannot be told apart.
func (x *collator) allRanSince(test *snapshot.Test) bool {
	file := x.Finder.File(test.Target.File)
	if test.Entry.Run() == len(x.Runs)-1 || test.Key.File == "" || file == nil || !test.Status.Failing() || test.Name == result.CollectionError {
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
		for _, entry := range x.Trail(id) {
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
	return !test.Status.Failing() && slices.ContainsFunc(x.sameName(*test.Key), func(id history.ID) bool {
		return x.Keys[id].Ambiguous() && slices.ContainsFunc(x.Trail(id), func(e judge.Entry) bool {
			return e.Run() > test.Entry.Run() && e.Outcome().Failing()
		})
	})
}

// sameName lists the tests of a key's file and name, whatever their class.
func (x *collator) sameName(key result.TestKey) []history.ID {
	if x.gone.names == nil {
		x.gone.names, x.gone.counts = map[result.TestKey][]history.ID{}, map[result.TestKey]map[int]int{}
		for id, key := range x.Keys {
			x.gone.names[key.Unscoped()] = append(x.gone.names[key.Unscoped()], history.ID(id))
			if key.File != "" && strings.HasSuffix(key.Name, "]") {
				x.gone.names[anyCase(key)] = append(x.gone.names[anyCase(key)], history.ID(id))
			}
		}
	}
	return x.gone.names[key.Unscoped()]
}

// countSameName counts those of them that a run had.
func (x *collator) countSameName(key result.TestKey, run int) int {
	ids, counts := x.sameName(key), x.gone.counts[key.Unscoped()]
	if counts == nil {
		counts = map[int]int{}
		for _, id := range ids {
			for _, entry := range x.Trail(id) {
				counts[entry.Run()]++
			}
		}
		x.gone.counts[key.Unscoped()] = counts
	}
	return counts[run]
}
