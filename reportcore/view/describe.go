package view

import (
	"fmt"
	"math"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
)

// An editor's hover stalls on much more than this.
const (
	maxHoverCases  = 50
	maxHoverText   = 100_000 // characters of error text
	maxHoverPart   = 4000    // characters of output, or of one change
	maxHoverOutput = 20      // lines
)

// Hover describes the tests on one line, as Markdown or as plain text.
func (v *View) Hover(tests []Placed, markdown bool) string {
	var parts []string
	room, quiet, had := maxHoverText, 0, shown{}
	for i, test := range tests {
		if i >= maxHoverCases || room <= 0 || i >= 3 && urgency(test.Test) == 0 {
			quiet++
			continue
		}
		parts = append(parts, v.describe(test, detail{markdown: markdown, room: room, brief: true, shown: had}))
		room -= len(parts[len(parts)-1])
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
	text := v.describe(placed, detail{markdown: true, room: math.MaxInt, shared: true})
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

// detail says how much of a result a description holds, and how it is written.
type detail struct {
	markdown bool
	room     int  // characters of one error
	brief    bool // for a hover, which cuts long parts and has no source
	shared   bool // for other people, who are not given the output or the changed code
	links    *document
	shown    shown // nil for a single result
}

// shown is what a text about several results has had already.
type shown map[any]bool

// isAgain notes a part, and reports whether it was there before.
func (s shown) isAgain(part any) bool {
	had := s[part]
	if s != nil {
		s[part] = true
	}
	return had
}

// isLikeAnother reports whether another case of a test's def has failed at the same lines, after the same changes.
func (s shown) isLikeAnother(test *snapshot.Test, frames []Frame) bool {
	key := fmt.Sprint(test.Target.Class, result.Function(test.Name), likeliestHunks(test, maxChangeList))
	for _, frame := range frames {
		key += fmt.Sprint(frame.Position)
	}
	return len(frames) > 0 && s.isAgain(key)
}

// quoting returns the ways to set report text apart: in a line, and as a block.
func quoting(markdown bool) (code, block func(string) string) {
	if markdown {
		return Code, Fence
	}
	return Name, func(text string) string { return PlainMessage(text) + "\n" }
}

// testList has a line for each of the first tests, with a remark if there is one, and counts the others.
func testList(tests []*snapshot.Test, code func(string) string, remark func(*snapshot.Test) string) string {
	var out strings.Builder
	for _, test := range tests[:min(len(tests), maxListed)] {
		out.WriteString("- " + Join(": ", code(Cut(FullName(test), 2*maxName)), remark(test)) + "\n")
	}
	if more := len(tests) - maxListed; more > 0 {
		out.WriteString("- and " + Count(more, "more test") + "\n")
	}
	return out.String()
}

// lastLines keeps the end of a text, which is nearest to the failure.
func lastLines(text string, limit int) string {
	lines := strings.Split(text, "\n")
	if cut := len(lines) - limit; cut > 1 {
		return "… " + Count(cut, "earlier line") + "\n" + strings.Join(lines[cut:], "\n")
	}
	return text
}

// failureParts are the error, what changed, the frames and the output.
func (v *View) failureParts(test *snapshot.Test, d detail) string {
	code, block := quoting(d.markdown)
	text, whole := errorOf(test)
	var out strings.Builder
	if text == "" {
		out.WriteString(NoMessage + "\n\n")
	} else {
		out.WriteString(block(Cut(text, d.room)) + "\n")
	}
	part := func(label, text string) {
		if text != "" {
			out.WriteString(label + ":\n\n" + block(text) + "\n")
		}
	}
	frames := v.frames(test)
	if d.shown.isLikeAnother(test, frames) {
		part("Output", result.Shorten(lastLines(output(test), maxHoverOutput), maxHoverPart, "\n…\n"))
		return out.String() + "Its frames and changes are those of an earlier case.\n\n"
	}
	if expected, actual := Sides(test); !d.brief && !d.shared {
		part("Expected", expected)
		part("Actual", actual)
	}
	out.WriteString(v.changeParts(test, d))
	if len(frames) > 0 {
		out.WriteString("Frames:\n\n")
	}
	for _, frame := range frames[max(0, len(frames)-maxLinks):] {
		place := code(v.Location(frame.site))
		if d.links != nil {
			place = d.links.link(place, frame.site)
		}
		out.WriteString("- " + Join(" ", place, code(frame.Text)) + "\n")
	}
	if len(frames) > 0 {
		out.WriteString("\n")
	}
	if !whole && (!d.brief || len(frames) == 0) {
		part("Traceback", Cut(test.Message, d.room))
	}
	if d.brief {
		part("Output", result.Shorten(lastLines(output(test), maxHoverOutput), maxHoverPart, "\n…\n"))
	} else if !d.shared {
		part("Output", output(test))
	}
	return out.String()
}

func (v *View) describe(test Placed, d detail) string {
	code, block := quoting(d.markdown)
	strong := ""
	if d.markdown {
		strong = "**"
	}
	var out strings.Builder
	name := test.Name
	if test.Target.Certainty >= locate.Sole {
		name = Join("::", test.Target.Class, name)
	}
	out.WriteString(Join(Dot, code(name)+" "+strong+test.Status.String()+strong, Badge(test.Test),
		Duration(test.Duration)) + "\n\n")
	if test.Finding != nil {
		out.WriteString(strong + "Diagnosed:" + strong + " ")
		out.WriteString(FindingSentence(v.PublicFinding("", test.Finding), code) + "\n\n")
	}
	switch {
	case test.Status.Failing(), strings.TrimSpace(test.Message) != "" && test.Status != result.Skipped:
		out.WriteString(v.failureParts(test.Test, d))
	case v.gist(test.Test) != "":
		out.WriteString(code(v.gist(test.Test)) + "\n\n")
	}
	for _, other := range test.Others {
		if v.failsOtherwise(test.Test, other) {
			text, _ := errorOf(other)
			out.WriteString("In " + code(other.Report.Label) + ":\n\n" + block(Cut(text, maxHoverText/len(test.Others))) + "\n")
		}
	}
	fact := func(label, value string) {
		if value != "" {
			out.WriteString("- " + label + ": " + value + "\n")
		}
	}
	more := test.More()
	if history := Join(" ", Trends(test.Test), Evidence(test.Test)); history != "" {
		out.WriteString("History: " + history + "\n\n")
	}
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
		if d.markdown {
			note = noteMarkdown(note)
		}
		fact("Note", note)
	}
	return out.String()
}
