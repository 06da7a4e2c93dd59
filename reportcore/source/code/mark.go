// Package code knows the content of a project's files when a run began, and so
// whether two runs saw the same code.
package code

import "pytest-report-lsp/reportcore/result"

// Version is a digest of the content of a project's files. Zero means that it is not known.
type Version uint64

// Mark is what is known of the code that one run saw.
type Mark struct {
	// Read is set once the project's files have been looked at for this run.
	Read    bool    `json:"read,omitzero"`
	Version Version `json:"version,string,omitzero"`
	// LastEdit is the latest time, before the run ended, at which a file is known to have been written.
	LastEdit result.Instant `json:"lastEdit,omitzero"`
}

// Session is when a run took place.
type Session struct {
	// A report with no date gives only bounds: the run began between Earliest and Start.
	Earliest, Start, End result.Instant
}

// Relation is how the code of two runs compares.
type Relation uint8

// The relations.
const (
	Unknown Relation = iota
	Same
	Changed
)

// Compare goes by content where both runs have a Version. Otherwise a file that
// was written after the earlier run ended is the only sign of a change.
func Compare(earlier Mark, earlierEnd result.Instant, later Mark) Relation {
	switch {
	case earlier.Version != 0 && earlier.Version == later.Version:
		return Same
	case earlier.Version != 0 && later.Version != 0, later.LastEdit > earlierEnd:
		return Changed
	}
	return Unknown
}
