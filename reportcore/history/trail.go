package history

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/result"
)

// Entry is one outcome of one test.
type Entry struct {
	Build   uint16 // an index into the Timeline
	Outcome Outcome
}

// Trail is one test's outcomes, oldest first.
type Trail []Entry

// Moment is what a snapshot shows of one build.
type Moment struct {
	Start          time.Time
	Total, Failing int
	Edits          int // how many builds up to this one followed an edit
}

// Timeline is a report's builds, oldest first. The current one is last.
type Timeline []Moment

// Table is a history turned round, to be read by test.
type Table struct {
	Timeline Timeline
	Builds   []*Build // in the Timeline's order; valid until the history changes
	entries  []Entry
	starts   []int32 // of each test's entries
	depth    int32
	earlier  []bool // by test: it failed before its window
}

// Table returns each test's last outcomes, as many as the window holds.
func (h *History) Table(window int) *Table {
	order := h.newestFirst()
	table := &Table{Timeline: make(Timeline, len(order)), Builds: make([]*Build, len(order))}
	table.depth = int32(min(window, len(order)))
	table.entries = make([]Entry, h.Len()*int(table.depth))
	table.starts = make([]int32, h.Len())
	table.earlier = make([]bool, h.Len())
	for id := range table.starts {
		table.starts[id] = table.depth
	}
	for n, i := range order {
		position, build := len(order)-1-n, &h.Builds[i]
		table.Builds[position] = build
		for j, id := range build.Tests {
			if start := table.starts[id] - 1; start >= 0 {
				table.starts[id] = start
				table.entries[int(id)*int(table.depth)+int(start)] = Entry{Build: uint16(position), Outcome: build.Outcomes[j]}
			} else if build.Outcomes[j].Status().Failing() {
				table.earlier[id] = true
			}
		}
	}
	edits := 0
	for i, build := range table.Builds {
		if build.Edited {
			edits++
		}
		table.Timeline[i] = Moment{Start: build.Start.Time(), Total: build.Total, Failing: build.Failing, Edits: edits}
	}
	return table
}

// Trail returns a test's outcomes.
func (t *Table) Trail(id ID) Trail {
	row := int(id) * int(t.depth)
	return slices.Clip(t.entries[row+int(t.starts[id]) : row+int(t.depth)])
}

// Troubled is Trail.Troubled, also for what is kept from before the window.
// The records of a shared name are of several tests, each with its own window.
func (t *Table) Troubled(id ID) bool { return t.earlier[id] || t.Trail(id).Troubled() }

// Troubled reports whether the test ever failed or needed a retry.
func (t Trail) Troubled() bool {
	const fine = 1<<result.Unknown | 1<<result.Passed | 1<<result.Skipped | 1<<result.XPassed | 1<<result.XFailed
	var met uint32
	for _, entry := range t {
		met |= 1 << (entry.Outcome & 15)
	}
	return met&^fine != 0
}

// Letters spells the last n outcomes: P for a pass, F for a failure, S for a skip.
func (t Trail) Letters(n int) string {
	letters := make([]byte, 0, n)
	for _, entry := range t[max(0, len(t)-n):] {
		letters = append(letters, entry.Outcome.Letter())
	}
	return string(letters)
}

// Letter is P, F or S.
func (o Outcome) Letter() byte {
	switch status := o.Status(); {
	case status.Failing():
		return 'F'
	case status.Passing():
		return 'P'
	}
	return 'S'
}
