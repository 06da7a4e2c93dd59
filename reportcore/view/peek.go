package view

import (
	"pytest-report-lsp/reportcore/source/locate"
)

// Peek is a failure as an editor shows it beside its line, in plain text. Unlike a hover, it holds no age
// and no line number, so it stays the same until the test runs again.
type Peek struct {
	Text             string // its first line is the error in short
	Expected, Actual string
	At               locate.Site // the line of the test that failed, else the test's own; File is nil for none
}

// Peek words a failure. Without whole it is one line, which is quick to make for thousands of tests.
func (v *View) Peek(test Placed, whole bool) Peek {
	peek := Peek{Text: v.gist(test.Test)}
	if peek.Text == "" {
		peek.Text = NoMessage
	}
	if site, found := v.failingLine(test); found {
		peek.At = site
	} else if len(test.Sites) > 0 {
		peek.At = test.Sites[0]
	}
	if whole {
		peek.Text = Join("\n\n", peek.Text, Cut(PlainMessage(test.Message), maxHoverText), output(test.Test))
		peek.Expected, peek.Actual = Sides(test.Test)
	}
	return peek
}
