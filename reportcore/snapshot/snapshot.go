// Package snapshot is everything known after one load. Nothing in a Snapshot
// changes once it is handed out, so any goroutine can read it.
package snapshot

import (
	"time"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/input/format/htmlreporter"
	"pytest-report-lsp/reportcore/input/format/lastfailed"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/source"
)

// Snapshot is the result of one load.
type Snapshot struct {
	Folders []Folder
	Reports []*Report // all that were found, unreadable ones too
	Roots   []Root
	// Selected is the path of the report or root that the view is narrowed to, or empty.
	Selected string
	// Tests are those of the reports on show, in report order. A test in two reports is here once.
	Tests []*Test
	// Notable are the Tests that fail, are carried, or have a verdict.
	Notable []*Test
	// Pasts, one for each project, know of the tests that the current runs left out.
	Pasts   []Past
	Summary Summary
	Comparison
	// Problems are what the user should be told, a line each.
	Problems []string
	Missing  bool          // a configured path leads to no report
	Passed   []find.Passed // files that were looked at and are no reports
	// Partial is set while history is still being read.
	Partial bool
	// ReadingCode is set while the code that a new run saw is being read and compared. Another snapshot follows.
	ReadingCode bool
	// Overlay is set while a run is going on. Notable and Summary have its results, and Tests may lack them.
	Overlay *Overlay
	// Sources are the files on disk, which the next load brings up to date.
	Sources *source.Cache
}

// Past answers from a project's history, and only when asked.
type Past interface {
	// LastResults lists the wanted tests whose last result is no failure, each as Absent and with its history.
	LastResults(wanted func(path, name string) bool) []*Test
}

// Folder is one workspace folder.
type Folder struct {
	Path string // with symbolic links resolved
	// Project is the top of the checkout or Python project that holds the folder, or else the folder.
	Project string
	settings.Loaded
}

// Projects lists the project of each folder.
func Projects(folders []Folder) (projects []string) {
	for _, folder := range folders {
		projects = append(projects, folder.Project)
	}
	return projects
}

// Summary counts the tests on show.
type Summary struct {
	result.Counts
	Carried int `json:"carried"`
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
	Files       []roots.File // of a live or selected root; their results are in Reports
	Exploration *Exploration // of any other; nil until it has been explored
	Scanning    bool
}

// Report is one report file and its history.
type Report struct {
	Description
	Format      string // empty when the file has never been readable
	Pytest      bool   // pytest wrote it
	Rootdir     string
	Environment string    // of its last run, where that names one
	Start       time.Time // when it ran
	Dated       bool      // false when Start is only the time of the file
	Coverage    *float64
	Interrupted bool
	RunSince    bool // pytest has run since, and wrote no report
	// StoppedAtFailure is set when its run left tests out because one had failed.
	StoppedAtFailure bool

	// Runs are the whole project's. Window has the indexes of this report's own, oldest first.
	Runs   timeline.Runs
	Window []int
	Latest result.Instant // the Order of the project's last run
	// Builds has the name of the build that each of Runs is of, or "". It is nil when none is of a build.
	Builds     []string
	Whole      []int    // those of Window that are known to have had every test, however few
	Unfinished []int    // those that were interrupted
	Omitted    int      // runs older than the window
	Unreadable []string // archives, each with its cause

	// Superseded is set when the report's last run is shown under another report, or has been replaced there.
	Superseded bool
	// Companions are the other files of the run that is shown under this one.
	Companions []*Report
	// Tests are the run's, in its order, then those that were not in it but still matter.
	Tests []Test
}

// Description is what is known of a report without reading its tests.
type Description struct {
	Path    string
	Name    string // the path without a time stamp or a build's number, which lasts from run to run
	Label   string
	Build   string // the name of the CI build that the file is in, or empty
	Origin  string // how it was found
	Named   bool   // the user named this very file
	Unasked bool   // the file is outside the workspace, and the user did not name it
	HTML    string // the plugin's HTML report, or empty
	// Problem is why the file cannot be read. Any Tests are then the last good ones.
	Problem string
	Shown   bool

	History           settings.History
	ShowErrorSnippets bool
	MaxErrorLength    int
}

// Fallback reports whether this is only pytest's own list of failed tests.
func (r *Report) Fallback() bool { return r.Format == lastfailed.Name }

// BuildOf is the name of the build that one of Runs is of, or empty.
func (r *Report) BuildOf(run int) string {
	if r.Builds == nil {
		return ""
	}
	return r.Builds[run]
}

// FindHTML looks for the plugin's HTML report now. It is written last, so it may have come since the load.
func (r *Report) FindHTML() string {
	if r.Format != htmlreporter.Name {
		return ""
	}
	return find.Candidate{Path: r.Path, Unasked: r.Unasked}.HTML()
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
	for _, report := range s.Shown() {
		s.Summary.Interrupted = s.Summary.Interrupted || report.Interrupted
		s.Summary.RunSince = s.Summary.RunSince || report.RunSince && !report.Fallback()
	}
	for _, test := range tests {
		s.Summary.count(test, 1)
		if test.IsNotable() {
			s.Notable = append(s.Notable, test)
		}
	}
}

// count adds a test once, or with -1, takes it away.
func (s *Summary) count(test *Test, times int) {
	switch test.Presence {
	case InRun:
		s.AddTimes(test.Status, int(test.Retries), times)
		s.Duration += time.Duration(times) * test.Duration
	case Carried:
		s.Carried += times
	case Absent, Overruled:
	}
}
