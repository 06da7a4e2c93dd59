package source

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Edits carries line numbers from one text of a file to another. It remembers each pair's difference.
type Edits map[[2]*File][]lcs.Diff

// Carry returns where a line is in the other text or, if it has been edited, what took its place.
func (e Edits) Carry(from, to *File, line int) int {
	diffs, known := e[[2]*File{from, to}]
	if !known {
		if from.Text != to.Text {
			diffs = DiffLines(from.AllLines(), to.AllLines())
		}
		e[[2]*File{from, to}] = diffs
	}
	shift := 0
	for _, d := range diffs {
		if line < d.Start {
			break
		}
		if line < d.End {
			return max(d.ReplStart, min(d.ReplStart+line-d.Start, d.ReplEnd-1))
		}
		shift = d.ReplEnd - d.End
	}
	return line + shift
}

// linesByText lists a file's lines, in order, under their trimmed text.
type linesByText map[string][]int

// Nearest finds, from first to last, the line with this trimmed text that is closest to around. It is -1 for none.
func (f *File) Nearest(text string, around, first, last int) int {
	if around = min(max(around, first), last); strings.TrimSpace(f.Line(around)) == text {
		return around
	}
	lines := Parsed(f, func(string) linesByText {
		index := linesByText{}
		for line := range f.Lines() {
			text := strings.TrimSpace(f.Line(line))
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

// DiffLines lists the runs of lines that differ. The library gives up after a hundred edits and calls the middle one
// change, so each change is compared again.
func DiffLines(before, after []string) (diffs []lcs.Diff) {
	for _, d := range lcs.DiffLines(before, after) {
		was, now := before[d.Start:d.End], after[d.ReplStart:d.ReplEnd]
		if len(was)+len(now) == len(before)+len(after) {
			return []lcs.Diff{d}
		}
		for _, part := range DiffLines(was, now) {
			diffs = append(diffs, lcs.Diff{
				Start: d.Start + part.Start, End: d.Start + part.End,
				ReplStart: d.ReplStart + part.ReplStart, ReplEnd: d.ReplStart + part.ReplEnd,
			})
		}
	}
	return diffs
}
