package view

import (
	"cmp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// Explanation is all that is known of one result. Its JSON form is a public interface.
type Explanation struct {
	Row
	Error    string          `json:"error"`
	Expected string          `json:"expected,omitempty"`
	Actual   string          `json:"actual,omitempty"`
	Changes  []ChangeAndDiff `json:"changes"`
	Frames   []Frame         `json:"frames"`
	Output   string          `json:"output"`
	History  string          `json:"history"`
}

// ChangeAndDiff is a Change with its lines. Diff is empty when only the file is known.
type ChangeAndDiff struct {
	Change
	Diff string `json:"diff"`
}

// Frame is a line of the project in a failure's trace.
type Frame struct {
	Position
	Text string `json:"text"`

	site locate.Site
}

// Explain gathers a result's parts.
func (v *View) Explain(test *snapshot.Test) Explanation {
	e := Explanation{Row: v.Row(test), Changes: v.changesAndDiffs(test), Frames: v.frames(test), Output: output(test),
		History: Evidence(test)}
	e.Error, _ = errorOf(test)
	e.Expected, e.Actual = Sides(test)
	return e
}

// Sides returns the two values of the comparison that failed. Both are empty when they are not known.
func Sides(test *snapshot.Test) (expected, actual string) {
	return result.Plain(test.More().Expected), result.Plain(test.More().Actual)
}

// errorOf returns a result's error with its diff. whole says that nothing of the message was left out.
func errorOf(test *snapshot.Test) (text string, whole bool) {
	const near = 3 // lines from the top
	message := PlainMessage(test.Message)
	if !test.Status.Failing() || message == "" {
		return message, true
	}
	gist := cmp.Or(test.Target.Known().Gist, Gist(test.Case, test.Target.Language))
	holdsGist := func(text string) bool { return strings.Contains(result.Line(text), gist[:min(len(gist), 60)]) }
	if errors := lang.Errors(message); len(errors) > 0 {
		for i := range errors {
			errors[i] = PlainMessage(errors[i])
		}
		// The one that ended the test goes before those that led to it.
		if i := slices.IndexFunc(errors, holdsGist); i > 0 {
			errors = slices.Concat(errors[i:], errors[:i])
		}
		return strings.Join(errors, "\n\n"), false
	}
	lines := strings.SplitN(message, "\n", near+1)
	if len(lines) <= near || holdsGist(strings.Join(lines[:near], " ")) {
		return message, true
	}
	return gist + "\n\n" + message, true
}

func (v *View) changesAndDiffs(test *snapshot.Test) []ChangeAndDiff {
	changes, all := v.Changes(test), []ChangeAndDiff{}
	for i, change := range changes {
		all = append(all, ChangeAndDiff{change, result.Plain(test.Breakage.Hunks[i].Diff)})
	}
	return all
}

// frames are outermost first. A line that has been edited keeps the number and the text that it had.
func (v *View) frames(test *snapshot.Test) []Frame {
	frames := []Frame{}
	for _, anchor := range test.Target.Known().Frames {
		site, found := v.finder.Follow(anchor)
		if !found {
			site = locate.LineSite(anchor.Origin, anchor.Line)
		}
		text := Cut(Name(strings.TrimSpace(site.File.Line(site.Line))), maxName)
		frames = append(frames, Frame{Position{v.Relative(site.File.Path), site.Line + 1}, text, site})
	}
	return frames
}

func output(test *snapshot.Test) string {
	if !test.Status.Failing() {
		return ""
	}
	return PlainMessage(test.More().Output)
}
