package collate

import (
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// LastResults implements snapshot.Past. Any goroutine may call it, so it reads only what never changes: keys, histories and owners.
func (c Collation) LastResults(wanted func(path, name string) bool) (tests []*snapshot.Test) {
	x := *c.x // Its memory of the last file is this call's own.
	for i := range x.Keys {
		key, id := &x.Keys[i], history.ID(i)
		if key.Name == result.CollectionError || !wanted(x.pathOf(key), key.Name) {
			continue
		}
		entries := x.remembered(id)
		if len(entries) == 0 {
			continue
		}
		last := entries[len(entries)-1]
		owner := x.owners[last.Run()]
		if last.Outcome().Failing() || owner == nil || owner.Fallback() || !owner.History.Enabled {
			continue
		}
		tests = append(tests, &snapshot.Test{
			Case: x.storedCase(nil, id, last.Outcome()), Key: key, Report: owner.Report, Target: x.targetOf(owner, key, last),
			History: x.Runs.Window(entries, owner.History.MaxBuilds), Entry: last, Presence: snapshot.Absent,
		})
	}
	return tests
}
