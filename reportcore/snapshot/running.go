package snapshot

import (
	"slices"

	"pytest-report-lsp/reportcore/result"
)

// Progress adds up the runs that are going on.
type Progress struct {
	Runs    int `json:"runs"`
	Done    int `json:"done"`
	Planned int `json:"planned"` // zero unless every run has said
}

// Overlay is what the runs that are going on have changed of a loaded snapshot.
type Overlay struct {
	Base    *Snapshot
	Reports []*Report // one for each run, with no Tests
	// Tests take the places of the base's with the same keys, or have none there. They are in the order of their arrival.
	Tests []*Test
	// Interim is set on a snapshot that is only for its failures. One for the status follows soon.
	Interim bool
}

// Swap is a test's result before the runs that are going on, which may be nil, and now.
type Swap struct{ Before, Now *Test }

// With returns the snapshot with runs going on. It shares the Tests, so it costs nothing for a test that only passes.
// quiet is what such tests change of the counts.
func (s *Snapshot) With(progress Progress, reports []*Report, swaps []Swap, quiet result.Counts) *Snapshot {
	now := *s
	now.Overlay = &Overlay{Base: s, Reports: reports}
	now.Summary.Running, now.Summary.RunSince, now.Summary.Stale = progress, false, false
	now.Summary.Interrupted = slices.ContainsFunc(s.Shown(), func(r *Report) bool { return r.Interrupted && !now.isReplacing(r) })
	now.Summary.Merge(quiet)
	now.Reports = slices.Clip(s.Reports)
	for _, report := range reports {
		if !slices.ContainsFunc(now.Reports, func(other *Report) bool { return other.Name == report.Name }) {
			now.Reports = append(now.Reports, report)
		}
	}
	replaced := make(map[*Test]*Test, len(swaps))
	for _, swap := range swaps {
		now.Overlay.Tests = append(now.Overlay.Tests, swap.Now)
		now.Summary.count(swap.Now, 1)
		if swap.Before != nil {
			now.Summary.count(swap.Before, -1)
			replaced[swap.Before] = swap.Now
		}
	}
	now.Notable = make([]*Test, 0, len(s.Notable)+len(swaps))
	for _, test := range slices.Concat(s.Notable, now.Overlay.Tests) {
		if replaced[test] == nil && test.IsNotable() {
			now.Notable = append(now.Notable, test)
		}
	}
	return &now
}

// Over returns tests with some of an Overlay's in their places.
func Over(tests, newer []*Test) []*Test {
	if len(newer) == 0 {
		return tests
	}
	waiting := make(map[result.TestKey]*Test, len(newer))
	for _, test := range newer {
		waiting[*test.Key] = test
	}
	tests = slices.Clone(tests)
	for i, test := range tests {
		if now := waiting[*test.Key]; now != nil {
			tests[i] = now
			delete(waiting, *test.Key)
		}
	}
	for _, test := range newer {
		if waiting[*test.Key] != nil {
			tests = append(tests, test)
		}
	}
	return tests
}

// IsWriting reports whether a run is writing a report's next results.
func (s *Snapshot) IsWriting(report *Report) bool {
	return s.Overlay != nil && slices.ContainsFunc(s.Overlay.Reports, func(r *Report) bool { return r.Name == report.Name })
}

// isReplacing reports whether a run is writing the next results of a report, or of the one that its run is shown under.
func (s *Snapshot) isReplacing(report *Report) bool {
	return slices.ContainsFunc(s.Reports, func(r *Report) bool {
		return (r == report || slices.Contains(r.Companions, report)) && s.IsWriting(r)
	})
}

// TestsOf lists a report's results, with those of a run that is going on in their places.
func (s *Snapshot) TestsOf(report *Report) []*Test {
	tests := make([]*Test, len(report.Tests))
	for i := range tests {
		tests[i] = &report.Tests[i]
	}
	if !s.IsWriting(report) {
		return tests
	}
	var newer []*Test
	for _, shown := range s.Overlay.Tests {
		for _, test := range append([]*Test{shown}, shown.Others...) {
			if test.Report.Name == report.Name && slices.Contains(s.Overlay.Reports, test.Report) {
				newer = append(newer, test)
			}
		}
	}
	return Over(tests, newer)
}
