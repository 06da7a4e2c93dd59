package judge

import (
	"slices"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/source/code"
)

// Standing lists a test's last result in each series, newest first, without the failures that a pass in another series
// has ended. A failure stands beside a later skip until the code has changed.
func Standing(t timeline.Runs, entries timeline.History) (standing []timeline.Entry) {
	settled, lastSkip := map[int]bool{}, map[int]timeline.Entry{}
	for i, entry := range slices.Backward(entries) {
		series := t.Series(entry)
		skip, wasSkipped := lastSkip[series]
		var stands bool
		switch {
		case settled[series]:
			continue
		case entry.Failing():
			stands = !endedElsewhere(t, entries, i) && (!wasSkipped || !t.MayDrop(entry, skip))
		case !wasSkipped:
			stands, lastSkip[series] = true, entry
		}
		if settled[series] = entry.Decided(); stands {
			standing = append(standing, entry)
		}
	}
	return standing
}

// endedElsewhere reports whether a later run passed the test on changed code.
// That says nothing if the two series have disagreed on the same code, as two versions of Python may.
func endedElsewhere(t timeline.Runs, entries timeline.History, failure int) bool {
	for i := failure + 1; i < len(entries); i++ {
		if entries[i].Passing() && t.Changed(entries[failure], entries[i]) &&
			!disagree(t, entries[:i+1], t.Series(entries[failure]), t.Series(entries[i])) {
			return true
		}
	}
	return false
}

// disagree reports whether the test failed in one series and passed in the other on the same code.
func disagree(t timeline.Runs, entries timeline.History, one, other int) bool {
	type seen struct {
		version code.Version
		series  int
		failing bool
	}
	met := map[seen]bool{}
	for _, entry := range entries {
		run := &t[entry.Run()]
		inEither := run.Series == one || run.Series == other
		if !inEither || run.Code.Version == 0 || !entry.Decided() {
			continue
		}
		opposite := one
		if run.Series == one {
			opposite = other
		}
		if met[seen{run.Code.Version, opposite, !entry.Failing()}] {
			return true
		}
		met[seen{run.Code.Version, run.Series, entry.Failing()}] = true
	}
	return false
}
