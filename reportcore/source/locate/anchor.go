package locate

import (
	"strings"

	"pytest-report-lsp/reportcore/source"
)

// Anchor is a line of a file as it was when a result was loaded.
type Anchor struct {
	Origin *source.File
	Line   int // 0-based
}

// NewAnchor pins a line that a traceback names. The text that it quotes counts
// for more than the number: the file may have changed since the run, or only share a name.
func NewAnchor(file *source.File, frame Frame) (Anchor, bool) {
	line := frame.Line - 1
	if frame.Text != "" {
		line = file.Nearest(frame.Text, line, 0, file.Lines()-1)
	}
	return Anchor{Origin: file, Line: line}, line >= 0 && line < file.Lines()
}

// Follow finds an anchored line in the current text. Unlike Carry, it loses a line whose text has changed.
func (s *Sources) Follow(anchor Anchor) (Site, bool) {
	file := s.lookup(anchor.Origin.Path)
	if file == nil {
		return Site{}, false
	}
	if file == anchor.Origin {
		return LineSite(file, anchor.Line), anchor.Line >= 0
	}
	line, first, last := s.Carry(anchor.Origin, file, anchor.Line), 0, file.Lines()-1
	// The same text is common in other tests, so the search keeps to the function.
	if was, now, found := s.enclosing(s, anchor.Origin, file, anchor.Line); found {
		first, last = now.First, now.Last
		// To a diff, a function that has moved is one that was deleted.
		if line < first || line > last {
			line = anchor.Line + now.Line - was.Line
		}
	}
	line = file.Nearest(strings.TrimSpace(anchor.Origin.Line(anchor.Line)), line, first, last)
	return LineSite(file, line), line >= 0
}
