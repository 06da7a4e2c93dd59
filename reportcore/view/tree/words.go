package tree

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/view"
)

func (t *Tree) branchNode(b *branch) *Node {
	node := &Node{
		ID: b.id, Kind: b.kind, Label: b.label, Status: b.status(),
		Counts: b.counts, Evolution: b.evolution, Date: b.date, Size: len(b.children), Interrupted: b.interrupted,
	}
	description, explanation := b.describe(node.Status)
	node.Description = description
	tooltip := []string{view.Name(b.path), explanation}
	if b.file != nil {
		node.Size, node.Location = b.file.size(), &Location{Path: b.file.path, Line: 1}
		if b.file.path != b.path {
			tooltip = append(tooltip, "Report: "+view.Name(b.file.path))
		}
	}
	if (b.kind == "file" || b.report != nil) && b.path != "" {
		node.Location = &Location{Path: b.path, Line: 1}
	}
	if b.counts.Total+b.carried > 0 {
		tooltip = append(tooltip, view.Tally(b.counts, b.carried), b.evolution.String())
	}
	tooltip = append(tooltip, ran(b.date, b.ofFile))
	if b.kind == "category" {
		node.Category = b.children[0].root.Category
	}
	if b.root != nil {
		node.Root = b.root.Path
		if b.root.Explored != nil {
			node.Date = b.root.ExploredAt
			tooltip = append(tooltip, "Explored "+view.Date(node.Date))
		}
	}
	node.Tooltip = view.Join("\n", tooltip...)
	return node
}

// describe gives a line's counters or, with a longer explanation, why it has none.
func (b *branch) describe(status string) (description, explanation string) {
	problem, none := view.Name(b.problem()), b.counts.Total+b.carried == 0
	switch {
	case status == Scanning:
		return "scanning…", "Being explored."
	case status == Missing:
		return "folder not found", "This folder was not found on the disk."
	case status == Unexplored &&
		slices.ContainsFunc(b.children, func(c *branch) bool { return c.root.Unasked && c.status() == Unexplored }):
		return "not explored yet",
			"Refresh each folder's own line to explore it. This line skips those that only the project's settings name."
	case status == Unexplored:
		return "not explored yet", "Refresh this line to explore it."
	case b.root != nil && b.root.Unrecognised:
		return "nothing recognised", "No entry of pre_paths fits this folder, or a folder directly in it."
	case problem != "" && none:
		return "unreadable: " + problem, "Unreadable: " + problem
	case problem != "":
		return b.counters() + ", last good results", "Unreadable now: " + problem
	case b.unreadable > 0:
		unreadable := view.Count(b.unreadable, "file") + " unreadable"
		return b.counters() + ", " + unreadable, unreadable
	case none:
		return "no tests", "No test was found."
	case b.report != nil && b.report.Fallback() || b.file != nil && b.file.report != nil && b.file.report.Fallback():
		return view.Tally(b.counts, b.carried), "pytest's own list of failed tests, which leaves out those that pass."
	}
	return b.counters(), ""
}

func (t *Tree) caseNode(f *file, e entry, id string) *Node {
	var one tally
	one.addCase(e)
	c := t.caseOf(f, e)
	node := &Node{
		ID: id, Kind: "case", Label: c.Label, Description: c.Badge, Status: one.status(),
		Counts: one.counts, Evolution: one.evolution, Date: c.Date, Location: &Location{Path: c.Path, Line: max(c.Line, 1)},
	}
	if c.Explored {
		node.Description = c.ChangeWords()
	} else {
		node.Test = c.Test.ID()
	}
	badge := node.Description
	if e.Status == result.XFailed || e.Status == result.XPassed {
		node.Description = view.Join(view.Dot, c.Status, node.Description)
	}
	var source, build string
	if c.Build != "" {
		build = "Build: " + c.Build
	}
	if c.Source != "" {
		source = "Source: " + c.Source
	}
	node.Tooltip = view.Join("\n",
		c.Label+": "+view.Join(view.Dot, c.Status, badge, view.Ticks(c.Trend), view.Duration(e.Duration)),
		view.Join(": ", c.FailureType, c.Snippet), strings.Join(c.Notes, "\n"), source,
		build, "Report: "+view.Name(c.ReportPath), ran(c.Date, c.DateOfFile))
	return node
}

// ChangeWords says how a case differs from its previous result, or is empty.
func (c *Case) ChangeWords() string {
	switch {
	case c.NewTest && c.NewError:
		return "new test, failing"
	case c.NewTest:
		return "new test"
	case c.NewError:
		return "new error"
	case c.Fixed:
		return "fixed"
	}
	return ""
}

// String is "2 new errors, 1 fixed, 3 new tests", or empty when nothing has changed.
func (e Evolution) String() string {
	var parts []string
	if e.NewErrors > 0 {
		parts = append(parts, view.Count(e.NewErrors, "new error"))
	}
	if e.Fixed > 0 {
		parts = append(parts, strconv.Itoa(e.Fixed)+" fixed")
	}
	if e.NewTests > 0 {
		parts = append(parts, view.Count(e.NewTests, "new test"))
	}
	return strings.Join(parts, ", ")
}

func ran(date time.Time, ofFile bool) string {
	switch {
	case date.IsZero():
		return ""
	case ofFile:
		return "Ran " + view.Date(date) + " (the date of the report file)"
	}
	return "Ran " + view.Date(date)
}
