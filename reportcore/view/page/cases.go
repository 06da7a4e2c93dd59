package page

import (
	"cmp"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// add records a case, to show among all reports, under its own, or both.
func (x *builder) add(c *tree.Case, where int32) {
	c.Label, c.Source, c.Snippet = x.shorten(c.Label), x.shortPath(c.Source), x.shorten(c.Snippet)
	if c.File != "" {
		c.Source = x.ownPath(c.Source)
	}
	c.Badge = x.shorten(cmp.Or(c.Badge, c.ChangeWords()))
	r := record{
		fieldName:     x.lines.add(c.Label),
		fieldSource:   x.lines.add(c.Source),
		fieldBadge:    x.lines.add(c.Badge),
		fieldNotes:    x.lines.add(x.notesOf(c)),
		fieldBuild:    x.lines.add(c.Build),
		fieldMessage:  x.message(c.RawMessage, c.Message),
		fieldStatus:   x.pieces.add(c.Status),
		fieldVerdict:  x.pieces.add(string(c.Verdict)),
		fieldTrend:    x.pieces.add(c.Trend),
		fieldDuration: x.durations.add((durationOf(c) + time.Microsecond - 1).Microseconds()),
		fieldTime:     x.times.add(stampOf(c)),
		fieldLine:     int32(c.Line),
		fieldOrigin:   x.originOf(c),
	}
	if c.File != "" {
		r[fieldFile] = x.link(c.Path)
	}
	if c.InRun {
		r[fieldReruns] = int32(c.Retries)
	}
	if x.showsSnippet(c) {
		r[fieldSnippet] = x.lines.add(c.Snippet)
	}
	r[fieldEvidence], r[fieldHistory] = x.evidence(c.Test), x.pieces.add(x.historyOf(c.Test))
	r[fieldFlags] = where | flagsOf(c, r[fieldHistory] != 0, len(c.Test.Report.Window) > 1)
	if statusNamed(c.Status).Failing() {
		r[fieldMarkdown] = x.pieces.add(x.caseMarkdown(c, &r))
	}
	r[fieldMarkdownRow] = x.rowMarkdown(c, &r)
	x.addDuration(c, &r)
	x.addToGroups(c, &r)
	x.doc.Cases = append(x.doc.Cases, r)
}

// evidence words a reading once, as nearly all tests share one of a few.
func (x *builder) evidence(test *snapshot.Test) int32 {
	// With one run, the words depend on the report.
	if test.Judged == nil || len(test.History) < 2 {
		return x.pieces.add(x.shorten(view.Evidence(test)))
	}
	piece, known := x.readings[test.Judged]
	if !known {
		piece = x.pieces.add(x.shorten(view.Evidence(test)))
		x.readings[test.Judged] = piece
	}
	return piece
}

func (x *builder) showsSnippet(c *tree.Case) bool {
	return c.Test.Report.ShowErrorSnippets && !c.Test.NameOnly()
}

func (x *builder) notesOf(c *tree.Case) string {
	notes := c.Notes
	if len(c.Changes) > 0 {
		notes = append(notes, "changed: "+x.changesOf(c))
	}
	if len(c.Owners) > 0 {
		notes = append(notes, "owner: "+strings.Join(c.Owners, ", "))
	}
	if c.Severity != "" {
		notes = append(notes, "severity: "+c.Severity)
	}
	return x.shorten(view.Name(strings.Join(notes, view.Dot)))
}

// changesOf names the likeliest places that broke a test. Their text stays in the store.
func (x *builder) changesOf(c *tree.Case) string {
	return view.ListFirst(c.Changes, 5, func(change view.Change) string {
		change.File = x.ownPath(change.File)
		return change.String()
	})
}

// message stores a message line by line, since failures share most of their tracebacks.
func (x *builder) message(raw, plain string) int32 {
	index, known := x.messages[raw]
	if !known {
		text := x.shorten(withColours(raw, plain))
		lines := make([]int32, 0, strings.Count(text, "\n")+1)
		last := int32(0)
		for line := range strings.Lines(text) {
			// Shared lines mostly come in the order in which they were first met.
			if line = strings.TrimSuffix(line, "\n"); int(last)+1 < len(x.lines.values) &&
				x.lines.values[last+1] == line {
				last++
			} else {
				last = x.lines.add(line)
			}
			lines = append(lines, last)
		}
		index = int32(len(x.doc.Messages))
		x.messages[raw], x.doc.Messages = index, append(x.doc.Messages, lines)
	}
	return index
}

// withColours is a message's plain form, with the colour codes of its raw form put back.
func withColours(raw, plain string) string {
	if plain == "" || !strings.Contains(raw, "\x1b") {
		return plain
	}
	// The plain form lacks only the codes and some white space.
	var out strings.Builder
	out.Grow(len(raw))
	for coloured, size := result.Coloured(raw), 0; coloured != ""; coloured = coloured[size:] {
		if coloured[0] == '\x1b' {
			size = result.EscapeLength(coloured)
			out.WriteString(coloured[:size])
			continue
		}
		for size = 0; size < len(coloured) && size < len(plain) && coloured[size] == plain[size]; {
			size++
		}
		out.WriteString(plain[:size])
		plain, size = plain[size:], max(size, 1)
	}
	out.WriteString(plain)
	return out.String()
}
