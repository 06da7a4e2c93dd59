package snapshot

import (
	"time"

	"pytest-report-lsp/reportcore/past/ran"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
)

// Report is one report file and its history.
type Report struct {
	Description
	Format      string // empty when the file has never been readable
	Pytest      bool   // pytest wrote it
	Can         result.Abilities
	Rootdir     string
	Environment string    // of its last run, where that names one
	Start       time.Time // when it ran
	Dated       bool      // false when Start is only the time of the file
	Coverage    *float64
	Interrupted bool
	RunSince    bool // pytest has run since, and wrote no report
	// StoppedAtFailure is set when its run left tests out because one had failed.
	StoppedAtFailure bool

	// Ran and Planned say how far its last run got. Planned is zero when it is not known.
	Ran, Planned int
	// DiedIn is the node id of the test that an interrupted run was in, or empty.
	DiedIn string
	// Failure says why its last run failed, when no test did.
	Failure string
	// Running is of the runs that are writing its next results.
	Running Progress

	// Runs are the whole project's. Window has the indexes of this report's own, oldest first.
	Runs   timeline.Runs
	Window []int
	Latest result.Instant // the Order of the project's last run
	// Records say what the tests of the project's runs ran. Each is read when it is first asked for.
	Records *ran.Records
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
	Name    string // the path without a time stamp or a build's name, which lasts from run to run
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
func (r *Report) Fallback() bool { return r.Can.OnlyFailures }

// BuildOf is the name of the build that one of Runs is of, or empty.
func (r *Report) BuildOf(run int) string {
	if r.Builds == nil {
		return ""
	}
	return r.Builds[run]
}

// Downloaded reports whether the file is of a build or of a run elsewhere, as one in a zip is.
func (r *Report) Downloaded() bool {
	return r.Build != "" || len(r.Window) > 0 && r.Runs[r.Window[len(r.Window)-1]].Elsewhere
}
