package judge

import (
	"slices"

	"pytest-report-lsp/reportcore/code"
)

// Standing lists a test's last outcome in each series, newest first, without
// the failures that a pass in another series has ended.
func (t Timeline) Standing(trail Trail) (standing []Entry) {
	met := map[int]bool{}
	for i, entry := range slices.Backward(trail) {
		if met[t.Series(entry)] {
			continue
		}
		met[t.Series(entry)] = true
		if !entry.failing() || !t.endedElsewhere(trail, i) {
			standing = append(standing, entry)
		}
	}
	return standing
}

// endedElsewhere reports whether a later run passed the test on changed code.
// That says nothing if the two series have disagreed on the same code, as two versions of Python may.
func (t Timeline) endedElsewhere(trail Trail, failure int) bool {
	for i := failure + 1; i < len(trail); i++ {
		if trail[i].passing() && t.Changed(trail[failure], trail[i]) &&
			!t.disagree(trail[:i+1], t.Series(trail[failure]), t.Series(trail[i])) {
			return true
		}
	}
	return false
}

// disagree reports whether the test failed in one series and passed in the other on the same code.
func (t Timeline) disagree(trail Trail, one, other int) bool {
	type seen struct {
		version code.Version
		series  int
		failing bool
	}
	met := map[seen]bool{}
	for _, entry := range trail {
		run := &t[entry.Run()]
		if run.Code.Version == 0 || run.Series != one && run.Series != other || !entry.decided() {
			continue
		}
		if met[seen{run.Code.Version, one + other - run.Series, !entry.failing()}] {
			return true
		}
		met[seen{run.Code.Version, run.Series, entry.failing()}] = true
	}
	return false
}

// ChangedSince reports whether any run after an entry's was on changed code.
func (t Timeline) ChangedSince(entry Entry) bool {
	for later := len(t) - 1; later > entry.Run(); later-- {
		if t.Changed(entry, NewEntry(later, 0)) {
			return true
		}
	}
	return false
}
