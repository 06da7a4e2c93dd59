package collate

import (
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// LastPasses implements snapshot.Past. Any goroutine may call it, so it reads only what never changes: keys, trails and owners.
func (c Collation) LastPasses(path string) (passes []*snapshot.Test) {
	x, file, inFile := c.x, "", false
	for id := range x.Keys {
		key := &x.Keys[id]
		if key.File != file {
			file, inFile = key.File, x.Path(*key) == path
		}
		trail := x.Trail(history.ID(id))
		if !inFile || len(trail) == 0 || key.Ambiguous() {
			continue
		}
		last := trail[len(trail)-1]
		owner := x.owners[last.Run()]
		if !last.Outcome().Passing() || last.Outcome()&result.Unsure != 0 || !hasPast(owner) {
			continue
		}
		passes = append(passes, &snapshot.Test{
			Case: &result.Case{Suite: key.File, Name: key.Name, Status: last.Outcome().Status()},
			Key:  key, Report: owner.Report, Trail: trail, Entry: last, Presence: snapshot.Absent,
			Target: locate.Target{File: path, Class: key.Scope, Certainty: locate.Named, Language: languageOf(owner, key.File)},
		})
	}
	return passes
}

// LastResults implements snapshot.Past.
func (c Collation) LastResults(wanted func(path, name string) bool) (tests []*snapshot.Test) {
	x := c.x
	for i, key := range x.Keys {
		if key.Name == result.CollectionError || !wanted(x.Path(key), key.Name) {
			continue
		}
		id := history.ID(i)
		trail := x.remembered(id)
		if len(trail) == 0 {
			continue
		}
		last := trail[len(trail)-1]
		owner := x.owners[last.Run()]
		if last.Outcome().Failing() || !hasPast(owner) {
			continue
		}
		test := x.newTest(owner, id, last, x.storedCase(nil, id, last.Outcome()))
		test.Trail, test.Presence = x.window(trail, owner.History.MaxBuilds).trail, snapshot.Absent
		tests = append(tests, &test)
	}
	return tests
}

// hasPast reports whether the earlier runs of a report, which may be nil, are to be shown.
func hasPast(owner *Source) bool { return owner != nil && !owner.Fallback() && owner.History.Enabled }
