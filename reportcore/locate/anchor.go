package locate

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/locate/pyoutline"
	"pytest-report-lsp/reportcore/locate/source"
)

// Anchor is a line of a file as it was when a result was loaded.
type Anchor struct {
	Origin *source.File
	Line   int // 0-based
}

// NewAnchor pins a line that a traceback names. When the file has changed
// since the run, the line is found again by the text that the traceback quotes.
func NewAnchor(file *source.File, frame Frame, unchanged bool) (Anchor, bool) {
	line := frame.Line - 1
	if !unchanged && frame.Text != "" {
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
		if was, inside := f.enclosing(anchor.Origin, line); inside {
			if i := slices.IndexFunc(f.spansOf(file), func(s span) bool { return s.path == was.path }); i >= 0 {
				now := f.spansOf(file)[i].node
				first, last, line = now.FirstLine, now.LastLine, line+now.Line-was.node.Line
			}
		}
		line = nearest(file, strings.TrimSpace(anchor.Origin.Line(anchor.Line)), line, first, last)
	}
	return LineSite(file, line), line >= 0
}

// nearest finds the line with this text that is closest to around, or -1.
func nearest(file *source.File, text string, around, first, last int) int {
	around = min(max(around, first), last)
	for distance := 0; around-distance >= first || around+distance <= last; distance++ {
		for _, line := range [...]int{around + distance, around - distance} {
			if first <= line && line <= last && strings.TrimSpace(file.Line(line)) == text {
				return line
			}
		}
	}
	return -1
}

// span is a def or class at any depth.
type span struct {
	path       string
	node       *pyoutline.Node
	inFunction bool
}

func (f *Finder) spansOf(file *source.File) []span {
	spans, known := f.spans[file]
	if !known && source.IsPython(file.Path) {
		spans = appendSpans(nil, file.Outline().Nodes, "", false)
		f.spans[file] = spans
	}
	return spans
}

func appendSpans(spans []span, nodes []*pyoutline.Node, prefix string, inFunction bool) []span {
	for _, node := range nodes {
		if node.Kind == pyoutline.Function || node.Kind == pyoutline.Class {
			path := prefix + "." + node.Name
			spans = append(spans, span{path, node, inFunction})
			spans = appendSpans(spans, node.Children, path, inFunction || node.Kind == pyoutline.Function)
		}
	}
	return spans
}

// enclosing finds the innermost def or class around a line.
func (f *Finder) enclosing(file *source.File, line int) (span, bool) {
	for _, s := range slices.Backward(f.spansOf(file)) {
		if s.node.FirstLine <= line && line <= s.node.LastLine {
			return s, true
		}
	}
	return span{}, false
}

// FunctionAt names the def that a line is in, leaving aside those inside other functions.
func (f *Finder) FunctionAt(file *source.File, line int) string {
	if !source.IsPython(file.Path) {
		return ""
	}
	for nodes := file.Outline().Nodes; ; {
		next, _ := slices.BinarySearchFunc(nodes, line+1, func(n *pyoutline.Node, line int) int { return n.FirstLine - line })
		if next == 0 || nodes[next-1].LastLine < line {
			return ""
		}
		if nodes[next-1].Kind == pyoutline.Function {
			return nodes[next-1].Name
		}
		nodes = nodes[next-1].Children
	}
}
