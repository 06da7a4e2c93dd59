package locate

import (
	"slices"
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
		line = nearest(file, frame.Text, line, 0, file.Lines()-1)
	}
	return Anchor{Origin: file, Line: line}, line >= 0 && line < file.Lines()
}

// Follow finds an anchored line in the current text. It is lost when its text changes.
func (f *Finder) Follow(anchor Anchor) (Site, bool) {
	file := f.lookup(anchor.Origin.Path)
	if file == nil {
		return Site{}, false
	}
	line := anchor.Line
	if file != anchor.Origin {
		first, last := 0, file.Lines()-1
		// The same text is common in other tests, so the search keeps to the function.
		if was, now, found := f.enclosing(f, anchor.Origin, file, line); found {
			first, last, line = now.First, now.Last, line+now.Line-was.Line
		}
		line = nearest(file, strings.TrimSpace(anchor.Origin.Line(anchor.Line)), line, first, last)
	}
	return LineSite(file, line), line >= 0
}

// linesByText lists a file's lines, in order, under their trimmed text.
type linesByText map[string][]int

// nearest finds the line with this text that is closest to around, or -1.
func nearest(file *source.File, text string, around, first, last int) int {
	if around = min(max(around, first), last); strings.TrimSpace(file.Line(around)) == text {
		return around
	}
	lines := source.Parsed(file, func(string) linesByText {
		index := linesByText{}
		for line := range file.Lines() {
			text := strings.TrimSpace(file.Line(line))
			index[text] = append(index[text], line)
		}
		return index
	})[text]
	next, _ := slices.BinarySearch(lines, around)
	found := -1
	if next < len(lines) && lines[next] <= last {
		found = lines[next]
	}
	if next > 0 && lines[next-1] >= first && (found < 0 || around-lines[next-1] < found-around) {
		found = lines[next-1]
	}
	return found
}
