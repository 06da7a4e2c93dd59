package page

import (
	"fmt"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/view"
)

// All of the report's Markdown is written here, with slots for what a search
// changes. markdown.go fills them for a file, and web/markdown.js for a copy.

// slotMark stands on both sides of a slot's name. Report text has no control characters.
const slotMark = "\x00"

// slowestListed is how many of the slowest tests the Markdown lists.
const slowestListed = 10

const rowsHead = "\n\n| Test | Status | History | Source | Duration | Time |\n|---|---|---|---|--:|---|\n"

// block is a stretch of the Markdown: its text, then those of its cases that are kept.
type block struct {
	Text  string  `json:"text"`
	Group int32   `json:"group"` // whose counts fill the slots
	When  string  `json:"when"`  // a slot; the block is left out when that is empty or zero
	Cases []int32 `json:"cases,omitempty"`
	Full  bool    `json:"full,omitzero"` // each case whole, not as a row
	// Source is the origin that the block is about. It is left out when the page is narrowed to another.
	Source *int32 `json:"source,omitzero"`
	// Slowest asks for so many of the slowest cases, in place of Cases.
	Slowest int `json:"slowest,omitzero"`
	// All asks for every case, in place of Cases.
	All bool `json:"all,omitzero"`
}

// slots turns each {name} of a format into a slot, before any report text is put into it.
func slots(format string, args ...any) string {
	return fmt.Sprintf(strings.NewReplacer("{", slotMark, "}", slotMark).Replace(format), args...)
}

type outliner struct {
	*document
	blocks []block
}

func (d *document) outline() []block {
	o := outliner{document: d}
	o.summary()
	o.causes()
	o.failures("Failing tests", failing)
	o.failures("Carried failures", carried)
	o.rows("## Flaky tests ({flaky})", flaky, o.where(flaky), 0)
	o.rows("## Slower tests ({slower})", slower, o.where(slower), 0)
	o.rows("## Fixed tests ({fixed})", fixed, o.where(fixed), 0)
	o.rows("## New tests ({newTest})", newTest, o.where(newTest), 0)
	o.rows("## Not in the last run ({leftOut})", leftOut, o.where(leftOut), 0)
	// The list is left out where the outcome or the list above says as much.
	wasInRun := func(i int32) bool { return o.Cases[i].is(total) }
	if cases := o.where(outdated); len(cases) < len(o.Cases) && slices.ContainsFunc(cases, wasInRun) {
		o.rows("## Outdated tests ({outdated})", outdated, cases, 0)
	}
	o.tally(byType, "Type", "Last run")
	o.tally(byFailureType, "Failure type", "Last run")
	o.tally(byFile, "File", "Time")
	o.rows("## Slowest tests", timed, nil, slowestListed)
	o.blocks = append(o.blocks, block{Text: "\n## Tests that match" + rowsHead, When: "filters", All: true})
	return o.blocks
}

func (o *outliner) add(group int32, when, format string, args ...any) {
	o.blocks = append(o.blocks, block{Text: slots(format, args...), Group: group, When: when})
}

func (o *outliner) where(c counter) (indexes []int32) {
	for i := range o.Cases {
		if o.Cases[i].is(c) {
			indexes = append(indexes, int32(i))
		}
	}
	return indexes
}

func (o *outliner) summary() {
	o.add(0, "", "# Test report: %s\n", view.Code(o.Title))
	o.add(0, "filters", "\nOnly tests that match {filters}.\n")
	if o.Notice != nil {
		o.add(0, "unfiltered", "\n**%s.** %s\n", o.Notice.Title, noticeMarkdown(o.Notice))
	}
	o.add(0, "", "\n- Outcome: %s\n", view.Join(view.Dot, "**"+string(o.Outcome)+"**", o.Caveats))
	for _, note := range o.RunNotes {
		o.add(0, "", "- %s\n", view.Code(note))
	}
	if !o.OnlyFailures && !o.Interrupted && len(o.RunNotes) == 0 {
		o.add(0, "decided", "- Score: **{passing}/{decided}**, {rate} pass rate\n")
		o.add(0, "decided", "- Files passing: {filesPassing}/{files}\n")
	}
	o.add(0, "total", "- Tests: {total}")
	for _, c := range []counter{failed, errored, passed, skipped, xfailed, xpassed} {
		name := o.Counters[c].Name
		o.add(0, name, view.Dot+"%s: {"+name+"}", o.Counters[c].Many)
	}
	o.add(0, "total", "\n")
	o.add(0, "uncompared", "- Changes: %s\n", strings.ToLower(o.NoChanges))
	o.add(0, "compared", "- New errors: {newError}"+view.Dot+"fixed: {fixed}"+view.Dot+"new tests: {newTest}\n")
	o.add(0, "oldest", "- Oldest run: {oldest}\n")
	o.add(0, "latest", "- Latest run: {latest}\n")
	if o.Duration != "" {
		o.add(0, "unfiltered", "- Duration: %s\n", o.Duration)
	}
	charted := map[int32]bool{}
	for i, source := range o.Sources {
		text := fmt.Sprintf("- %s: %s\n", view.Code(source.Label), source.Facts)
		if s := o.Series[source.Series]; len(s.Runs) > 1 && !charted[source.Series] {
			charted[source.Series] = true
			title := view.Join(" in all of ", "Failures per build", view.Code(s.Name))
			text += "  - " + title + ", oldest first: " + failuresPerBuild(s.Runs) + "\n"
		}
		o.blocks = append(o.blocks, block{Text: text, Source: new(int32(i))})
	}
	for _, problem := range o.Problems {
		o.add(0, "", "- Problem: %s\n", view.Code(problem))
	}
	o.add(0, "", "- %s\n", o.Exported)
}

