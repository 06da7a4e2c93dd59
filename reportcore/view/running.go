package view

import (
	"fmt"
	"slices"
	"sync"

	"pytest-report-lsp/reportcore/snapshot"
)

// IsRunning reports whether a run is going on.
func (v *View) IsRunning() bool { return v.Summary.Running.Runs > 0 }

// progress is "running 120/266", with no total where the log gives none.
func (v *View) progress() string {
	p := v.Summary.Running
	if p.Planned == 0 {
		return fmt.Sprintf("running %d", p.Done)
	}
	return fmt.Sprintf("running %d/%d", p.Done, p.Planned)
}

// runningText is "running 120/266 · 2 failing". A failure of the last run counts until its test has run again.
func (v *View) runningText() string {
	if v.Summary.Failing() == 0 {
		return v.progress()
	}
	return fmt.Sprintf("%s%s%d failing", v.progress(), Dot, v.Summary.Failing())
}

// Continues reports whether a snapshot differs from another only in how far their runs have come.
func Continues(before, now *snapshot.Snapshot) bool {
	return before != nil && before.Overlay != nil && now.Overlay != nil && before.Overlay.Base == now.Overlay.Base
}

// Advance returns the view of a snapshot that Continues this one, and the files whose marks may differ.
// It takes over what v has worked out, so v must not be used again.
func (v *View) Advance(s *snapshot.Snapshot) (next *View, changed []string) {
	next = new(*v)
	next.Snapshot = s
	if slices.Equal(v.Overlay.Tests, s.Overlay.Tests) {
		return next, nil
	}
	onDisk := next.On(s.Sources.Get)
	next.files = sync.OnceValue(onDisk.indexFiles)
	times := make(map[*snapshot.Test]int, len(s.Notable))
	both := slices.Concat(s.Notable, v.Notable)
	for _, test := range both {
		times[test]++
	}
	for _, test := range both {
		if times[test] == 1 {
			changed = append(changed, filesMarkedBy(test)...)
		}
	}
	return next, changed
}

// filesMarkedBy lists the files in which a test can have a part in a mark.
func filesMarkedBy(test *snapshot.Test) []string {
	var paths []string
	if test.Target.File != "" {
		paths = append(paths, test.Target.File)
	}
	paths = append(paths, test.Report.Path)
	for _, frame := range test.Target.Known().Frames {
		paths = append(paths, frame.Origin.Path)
	}
	if test.Breakage != nil {
		for _, hunk := range test.Breakage.Hunks {
			paths = append(paths, hunk.Path)
		}
	}
	return paths
}

// withRunning puts the results of the runs that are going on among a file's tests.
func (v *View) withRunning(path string, tests []*snapshot.Test) []*snapshot.Test {
	if v.Overlay == nil {
		return tests
	}
	newer := slices.DeleteFunc(slices.Clone(v.Overlay.Tests), func(t *snapshot.Test) bool { return t.Target.File != path })
	return slices.DeleteFunc(slices.Clone(snapshot.Over(tests, newer)), func(t *snapshot.Test) bool { return t.Presence == snapshot.Overruled })
}
