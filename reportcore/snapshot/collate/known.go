package collate

import (
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// A partial run leaves the other tests known, with their last results. Their failures are carried; these are the rest.

// addLeftOut adds the last result of each known test that is not on show yet.
func (x *collator) addLeftOut() {
	shown := make([]bool, len(x.Keys))
	for _, source := range x.Reports {
		for i, id := range source.ids {
			shown[id] = shown[id] || source.Tests[i].Presence != snapshot.Overruled
		}
	}
	for i := range x.Keys {
		key, id := &x.Keys[i], history.ID(i)
		// A result that could be of several tests, or is of a whole file, belongs to no test.
		if shown[id] || key.Name == result.CollectionError || key.Name == result.ModuleSkipped || key.Ambiguous() {
			continue
		}
		entries := x.remembered(id)
		if len(entries) == 0 {
			continue
		}
		last := entries[len(entries)-1]
		owner := x.owners[last.Run()]
		if last.Failing() || owner == nil || owner.Fallback() || !owner.History.Enabled || x.wasLeftOutForGood(id, last) {
			continue
		}
		test := x.newTest(owner, id, last, x.storedCase(nil, id, last.Outcome()))
		test.History, test.Presence = x.window(entries, owner.History.MaxBuilds).entries, snapshot.Absent
		if !x.hasLostDeclaration(owner, test) {
			owner.Tests, owner.ids = append(owner.Tests, test), append(owner.ids, id)
		}
	}
}

// wasLeftOutForGood reports whether a whole run of a result's series has come since, and so lacks its test.
// With no witness, a run is whole if it has as many functions as the largest that the test has been in.
func (x *collator) wasLeftOutForGood(id history.ID, last timeline.Entry) bool {
	series, largest := x.Runs.Series(last), -1
	for run := len(x.Runs) - 1; run > last.Run(); run-- {
		session := x.Sessions[run]
		main := session.Records[0]
		switch {
		case x.Runs[run].Series != series, x.Sessions[last.Run()].Overlaps(session):
		case session.Order <= x.Sessions[last.Run()].Order+1: // It is another shard, or its own change of pytest's cache.
		case session.Plain() || session.Running() || main.Subset || main.Interrupted:
		case x.isWhole(run):
			return true
		case main.Build != "":
			if x.Runs[run].Total >= x.Runs[last.Run()].Total { // Those are of a build's shards together.
				return true
			}
		case !main.Whole():
			if largest < 0 {
				for _, entry := range x.HistoryOf(id) {
					largest = max(largest, x.countFunctions(entry.Run()))
				}
			}
			if x.countFunctions(run) >= largest {
				return true
			}
		}
	}
	return false
}

// isWhole reports whether the plugin saw a run collect every file, choose every test and reach its end.
func (x *collator) isWhole(run int) bool {
	main := x.Sessions[run].Records[0]
	if !main.Whole() || main.Growing != nil {
		return false
	}
	for id := range main.Unpassed() {
		if x.Keys[id].Name == result.CollectionError {
			return false
		}
	}
	return true
}

// countFunctions is a run's size without parameters, which come and go as the code is edited.
func (x *collator) countFunctions(run int) int {
	main := x.Sessions[run].Records[0]
	count, known := x.gone.sizes[main.List]
	if !known {
		functions := map[uint64]bool{}
		for _, id := range main.Tests {
			functions[x.Keys[id].Function().Hash()] = true
		}
		if count = len(functions); x.gone.sizes == nil {
			x.gone.sizes = map[uint64]int{}
		}
		x.gone.sizes[main.List] = count
	}
	return count
}

// hasLostDeclaration looks only in a file that may have changed since the test ran.
func (x *collator) hasLostDeclaration(owner *Source, test snapshot.Test) bool {
	if test.Key.File == "" || !x.today.mayDiffer(test.Run(), test.Key.File) {
		return false
	}
	x.gatherClues(owner, &test)
	return x.isGone(owner, &test)
}

// isSubset reports whether some of the project's tests have never run. The plugin says so of its runs. For other
// reports of pytest, and for tests written since the last whole run, the source tells. That is asked only when
// nothing else keeps the outcome from being green.
func (x *collator) isSubset(tests []*snapshot.Test) bool {
	subset, whole := map[string]bool{}, map[string]bool{} // by rootdir
	unsure, lastWhole := false, -1
	for run, session := range x.Sessions {
		if main := session.Records[0]; x.owners[run] != nil && !session.Plain() && !session.Running() {
			subset[main.Rootdir] = subset[main.Rootdir] || main.Subset && session.Current
			if !main.Subset && !main.Interrupted {
				whole[main.Rootdir], lastWhole = true, run
			}
			unsure = unsure || session.Current && x.owners[run].Pytest && !main.Can().Grows && !main.Elsewhere
		}
	}
	for rootdir := range subset {
		if subset[rootdir] && !whole[rootdir] {
			return true
		}
		unsure = unsure || subset[rootdir] && x.isStale(lastWhole)
	}
	if !unsure || slices.ContainsFunc(tests, func(t *snapshot.Test) bool { return t.Status.Failing() || t.Outdated }) {
		return false
	}
	ran := map[string]map[string]bool{}
	for _, test := range tests {
		if path := test.Target.File; path != "" && test.Report.Pytest {
			if ran[path] == nil {
				ran[path] = map[string]bool{}
			}
			ran[path][result.Function(test.Name)] = true
		}
	}
	if project := x.today.project; lastWhole >= 0 && x.today.settled {
		past := project.Code.Past()
		changes, _ := past.Changes(x.Runs[lastWhole].Code.Version, past.Latest())
		for _, change := range changes {
			path := filepath.Join(project.Root, change.Path)
			if ran[path] == nil && result.IsPytestFile(filepath.Base(path)) {
				ran[path] = map[string]bool{}
			}
		}
	}
	return x.Finder.HasOtherPytestTests(ran)
}
