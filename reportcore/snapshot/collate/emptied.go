package collate

import (
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/source/lang"
)

// adoptEmptied is for a runner that empties its folder of reports at each run. A report that
// is missing there, and older than all that are left, was removed by a run of other classes.
// Its failures are carried under a report of that run.
func (x *collator) adoptEmptied() {
	folderOf := func(run int) string { return filepath.Dir(x.Sessions[run].Records[0].Report) }
	oldest := map[string]int{} // current run, by folder
	for run, session := range slices.Backward(x.Sessions) {
		if session.Current && x.owners[run] != nil && lang.EmptiedByEachRun(folderOf(run)) {
			oldest[folderOf(run)] = run
		}
	}
	for run := 0; run < len(x.Sessions) && len(oldest) > 0; run++ {
		if survivor := oldest[folderOf(run)]; x.owners[run] == nil && run < survivor &&
			x.Sessions[run].Records[0].Written < x.Sessions[survivor].Records[0].Start {
			x.owners[run] = x.owners[survivor]
		}
	}
}
