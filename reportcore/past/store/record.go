// Package store keeps a project's runs on disk, safely for several processes at
// once. Its failures cost history and nothing else. docs/dev/store.md describes the files.
package store

import (
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

// Header describes a record: what one file said of one run.
type Header struct {
	ID uint64 `json:"-"`
	// Report is the file's lasting name: its path without a time stamp or a build's name.
	Report string `json:"-"`
	// Order is the record's place in the project's history.
	Order result.Instant `json:"-"`
	// List is a digest of the record's tests, in their order. Most records share theirs with others.
	List uint64 `json:"-"`
	// Code is written once, by the first process to read it.
	Code code.Mark `json:"-"`
	// Open is set while one of the record's failures is the last result of its test.
	// Only then are its Failures kept.
	Open bool `json:"-"`

	// Path is the file, where that is not Report. For pytest's cache, it is the report whose series that continues.
	Path        string        `json:"path,omitempty"`
	Format      string        `json:"format"`
	Naming      result.Naming `json:"naming,omitzero"`
	Environment string        `json:"environment,omitempty"`
	Rootdir     string        `json:"rootdir,omitempty"`
	// Build is the name of the CI build that the file is in, if it is in one.
	Build string `json:"build,omitempty"`
	// Cache is the cache of pytest that the run wrote, if it did.
	Cache string `json:"cache,omitempty"`
	// Run is the id that a log gives its run, and Commit is what was checked out then.
	Run    string `json:"run,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Failure says why the run failed, if it did though no test did.
	Failure string `json:"failure,omitempty"`
	// Times has, for some positions, the milliseconds by which a result came after the last one that has a time.
	Times result.Sparse `json:"times,omitempty"`

	// Start is the report's own date, if it has one. Written is the time of its file.
	Start   result.Instant `json:"start,omitzero"`
	Elapsed time.Duration  `json:"elapsed,omitzero"`
	Written result.Instant `json:"written"`
	// Arrived is when the file came to its place, which for a copy with its old time is later.
	Arrived result.Instant `json:"arrived,omitzero"`
	Seen    result.Instant `json:"seen"` // when it was imported
	// Size and Start identify an archived file without reading it.
	Size int64 `json:"size,omitzero"`
	// Content is a digest of the results as the file has them.
	Content     uint64  `json:"content,string"`
	Cases       int     `json:"cases"`              // in the file, attempts included
	Attempts    []int32 `json:"attempts,omitempty"` // the indexes of the cases that a later one of their test replaces
	Total       int     `json:"total"`
	Failing     int     `json:"failing,omitzero"`
	Interrupted bool    `json:"interrupted,omitzero"`
	Unfinished  bool    `json:"unfinished,omitzero"` // its log has no end
	Subset      bool    `json:"subset,omitzero"`     // it is known to have left tests out on purpose
	Deselected  bool    `json:"deselected,omitzero"` // some of those had been collected
	Elsewhere   bool    `json:"elsewhere,omitzero"`  // it ran on other files than the project's
	// Causes has a digest of each failure's error. Ticks has the durations that are not brief, if the run is Timed.
	Causes result.Sparse `json:"causes,omitempty"`
	Ticks  result.Sparse `json:"ticks,omitempty"`
	Timed  bool          `json:"timed,omitzero"`
}

// Failure is what is needed to show a failure after its report has gone.
type Failure struct {
	Suite    string        `json:"suite,omitempty"`
	Message  string        `json:"message,omitempty"`
	Duration time.Duration `json:"nanoseconds,omitzero"`
	Retries  int32         `json:"retries,omitzero"`
	Extra    *result.Extra `json:"extra,omitempty"`
}

// Failures are a record's, by the position of each in its list of tests.
type Failures map[int]Failure

// Record is a Header with its results. Nothing in it changes once it is given to the store.
type Record struct {
	Header
	// Tests gives the list. The store calls it, in the background, only for a list that it lacks.
	Tests    func() []result.TestKey
	Outcomes []result.Outcome // one for each test
	Failures Failures
}

// Forgotten is what the user asked to forget: whatever came before these places in the Order.
type Forgotten struct {
	History, Failure result.Instant
}

// Contents is everything in the store that is small.
type Contents struct {
	Headers []Header // by Order
	// Forgotten is by a digest of a test's key or of a report's name, so that it holds no report text.
	Forgotten map[uint64]Forgotten
}

// Change is one transaction. Its parts are applied in the order of the fields.
type Change struct {
	// Add leaves alone a record whose ID is there already.
	Add []Record
	// Move gives records a new Order.
	Move map[uint64]result.Instant
	// Code is set on each record whose code has not been read yet.
	Code map[uint64]code.Mark
	// Close clears Open on records, and drops their Failures.
	Close  []uint64
	Remove []uint64
	// Forget raises each of the two times, and never lowers one.
	Forget map[uint64]Forgotten
	// Erase drops the Failures for which it is true, from every record. The text that it
	// and Remove drop is then wiped from the disk. It is nil for most changes.
	Erase func(record Header, test result.TestKey) bool
	// RemoveBefore drops a report's records from before a place in the Order.
	RemoveBefore map[string]result.Instant
}
