package page

import (
	"strings"

	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// A case's Markdown has slots for what its record holds already, so most cases share one piece.
// It is made of a case's listed facts alone, so no captured output or stored source can get in.

const (
	// maxOtherErrors is how many other reports' errors follow a case's own.
	maxOtherErrors = 3
	// maxRerun is how many tests an ambiguous case can be, and still have a command that runs them all.
	maxRerun = 10
)

const (
	quotedName   = "`" + slotMark + "name" + slotMark + "`"
	quotedSource = "`" + slotMark + "source" + slotMark + "`"
)

func slot(name string) string { return slotMark + name + slotMark }

// quoted is a value as code, with a slot in its place unless quoting has changed it.
func quoted(quote func(string) string, quotedSlot, value string) string {
	if code := quote(value); code != "`"+value+"`" {
		return code
	}
	return quotedSlot
}

func durationSlot(r *record) string {
	if r[fieldDuration] == 0 {
		return ""
	}
	return slotMark + "duration" + slotMark
}

func (x *builder) caseMarkdown(c *tree.Case, r *record) string {
	var out strings.Builder
	out.WriteString(view.Join(view.Dot, quoted(view.Code, quotedName, c.Label)+" **"+statusOf(c)+"**",
		badgeMarkdown(c.Badge), durationSlot(r)) + "\n\n")
	switch {
	case c.Message == "":
		out.WriteString(view.NoMessage + "\n\n")
	case strings.Contains(c.Message, "```"):
		out.WriteString(view.Fence(x.shorten(c.Message)) + "\n")
	default:
		out.WriteString("```text\n" + slot("message") + "\n```\n\n")
	}
	x.writeOtherErrors(&out, c)
	fact := func(label, value string) {
		if value != "" {
			out.WriteString("- " + label + ": " + value + "\n")
		}
	}
	fact("History", view.Join(" ", view.Trends(c.Test), badgeMarkdown(x.pieces.values[r[fieldEvidence]])))
	fact("Failure type", view.Code(c.FailureType))
	fact("Build", view.Code(c.Build))
	fact("Report", view.Join(", ", view.Code(x.doc.Sources[r[fieldOrigin]].Label), stampOf(c).moment().Markdown))
	fact("Note", view.Code(x.lines.values[r[fieldNotes]]))
	fact("Source", quoted(view.Code, quotedSource, c.Source))
	if !c.Explored && len(c.Candidates) <= maxRerun {
		// Without this machine's folders, a command would run another test or none.
		if command := x.view.RerunCommand(c.Test); command == x.shorten(command) {
			fact("Rerun", strings.Replace(view.Code(command), "::"+c.Label, "::"+slot("name"), 1))
		}
	}
	return out.String()
}

// writeOtherErrors adds the errors that the same test has in other reports.
func (x *builder) writeOtherErrors(out *strings.Builder, c *tree.Case) {
	written := 0
	for _, other := range c.Test.Others {
		if written < maxOtherErrors && other.Status.Failing() && !other.NameOnly() &&
			x.view.Snippet(other) != x.view.Snippet(c.Test) {
			out.WriteString("In " + view.Code(x.ownPath(other.Report.Label)) + ":\n\n" +
				view.Fence(x.shorten(other.Message)) + "\n")
			written++
		}
	}
}

// badgeMarkdown quotes a badge or its evidence if that could be markup, as it may name an environment.
func badgeMarkdown(text string) string {
	if strings.ContainsAny(text, "\\`<[*_&@#~$|") || strings.Contains(text, "://") || strings.Contains(text, "www.") {
		return view.Cell(text)
	}
	return text
}

// rowKey is all that a row's piece is made from.
type rowKey struct {
	name, source, duration     string
	status, trend, badge, time int32
	outdated                   bool
}

func statusOf(c *tree.Case) string {
	if c.Outdated {
		return c.Status + ", outdated"
	}
	return c.Status
}

func (x *builder) rowMarkdown(c *tree.Case, r *record) int32 {
	key := rowKey{
		quoted(view.Cell, quotedName, c.Label), quoted(view.Cell, quotedSource, c.Source), durationSlot(r),
		r[fieldStatus], r[fieldTrend], r[fieldBadge], r[fieldTime], c.Outdated,
	}
	if x.rows[key] == 0 {
		cells := []string{key.name, statusOf(c), view.Join(" ", view.Ticks(c.Trend), badgeMarkdown(c.Badge)),
			key.source, key.duration, stampOf(c).moment().Markdown}
		x.rows[key] = x.pieces.add("| " + strings.Join(cells, " | ") + " |\n")
	}
	return x.rows[key]
}
