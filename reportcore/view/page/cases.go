package page

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

func (x *builder) addCases(entries []entry) {
	cases := make([]record, len(entries))
	for i, e := range entries {
		if cases[i] = x.record(e); cases[i].is(timed) {
			x.doc.Slowest = append(x.doc.Slowest, i)
		}
	}
	slices.SortFunc(x.doc.Slowest, func(a, b int) int {
		return cmp.Or(cases[b][fieldMicroseconds]-cases[a][fieldMicroseconds], a-b)
	})
	x.doc.Cases = cases
}

func (x *builder) record(e entry) record {
	c := e.Case
	c.Source = x.shortPath(c.Source)
	r := record{
		fieldName:         x.lines.add(c.Label),
		fieldSource:       x.lines.add(c.Source),
		fieldBadge:        x.lines.add(c.Badge),
		fieldNotes:        x.lines.add(x.notesOf(c)),
		fieldMessage:      x.message(c.RawMessage, c.Message),
		fieldStatus:       x.pieces.add(c.Status),
		fieldVerdict:      x.pieces.add(string(c.Verdict)),
		fieldTrend:        x.pieces.add(c.Trend),
		fieldDuration:     x.pieces.add(view.Duration(durationOf(c))),
		fieldMicroseconds: int(durationOf(c).Microseconds()),
		fieldTime:         x.times[stampOf(c)],
		fieldLine:         c.Line,
		fieldOrigin:       x.originOf(c),
	}
	if c.File != "" {
		r[fieldFile] = x.link(c.Path)
	}
	if c.InRun {
		r[fieldReruns] = c.Retries
	}
	if x.showsSnippet(c) {
		r[fieldSnippet] = x.lines.add(c.Snippet)
	}
	if c.Test != nil {
		r[fieldEvidence] = x.pieces.add(view.Evidence(c.Test))
		if trail := trailOf(c.Test); trail != "" {
			r[fieldTrail], r[fieldTimeline] = x.pieces.add(trail), x.reportOrigin(c.Test.Report)
		}
	}
	r[fieldFlags] = flagsOf(c, r[fieldTrail] != 0)
	if e.inAll {
		r[fieldFlags] |= 1 << inAll
	}
	if e.inReport {
		r[fieldFlags] |= 1 << inReport
	}
	if statusOf(c).Failing() {
		r[fieldMarkdown] = x.pieces.add(x.template(x.caseMarkdown(c), c, &r))
	}
	if r.is(timed) || r.is(flaky) || r.is(fixed) {
		r[fieldMarkdownRow] = x.pieces.add(x.template(x.rowMarkdown(c), c, &r))
	}
	return r
}

func (x *builder) showsSnippet(c *tree.Case) bool {
	if c.Test == nil {
		return x.view.Settings().ShowErrorSnippets
	}
	return c.Test.Report.ShowErrorSnippets && !c.Test.NameOnly()
}

func durationOf(c *tree.Case) time.Duration {
	return time.Duration(math.Round(c.Seconds * float64(time.Second)))
}

func (x *builder) notesOf(c *tree.Case) string {
	var notes []string
	for _, note := range c.Notes {
		// The age of the run as a whole is at the top of the page.
		if !strings.HasPrefix(note, "ran ") {
			notes = append(notes, note)
		}
	}
	if len(c.Owners) > 0 {
		notes = append(notes, "owner: "+strings.Join(c.Owners, ", "))
	}
	if c.Severity != "" {
		notes = append(notes, "severity: "+c.Severity)
	}
	return view.Name(strings.Join(notes, view.Dot))
}

// trailOf is a letter for each build in the window: P, F, S, R for a pass on a
// retry, and a dot where the test did not run. It is empty for a test with no trouble there.
func trailOf(test *snapshot.Test) string {
	window := test.Report.Window
	if len(window) < 2 || !test.Trail.Troubled() {
		return ""
	}
	letters := bytes.Repeat([]byte{'.'}, len(window))
	for _, entry := range test.Trail {
		if column, found := slices.BinarySearch(window, entry.Run()); found {
			if letters[column] = entry.Outcome().Letter(); entry.Outcome().PassedOnRetry() {
				letters[column] = 'R'
			}
		}
	}
	if !bytes.ContainsAny(letters, "FR") {
		return ""
	}
	return string(letters)
}

// message stores a message line by line, since failures share most of their tracebacks.
func (x *builder) message(raw, plain string) int {
	index, known := x.messages[raw]
	if !known {
		var lines []int
		for _, line := range colouredLines(raw, plain) {
			lines = append(lines, x.lines.add(line))
		}
		index = len(x.doc.Messages)
		x.messages[raw], x.doc.Messages = index, append(x.doc.Messages, lines)
	}
	return index
}

// colouredLines is a message's plain form, with the colour codes of its raw form put back.
func colouredLines(raw, plain string) []string {
	if plain == "" {
		return nil
	}
	if !strings.Contains(raw, "\x1b") {
		return strings.Split(plain, "\n")
	}
	// The plain form lacks only the codes and some white space.
	var out strings.Builder
	for coloured, size := result.Coloured(raw), 0; coloured != ""; coloured = coloured[size:] {
		if size = 1; coloured[0] == '\x1b' {
			size = result.EscapeLength(coloured)
			out.WriteString(coloured[:size])
		} else if plain != "" && coloured[0] == plain[0] {
			out.WriteByte(plain[0])
			plain = plain[1:]
		}
	}
	return strings.Split(out.String()+plain, "\n")
}
