package identify

import (
	"math"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// absence is what later builds say about tests that were not in them.
type absence struct {
	newestID  map[[2]string]history.Instant // by suite and function: when its newest id was first seen
	collected map[string][]history.ID       // the real tests under each file, class and folder
}

// addAbsent keeps a test that was not in the run if it is carried or has a verdict.
func (x *identifier) addAbsent(test *snapshot.Test) {
	x.complete(test)
	switch failing := test.Status.Failing(); {
	case len(test.Trail) == 0:
	case failing && x.carries(test):
		test.Presence = snapshot.Carried
		x.report.Tests = append(x.report.Tests, *test)
	case failing:
	case test.Verdict != history.NoVerdict && x.exists(test) && !x.replaced(test):
		x.report.Tests = append(x.report.Tests, *test)
	case x.Several:
		test.Verdict = history.NoVerdict
		x.report.Earlier = append(x.report.Earlier, *test)
	}
}

func (x *identifier) carries(test *snapshot.Test) bool {
	return x.report.History.CarryFailures && history.At(test.When()) >= x.mark(test).Failure && x.exists(test) && !x.replaced(test)
}

// exists reports whether the source still has the test.
func (x *identifier) exists(test *snapshot.Test) bool {
	placement := x.Finder.Place(test.Target, test.Name)
	switch {
	case placement.Kind == locate.Nowhere:
		return false
	case !test.Target.Python:
		return strings.Contains(placement.Sites[0].File.Text, lastWord(test.Name))
	case placement.Doubt == locate.Renamed:
		// A test made by setattr or globals() has no def, only its name in a string.
		function, text := result.Function(test.Name), placement.Sites[0].File.Text
		return strings.Contains(text, `"`+function+`"`) || strings.Contains(text, "'"+function+"'")
	}
	return true
}

// lastWord is the function in a name such as "Fixture::testAdd" or "testAdd(int)[2]".
func lastWord(name string) string {
	name, _, _ = strings.Cut(result.Function(name), "(")
	name, _, _ = strings.Cut(name, "/")
	return name[strings.LastIndexFunc(name, func(r rune) bool { return r < unicode.MaxASCII && strings.ContainsRune(":.# ", r) })+1:]
}

// replaced reports whether a later build shows that a result is out of date:
// its function has a new parameter id, or its file could be collected after all.
func (x *identifier) replaced(test *snapshot.Test) bool {
	when := history.At(test.When())
	if test.Name == result.CollectionError {
		return x.lastCollected(test.Suite, math.MaxInt64) > when
	}
	if x.absence.newestID == nil {
		x.absence.newestID = map[[2]string]history.Instant{}
		oldest := history.At(x.table.Timeline[0].Start)
		for id := range history.ID(x.History.Len()) {
			if key, seen := x.History.Key(id), x.History.FirstSeen(id); key.Ordinal == 0 && seen > oldest && len(x.table.Trail(id)) > 0 {
				function := [2]string{key.Suite, result.Function(key.Name)}
				x.absence.newestID[function] = max(x.absence.newestID[function], seen)
			}
		}
	}
	return x.absence.newestID[[2]string{test.Suite, result.Function(test.Name)}] > when
}

// lastCollected is the start of the last build before a time that had a test under a collection error's suite.
func (x *identifier) lastCollected(suite string, before history.Instant) (last history.Instant) {
	if x.absence.collected == nil {
		x.absence.collected = map[string][]history.ID{}
		for id := range history.ID(x.History.Len()) {
			if key := x.History.Key(id); key.Name != result.CollectionError {
				for end := len(key.Suite); end > 0; end = strings.LastIndexAny(key.Suite[:end], "/.") {
					x.absence.collected[key.Suite[:end]] = append(x.absence.collected[key.Suite[:end]], id)
				}
			}
		}
	}
	// The plugin does not say which class a test is in, so one of its file has to do.
	path, _, _ := strings.Cut(suite, "::")
	for _, id := range x.absence.collected[path] {
		for _, entry := range x.table.Trail(id) {
			if start := x.table.Builds[entry.Build].Start; start < before {
				last = max(last, start)
			}
		}
	}
	return last
}
