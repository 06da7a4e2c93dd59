package collate

import (
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// leftOut lists the last result of each known test that no current run had, where that is no failure.
func (x *collator) leftOut() (tests []*snapshot.Test) {
	shown := make([]bool, len(x.Keys))
	for _, source := range x.Reports {
		for i, id := range source.ids {
			shown[id] = shown[id] || source.Tests[i].Presence != snapshot.Overruled
		}
	}
	for i := range x.Keys {
		key, id := &x.Keys[i], history.ID(i)
		if shown[id] || key.Name == result.CollectionError {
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
			History: x.window(entries, owner.History.MaxBuilds).entries, Entry: last, Presence: snapshot.Absent,
		})
	}
	return tests
}
