package diagnose

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/runner/diagnose/search"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

func nodeID(v *view.View, rootdir string, test *snapshot.Test) string {
	file, _ := filepath.Rel(rootdir, test.Target.File)
	if test.Name == filepath.Base(file) {
		return filepath.ToSlash(file) // Some plugins make one test of a whole file.
	}
	class := cmp.Or(test.More().Class, test.Target.Class, v.Place(test).Class)
	return view.Join("::", filepath.ToSlash(file), class, test.Name)
}

// runsOf yields the runs of a test's series in which it had some kind of result, the latest first.
func runsOf(test *snapshot.Test, had func(timeline.Entry) bool) iter.Seq[*timeline.Run] {
	return func(yield func(*timeline.Run) bool) {
		runs := test.Report.Runs
		for _, entry := range slices.Backward(test.History) {
			if had(entry) && runs.Series(entry) == runs.Series(test.Entry) && !yield(&runs[entry.Run()]) {
				return
			}
		}
	}
}

func lastRun(test *snapshot.Test, had func(timeline.Entry) bool) *timeline.Run {
	for run := range runsOf(test, had) {
		return run
	}
	return nil
}

// ordersOf finds what came before a test when it last failed among others, and when it last passed so.
// Where no log says, the order of its report will do: a wrong order costs a finding, and cannot fake one.
func ordersOf(v *view.View, past reportcore.Past, test *snapshot.Test, rootdir string) (failing, passing search.Order) {
	id := nodeID(v, rootdir, test)
	var listed []search.Neighbour
	for i := range test.Report.Tests {
		if other := &test.Report.Tests[i]; other.Target.File != "" {
			listed = append(listed, search.Neighbour{ID: nodeID(v, rootdir, other), Duration: other.Duration})
		}
	}
	find := func(had func(timeline.Entry) bool) search.Order {
		for run := range runsOf(test, had) {
			if log := past.Log(run); log != nil && len(log.Cases) > 1 {
				order := orderIn(neighboursIn(log), log.Workers, id)
				weigh(order.Tests, past, run, test.Key, rootdir)
				return order
			}
		}
		return orderIn(listed, nil, id)
	}
	troubled := func(entry timeline.Entry) bool { return entry.Outcome().Troubled() }
	if failing, passing = find(troubled), find(timeline.Entry.Passing); lastRun(test, timeline.Entry.Passing) == nil {
		// It may never have run after the test that it needs, which would be one of its own file.
		file, _, _ := strings.Cut(id, "::")
		passing = search.Order{Tests: slices.DeleteFunc(listed, func(other search.Neighbour) bool {
			return other.ID == id || !strings.HasPrefix(other.ID, file+"::")
		})}
	}
	return failing, passing
}

func neighboursIn(log *result.Run) (tests []search.Neighbour) {
	for _, c := range log.Cases {
		id := view.Join("::", c.Suite, c.More().Class, c.Name)
		tests = append(tests, search.Neighbour{ID: id, Duration: c.Duration})
	}
	return tests
}

// orderIn takes the tests that a worker ran before one. Every worker imports every file.
func orderIn(tests []search.Neighbour, workers []string, id string) (order search.Order) {
	at := slices.IndexFunc(tests, func(test search.Neighbour) bool { return test.ID == id })
	own, _, _ := strings.Cut(id, "::")
	seen := map[string]bool{own: true}
	for i, test := range tests {
		file, name, _ := strings.Cut(test.ID, "::")
		if !seen[file] {
			order.Files = append(order.Files, file)
		}
		if i < at && !seen[test.ID] && !strings.HasPrefix(name, "(") && (workers == nil || workers[i] == workers[at]) {
			if file == own {
				test.Shared = 0.01
			}
			order.Tests, seen[test.ID] = append(order.Tests, test), true
		}
		seen[file] = true
	}
	return order
}

// weigh adds what each neighbour has in common with a test, by the functions that they ran.
func weigh(tests []search.Neighbour, past reportcore.Past, run *timeline.Run, test *result.TestKey, rootdir string) {
	keys := make([]result.TestKey, len(tests))
	for i, other := range tests {
		c := result.CaseOfNode(other.ID)
		file, _ := filepath.Rel(past.Root, filepath.Join(rootdir, c.Suite))
		keys[i] = result.TestKey{File: filepath.ToSlash(file), Scope: c.More().Class, Name: c.Name}
	}
	for i, shared := range past.Ran.Of(run.Witness).Shared(test, keys) {
		tests[i].Shared += shared
	}
}
