// Package result is what every report format is read into: a Run of Cases.
// It imports nothing of ours.
package result

import (
	"errors"
	"iter"
	"strings"
	"time"
)

// ErrNotReport marks input that is some other kind of file, as opposed to a
// report that is cut short or damaged. Readers wrap it with the reason.
var ErrNotReport = errors.New("not a test report")

// MaxCases is the most test cases that a reader accepts from one file.
const MaxCases = 2_000_000

// CollectionError is the Name of a case that stands for a file, class or
// folder that pytest could not collect.
const CollectionError = "(collection error)"

// Naming says how a run's suites lead to source files.
type Naming uint8

const (
	// Foreign suites are whatever another runner calls a group of tests.
	Foreign Naming = iota
	// PytestPath suites are file paths from pytest's rootdir.
	PytestPath
	// PytestDotted suites are a module path and its classes, joined by dots.
	PytestDotted
	// PytestNodeID suites are file paths from pytest's rootdir, and Extra.Class has the classes.
	PytestNodeID
)

// Run is one report file: one run of a test suite.
type Run struct {
	Format   string // "pytest-html-reporter", "junit", "cppunit", "mapped", "report-log" or "pytest-cache"
	Naming   Naming
	Start    time.Time // zero when the report does not say
	Coverage *float64  // percent
	// Elapsed is the length of the session, where the report gives it.
	Elapsed time.Duration
	// Environment is the name of the interpreter or tox environment, where the report has one.
	Environment string
	// Archived is set when the writer moves each earlier run to an archive folder beside the report.
	Archived    bool
	Interrupted bool     // it did not end by itself
	Problems    []string // what was odd in a file that could still be read
	Cases       []Case   // in run order
	// SectionEnds are the indexes of the cases before which the report starts another group.
	SectionEnds []int

	// The rest is known only of a report log.

	ID     string // that of the witness's note, if the run has one
	Commit string
	// Ends has the time from Start to each case's result. It is nil where the log gives none.
	Ends []time.Duration
	// Workers names the xdist worker of each case. It is nil for a run with none.
	Workers []string
	// Starting is the node id of a test that began and has no result: the one that the run is in, or died in.
	Starting string
	// Failure says why the runner's exit status is a failure, when no test's result is.
	Failure string

	Rootdir    string // as the machine that ran it spells it
	Planned    int    // the number of tests that were to run; zero when not known
	Subset     bool   // paths or options, such as -x, left it only some of the project's tests
	Unfinished bool   // the log has no end: the run is going on, or its process died
	Host       string // the machine that ran it, where the log names one
	Process    int    // the id of pytest's process on Host, which was alive at Start; zero when not known
	// LockedOn names the running kernel on which the run holds a lock on its log, if it does.
	LockedOn string
	// StoppedAtFailure is set when it ended by itself before its last test, as with -x.
	StoppedAtFailure bool
	// Deselected is set when it left out some of the tests that it collected.
	Deselected bool
}

// Tests yields the cases by their index among the tests, passing over those at the sorted indexes of attempts.
func (r *Run) Tests(attempts []int32) iter.Seq2[int, *Case] {
	return func(yield func(int, *Case) bool) {
		passed := 0
		for i := range r.Cases {
			if passed < len(attempts) && int(attempts[passed]) == i {
				passed++
			} else if !yield(i-passed, &r.Cases[i]) {
				return
			}
		}
	}
}

// Attempts counts the cases, among those at some indexes, that have another's name.
func (r *Run) Attempts(of *Case, indexes []int32) (count int32) {
	for _, i := range indexes {
		if r.Cases[i].Name == of.Name && r.Cases[i].Suite == of.Suite {
			count++
		}
	}
	return count
}

// Case is the result of one test.
type Case struct {
	Suite string // see Naming
	Name  string // with any parameter id
	// Message is the raw error or skip text with its traceback. Colour codes
	// are real escape sequences, however the file spelt them.
	Message  string
	Duration time.Duration // zero when not recorded
	Retries  int32         // attempts minus one
	Status   Status
	Extra    *Extra // nil for most cases: read it through More
}

// Extra holds the fields that few reports fill in.
type Extra struct {
	// Class is the test's classes joined by "::", where the format gives them
	// apart from the suite.
	Class       string    `json:"class,omitempty"`
	Headline    string    `json:"headline,omitempty"` // the report's own short form of Message
	FailureType string    `json:"failureType,omitempty"`
	File        string    `json:"file,omitempty"` // as the report spells it
	Line        int       `json:"line,omitzero"`  // 1-based; zero when not given
	Owners      []string  `json:"owners,omitempty"`
	Severity    string    `json:"severity,omitempty"`
	Time        time.Time `json:"time,omitzero"` // when this case ran
	// Output is what a failing test printed and logged. It can hold secrets.
	Output string `json:"output,omitempty"`
	// Actual and Expected are the left and right sides of the == that failed.
	Actual   string `json:"actual,omitempty"`
	Expected string `json:"expected,omitempty"`
	// Attempt is the last failed attempt of a test that was retried, where the report has it.
	Attempt *Case `json:"-"`
}

// More returns the case's rare fields, all zero when it has none.
func (c *Case) More() Extra {
	if c.Extra == nil {
		return Extra{}
	}
	return *c.Extra
}

// Function is a test's name without its parameter id.
func Function(name string) string {
	function, _, _ := strings.Cut(name, "[")
	return function
}

// WithoutGroup drops the "@group" that xdist's --dist loadgroup appends to a name. An @ in a parameter id stays.
func WithoutGroup(name string) string {
	end := strings.LastIndexByte(name, ']') + 1
	if at := strings.IndexByte(name[end:], '@'); at >= 0 && end+at > 0 {
		return name[:end+at]
	}
	return name
}

// Shortened returns a copy whose long texts have been through shorten.
func (e Extra) Shortened(shorten func(string) string) *Extra {
	for _, text := range []*string{&e.Headline, &e.Output, &e.Actual, &e.Expected} {
		*text = shorten(*text)
	}
	return &e
}

// Size is the length of those texts together.
func (e Extra) Size() int { return len(e.Headline) + len(e.Output) + len(e.Actual) + len(e.Expected) }

// Abilities are what a format can do. Other packages ask these, and never a format's name.
type Abilities struct {
	// Detail ranks the files of one run: the more a format knows of each test, the higher.
	Detail int
	// Grows is set when the file is written while its run goes on, and so is dated by its tests.
	Grows bool
	// LosesResults is set when tests that ran can be missing, as those of a worker that died.
	LosesResults bool
	// OnlyFailures is set for a list of failing tests, which says nothing of the others and has no error text.
	OnlyFailures bool
	// HasPage is set when its writer puts an HTML page beside it.
	HasPage bool
}

// IsPytestFile reports whether pytest collects a file of this name by default.
func IsPytestFile(name string) bool {
	module, isPython := strings.CutSuffix(name, ".py")
	return isPython && (strings.HasPrefix(module, "test_") || strings.HasSuffix(module, "_test"))
}
