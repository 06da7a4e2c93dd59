package page

import (
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

func (x *builder) caseMarkdown(c *tree.Case) string {
	if c.Test != nil {
		text := x.view.CaseMarkdown(c.Test)
		// The facts follow the message, which must stay as it is.
		end := strings.LastIndex(text, "\n\n")
		facts := text[end:]
		if filepath.IsAbs(c.File) {
			facts = strings.ReplaceAll(facts, view.Name(c.File), x.shortPath(c.File))
		}
		return text[:end] + facts
	}
	// An explored case has no history, and no place in the workspace's text.
	text := view.Join(view.Dot, view.Code(c.Label)+" **"+c.Status+"**", view.Duration(durationOf(c))) + "\n\n"
	if c.Message == "" {
		text += view.NoMessage + "\n\n"
	} else {
		text += view.Fence(c.Message) + "\n"
	}
	if c.FailureType != "" {
		text += "- Failure type: " + view.Code(c.FailureType) + "\n"
	}
	text += "- Report: " + view.Join(", ", view.Code(x.shortPath(c.ReportPath)), x.doc.Times[x.times[stampOf(c)]].Markdown) + "\n"
	if c.Source != "" {
		text += "- Source: " + view.Code(c.Source) + "\n"
	}
	return text
}

func (x *builder) rowMarkdown(c *tree.Case) string {
	cells := []string{
		view.Cell(c.Label), c.Status, view.Join(" ", view.Ticks(c.Trend), c.Badge), view.Cell(c.Source),
		view.Duration(durationOf(c)), x.doc.Times[x.times[stampOf(c)]].Markdown,
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// caseSlots are in the order in which they are cut out of a case's Markdown.
var caseSlots = [...]string{"message", "source", "file", "name", "duration"}

// template cuts out of a case's Markdown whatever its record holds already.
// What is left is the same for most cases, so it is in the page once.
func (x *builder) template(markdown string, c *tree.Case, r *record) string {
	values := [len(caseSlots)]string{c.Message, c.Source, x.files[r[fieldFile]].Label, c.Label, x.pieces.values[r[fieldDuration]]}
	var out strings.Builder
	var cut func(text string, slot int)
	cut = func(text string, slot int) {
		if slot == len(caseSlots) {
			out.WriteString(text)
			return
		}
		for values[slot] != "" {
			before, after, found := strings.Cut(text, values[slot])
			if !found {
				break
			}
			cut(before, slot+1)
			out.WriteString(slotMark + caseSlots[slot] + slotMark)
			text = after
		}
		cut(text, slot+1)
	}
	cut(markdown, 0)
	return out.String()
}
