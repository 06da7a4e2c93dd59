// Package snapshot is everything known after one load. Nothing in a Snapshot
// changes once it is handed out, so any goroutine can read it.
package snapshot

import (
	"time"

	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/disk"
)

// Snapshot is the result of one load.
type Snapshot struct {
	Folders []settings.Folder
	Reports []*Report // all that were found, unreadable ones too
	Roots   []Root
	// Selected is the path of the report or root that the view is narrowed to, or empty.
	Selected string
	// Tests are the known ones, in report order, also those that the last run left out.
	// A test in two reports is here once.
	Tests []*Test
	// Notable are the Tests that fail, are carried, or have a verdict.
	Notable []*Test
	// FailedRuns are the runs whose exit status says failure, though no test does.
	FailedRuns []FailedRun
	Summary    Summary
	Comparison
	// Problems are what the user should be told, a line each.
	Problems []string
	Missing  bool // a configured path leads to no report
	Passed   []OtherFile
	// Partial is set while history is still being read.
	Partial bool
	// ReadingCode is set while the code that a new run saw is being read and compared. Another snapshot follows.
	ReadingCode bool

	// Text and Reruns answer what only a view knows to ask. They are a view's only way to the disk.
	Text   source.Lookup // the source files as they are saved
	Reruns Reruns
	// Sources is the cache behind Text, for a server to ask whether a file has been saved since.
	Sources *source.Cache
}

// Reruns gives the commands that run tests again. finder places the tests in the text that the user sees.
// brief says that finder is used for too short a time for anything on disk to change, as for one export.
// Such commands are to be shared, so none of them is a witnessed one.
type Reruns func(finder *lang.Finder, brief bool, tests []*Test) []rerun.Command

// OtherFile is a file that was looked at and is no report.
type OtherFile struct{ Path, Reason string }

// Progress adds up runs that are going on.
type Progress struct {
	Runs    int `json:"runs"`
	Done    int `json:"done"`
	Planned int `json:"planned"` // zero unless every run has said
}

// Add counts more runs.
func (p *Progress) Add(more Progress) {
	unplanned := p.Runs > 0 && p.Planned == 0 || more.Runs > 0 && more.Planned == 0
	p.Runs, p.Done, p.Planned = p.Runs+more.Runs, p.Done+more.Done, p.Planned+more.Planned
	if unplanned {
		p.Planned = 0
	}
}

// Summary counts the tests on show.
type Summary struct {
	result.Counts
	Outcome Outcome `json:"outcome"`
	Carried int     `json:"carried"`
	// Outdated and Unaffected count the known tests, also those that the last run left out.
	Outdated   int `json:"outdated"`
	Unaffected int `json:"unaffected"`
	// Subset is set when some of the project's tests have never run.
	Subset bool `json:"subset"`
	// Interrupted is set when a current run did not end by itself.
	Interrupted bool `json:"interrupted"`
	// RunSince is set when pytest has run since the reports were written, and wrote none.
	RunSince bool `json:"runSince"`
	// Stale is set when the code differs from that of the last run.
	Stale    bool          `json:"stale"`
	Running  Progress      `json:"running,omitzero"`
	Duration time.Duration `json:"-"`
}

// Root is a configured folder of reports.
type Root struct {
	roots.Root
	Files []roots.File
	// Explored is the load of the root's last exploration. It is nil for a root that has had none, and for one that
	// is live or selected, whose results are among the workspace's own.
	Explored   *Snapshot
	ExploredAt time.Time
	Scanning   bool
}

// Problems are those of the root's last exploration.
func (r *Root) Problems() []string {
	if r.Explored == nil {
		return nil
	}
	return r.Explored.Problems
}

// Settings are those of the first folder, for whatever is not about one report.
func (s *Snapshot) Settings() settings.Settings {
	if len(s.Folders) == 0 {
		return settings.Default()
	}
	return s.Folders[0].Settings
}

// Shown lists the reports on show that have been read.
func (s *Snapshot) Shown() (shown []*Report) {
	for _, report := range s.Reports {
		if report.Shown && report.Format != "" {
			shown = append(shown, report)
		}
	}
	return shown
}

// Find returns the test with an ID, or nil.
func (s *Snapshot) Find(id string) *Test {
	for _, tests := range [][]*Test{s.Notable, s.Tests} {
		for _, test := range tests {
			if test.ID() == id {
				return test
			}
		}
	}
	// The tree also has each series' own result.
	for _, report := range s.Reports {
		for i := range report.Tests {
			if test := &report.Tests[i]; test.ID() == id {
				return test
			}
		}
	}
	return nil
}

// SetTests fills in Tests and what follows from them.
func (s *Snapshot) SetTests(tests []*Test) {
	s.Tests = tests
	sum := &s.Summary
	for _, report := range s.Shown() {
		sum.Interrupted = sum.Interrupted || report.Interrupted
		sum.RunSince = sum.RunSince || report.RunSince && !report.Fallback()
		sum.Running.Add(report.Running)
		if report.Failure != "" {
			s.FailedRuns = append(s.FailedRuns, FailedRun{report, report.Failure, report.Start})
		}
	}
	for _, test := range tests {
		counted := test
		if test.Presence == Carried {
			sum.Carried++
			// It may be in the last run all the same, as a skip or with other options.
			if inRun := test.Results(); len(inRun) > 0 {
				counted = inRun[0]
			}
		}
		if counted.Presence == InRun {
			sum.Add(counted.Status, int(counted.Retries))
			sum.Duration += counted.Duration
		}
		if test.Outdated {
			sum.Outdated++
		} else if test.Unaffected {
			sum.Unaffected++
		}
		if test.IsNotable() {
			s.Notable = append(s.Notable, test)
		}
	}
}

// FolderOf is the workspace folder that holds a test, or else the first.
func (s *Snapshot) FolderOf(test *Test) string {
	for _, folder := range s.Folders {
		if disk.Within(folder.Path, test.Target.File) {
			return folder.Path
		}
	}
	if len(s.Folders) == 0 {
		return ""
	}
	return s.Folders[0].Path
}
