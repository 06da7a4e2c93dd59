// Package tree arranges results as categories, roots, pre paths, suites,
// files and cases, for the tree command and the pytestReport/tree request.
package tree

import (
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// Node is one line of the tree. Its JSON form is a public interface.
type Node struct {
	ID string `json:"id"` // opaque, unique, and the same from one run to the next
	// Kind is category, root, folder, prePath, suite, file or case. A live
	// report is a root. A line such as "Project / Unit" has the kind of its first part.
	Kind        string        `json:"kind"`
	Label       string        `json:"label"`
	Description string        `json:"description"` // the counters, a case's badge, or why a root is empty
	Tooltip     string        `json:"tooltip"`     // plain text
	Status      string        `json:"status"`
	Counts      result.Counts `json:"counts"`
	Evolution   Evolution     `json:"evolution"`
	Date        time.Time     `json:"date,omitzero"`
	Location    *Location     `json:"location,omitempty"`
	Test        string        `json:"test,omitempty"`     // for the commands that take a test
	Root        string        `json:"root,omitempty"`     // on a configured root's line: its path
	Category    string        `json:"category,omitempty"` // on a category's line: its name
	Size        int           `json:"size"`               // the number of children, sent or not
	Children    []*Node       `json:"children,omitempty"`

	// Interrupted is set for a line with a run that ended early, also where a failure decides its Status.
	Interrupted bool `json:"-"`
}

// The values of Node.Status.
const (
	Passed      = "passed"
	Failed      = "failed"
	Error       = "error"
	Skipped     = "skipped"
	Carried     = "carried"
	Partial     = "partial"
	Interrupted = "interrupted"
	Running     = "running"
	Empty       = "empty"
	Missing     = "missing"
	Unreadable  = "unreadable"
	Unexplored  = "unexplored"
	Scanning    = "scanning"
)

// Evolution counts the changes since the previous run.
type Evolution struct {
	NewErrors int `json:"newErrors"`
	Fixed     int `json:"fixed"`
	NewTests  int `json:"newTests"`
}

// Location is a place in a file.
type Location struct {
	Path string `json:"path"` // absolute
	Line int    `json:"line"` // 1-based
}

// Outcome is that of the tests below a line.
func (n *Node) Outcome() snapshot.Outcome {
	switch n.Status {
	case Failed, Error:
		return snapshot.Failed
	case Unreadable, Missing, Running, Interrupted:
		return snapshot.Unfinished
	case Passed:
		return snapshot.Passed
	}
	return snapshot.Partial
}
