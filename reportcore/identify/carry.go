package identify

import (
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
	collected map[string]uint16             // by suite: the last build in which it had a real test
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
	mark, _ := x.mark(test)
	return x.report.History.CarryFailures && history.At(test.When()) >= mark.Failure && x.exists(test) && !x.replaced(test)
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
	if x.absence.newestID == nil {
		x.surveyAbsence()
	}
	if test.Name != result.CollectionError {
		return x.absence.newestID[[2]string{test.Suite, result.Function(test.Name)}] > history.At(test.When())
	}
	path, _, _ := strings.Cut(test.Suite, "::")
	for suite, build := range x.absence.collected {
		if rest, found := strings.CutPrefix(suite, path); found && (rest == "" || rest[0] == '/' || rest[0] == '.') &&
			build > test.Trail[len(test.Trail)-1].Build {
			return true
		}
	}
	return false
}

func (x *identifier) surveyAbsence() {
	x.absence = absence{newestID: map[[2]string]history.Instant{}, collected: map[string]uint16{}}
	oldest := history.At(x.table.Timeline[0].Start)
	for id := range history.ID(x.History.Len()) {
		key, trail := x.History.Key(id), x.table.Trail(id)
		if len(trail) == 0 || key.Name == result.CollectionError {
			continue
		}
		x.absence.collected[key.Suite] = max(x.absence.collected[key.Suite], trail[len(trail)-1].Build)
		if seen := x.History.FirstSeen(id); key.Ordinal == 0 && seen > oldest {
			function := [2]string{key.Suite, result.Function(key.Name)}
			x.absence.newestID[function] = max(x.absence.newestID[function], seen)
		}
	}
}
