// Package snapshot is everything known after one load. Nothing in a Snapshot
// changes once it is handed out, so any goroutine can read it.
package snapshot

import (
	"time"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/format/htmlreporter"
	"pytest-report-lsp/reportcore/format/lastfailed"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/roots"
	"pytest-report-lsp/reportcore/settings"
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
	Summary Summary
	// Problems are what the user should be told, a line each.
	Problems []string
	Missing  bool              // a configured path leads to no report
	Passed   []discover.Passed // files that were looked at and are no reports
	// Partial is set while history is still being read.
	Partial bool
	// Sources are the files on disk, which the next load brings up to date.
	Sources *source.Cache
}

// Folder is one workspace folder.
type Folder struct {
	Path string // with symbolic links resolved
	settings.Loaded
}

// Summary counts the tests on show.
type Summary struct {
	result.Counts
	Carried  int           `json:"carried"`
	Duration time.Duration `json:"-"`
}

// Root is a configured folder of reports.
type Root struct {
	roots.Root
	Files       []roots.File       // of a live or selected root; their results are in Reports
	Exploration *roots.Exploration // of any other; nil until it has been explored
	Scanning    bool
}

// Report is one report file and its history.
type Report struct {
	Description
	Format   string // empty when the file has never been readable
	Pytest   bool   // pytest wrote it
	Rootdir  string
	Start    time.Time // when it ran
	Dated    bool      // false when Start is only the time of the file
	Coverage *float64
	// Timeline holds every build that a Trail refers to. The last Builds of them are the window.
	Timeline   history.Timeline
	Builds     int
	Omitted    int      // builds older than the window
	Unreadable []string // archives, each with its cause
	// Tests are the run's, in its order, then those that were not in it but still matter.
	Tests []Test
	// Earlier are the other tests that were not in the run. They can overrule
	// another report's old failure, so they are kept when there are several reports.
	Earlier []Test
}

// Description is what is known of a report without reading its tests.
type Description struct {
	Path   string
	Label  string
	Origin string // how it was found
	Named  bool   // the user named this very file
	// Scope keeps apart other runners' tests of one name in reports that a mapping tells apart.
	Scope string
	HTML  string // the plugin's HTML report, or empty
	// Problem is why the file cannot be read. Any Tests are then the last good ones.
	Problem string
	Shown   bool

	History           settings.History
	ShowErrorSnippets bool
	MaxErrorLength    int
}

// Fallback reports whether this is only pytest's own list of failed tests.
func (r *Report) Fallback() bool { return r.Format == lastfailed.Name }

// FindHTML looks for the plugin's HTML report now. It is written last, so it may have come since the load.
func (r *Report) FindHTML() string {
	if r.Format != htmlreporter.Name {
		return ""
	}
	return discover.HTML(r.Path)
}

// Window is the builds that count as the report's history, oldest first.
func (r *Report) Window() history.Timeline { return r.Timeline[len(r.Timeline)-r.Builds:] }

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
	// The tree also has each report's own sighting of a merged test.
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
	for _, test := range tests {
		switch test.Presence {
		case InRun:
			s.Summary.Add(test.Status, int(test.Retries))
			s.Summary.Duration += test.Duration
		case Carried:
			s.Summary.Carried++
		case Absent:
		}
		if test.Status.Failing() || test.Verdict != history.NoVerdict {
			s.Notable = append(s.Notable, test)
		}
	}
}
