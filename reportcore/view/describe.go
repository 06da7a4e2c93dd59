package view

import (
	"fmt"
	"strings"

	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// An editor's hover stalls on much more than this.
const (
	maxHoverCases = 50
	maxHoverText  = 100_000 // characters of error text
)

// Hover describes the tests on one line, as Markdown or as plain text.
func (v *View) Hover(tests []Placed, markdown bool) string {
	var parts []string
	room, quiet := maxHoverText, 0
	for i, test := range tests {
		if i >= maxHoverCases || room <= 0 || i >= 3 && urgency(test.Test) == 0 {
			quiet++
			continue
		}
		parts = append(parts, v.describe(test, markdown, room))
		room -= len(test.Message)
	}
	if quiet > 0 {
		parts = append(parts, "… and "+Count(quiet, "more case")+"\n")
	}
	if markdown {
		return strings.Join(parts, "\n---\n\n")
	}
	return strings.Join(parts, "\n")
}

// CaseMarkdown is the whole of one case, to paste into an issue or a pull request.
func (v *View) CaseMarkdown(test *snapshot.Test) string {
	placed := Placed{test, v.Place(test)}
	text := v.describe(placed, true, len(test.Message))
	if len(placed.Sites) > 0 {
		text += "- Source: " + Code(v.Location(placed.Sites[0])) + "\n"
	}
	if command := v.RerunCommand(test); command != "" {
		text += "- Rerun: " + Code(command) + "\n"
	}
	return text
}

// Location is "path:line".
func (v *View) Location(site locate.Site) string {
	return fmt.Sprintf("%s:%d", Name(v.Relative(site.File.Path)), site.Line+1)
}

func (v *View) describe(test Placed, markdown bool, room int) string {
	code, strong, block := Name, "", func(text string) string { return PlainMessage(text) + "\n" }
	if markdown {
		code, strong, block = Code, "**", Fence
	}
	var out strings.Builder
	name := test.Name
	if test.Target.Certainty >= locate.Sole {
		name = Join("::", test.Target.Class, name)
	}
	out.WriteString(Join(Dot, code(name)+" "+strong+test.Status.String()+strong, Badge(test.Test), Duration(test.Duration)) + "\n\n")
	switch {
	case strings.TrimSpace(test.Message) != "" && test.Status != result.Skipped:
		out.WriteString(block(Cut(test.Message, room)) + "\n")
	case test.Status.Failing():
		out.WriteString(NoMessage + "\n\n")
	case v.gist(test.Test) != "":
		out.WriteString(code(v.gist(test.Test)) + "\n\n")
	}
	for _, other := range test.Others {
		if v.failsOtherwise(test.Test, other) {
			out.WriteString("In " + code(other.Report.Label) + ":\n\n" + block(Cut(other.Message, maxHoverText/len(test.Others))) + "\n")
		}
	}
	fact := func(label, value string) {
		if value != "" {
			out.WriteString("- " + label + ": " + value + "\n")
		}
	}
	more := test.More()
	fact("History", Join(" ", Ticks(Trend(test.Test)), Evidence(test.Test)))
	fact("Changed since it passed", v.changeList(test.Test, code))
	fact("Owner", code(strings.Join(more.Owners, ", ")))
	fact("Severity", code(more.Severity))
	fact("Failure type", code(more.FailureType))
	for _, seen := range append([]*snapshot.Test{test.Test}, test.Others...) {
		when := v.When(seen.When())
		if len(test.Others) > 0 {
			when = seen.Status.String() + ", " + when
		}
		fact("Report", code(seen.Report.Label)+", "+when)
	}
	for _, note := range v.Notes(test.Test, test.Placement) {
		if markdown {
			note = noteMarkdown(note)
		}
		fact("Note", note)
	}
	return out.String()
}