// failuresPerBuild is "2 1 (0) 3", with a key to the brackets.
func failuresPerBuild(runs []pastRun) string {
	counts, key := make([]string, len(runs)), ""
	for i, run := range runs {
		counts[i] = fmt.Sprint(run.Failing)
		if run.Partial {
			counts[i], key = "("+counts[i]+")", "; a partial run is in brackets"
		}
	}
	return strings.Join(counts, " ") + key
}

// noticeMarkdown quotes all but a tally, as the others can hold a path or a flag.
func noticeMarkdown(n *notice) string {
	if n.State == string(view.AllPassed) {
		return n.Text
	}
	return view.Code(n.Text)
}

func (o *outliner) causes() {
	o.add(0, "shared", "\n## Shared causes\n\n| Tests | Error | Line |\n|--:|---|---|\n")
	for i, g := range o.Groups {
		if g.Kind == byCause {
			o.add(int32(i), "failing", "| {failing} | %s | %s |\n", view.Cell(o.lines[g.Label]),
				view.Cell(o.lines[g.Source]))
		}
	}
}

// failures lists whole cases by type, where there are several, and by file.
func (o *outliner) failures(title string, c counter) {
	when := o.Counters[c].Name
	o.add(0, when, "\n## %s ({"+when+"})\n", title)
	members, files := map[int32][]int32{}, map[int32][]int32{}
	var types []int32
	for _, i := range o.where(c) {
		kind, suite := o.Cases[i][fieldType], o.Cases[i][fieldSuite]
		if files[kind] == nil {
			types = append(types, kind)
		}
		if members[suite] == nil {
			files[kind] = append(files[kind], suite)
		}
		members[suite] = append(members[suite], i)
	}
	for _, kind := range types {
		level := "###"
		if len(types) > 1 {
			level = "####"
			o.add(kind, when, "\n### %s ({"+when+"})\n", view.Code(o.lines[o.Groups[kind].Label]))
		}
		for _, suite := range files[kind] {
			heading := slots("\n%s %s\n", level, view.Code(o.lines[o.Groups[suite].Label]))
			o.blocks = append(o.blocks,
				block{Text: heading, Group: suite, When: when, Cases: members[suite], Full: true})
		}
	}
}

func (o *outliner) rows(heading string, c counter, cases []int32, slowest int) {
	text := slots("\n" + heading + rowsHead)
	o.blocks = append(o.blocks, block{Text: text, When: o.Counters[c].Name, Cases: cases, Slowest: slowest})
}

func (o *outliner) tally(kind, title, timeTitle string) {
	head, row, when := "| Score | %s | Failing | New errors | Fixed | New | %s |\n|--:|---|--:|--:|--:|--:|---|\n",
		"| {passing}/{decided} | %s | {failing} | {newError} | {fixed} | {newTest} | {latest} |\n", "total"
	if kind == byFailureType {
		head, row, when = "| %s | Failing | New errors | %s |\n|---|--:|--:|---|\n",
			"| %s | {failing} | {newError} | {latest} |\n", "failing"
	}
	if !slices.ContainsFunc(o.Cases, func(r record) bool { return r.is(compared) }) {
		row = strings.NewReplacer("{newError}", "–", "{fixed}", "–", "{newTest}", "–").Replace(row)
	}
	row, headed := slots(strings.ReplaceAll(row, "%s", "%%s")), false
	for i, g := range o.Groups {
		if g.Kind != kind {
			continue
		}
		if !headed {
			headed = true
			o.add(0, when, "\n## By %s\n\n"+head, strings.ToLower(title), title, timeTitle)
		}
		label := view.Join(" / ", view.Cell(o.lines[o.Groups[g.Parent].Label]), view.Cell(o.lines[g.Label]))
		o.blocks = append(o.blocks, block{Text: fmt.Sprintf(row, label), Group: int32(i), When: when})
	}
}
