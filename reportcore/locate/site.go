// Package locate finds where a test is: its file from a suite's name, its
// definition in that file, and the lines that its traceback names.
package locate

import (
	"strings"

	"pytest-report-lsp/reportcore/locate/pyoutline"
	"pytest-report-lsp/reportcore/locate/source"
)

// Site is a stretch of one line in one version of a file.
type Site struct {
	File       *source.File
	Line       int // 0-based
	Start, End int // byte columns
	// First and Last are the lines of the whole statement, decorators and body included.
	First, Last int
}

// Covers reports whether a line of a file belongs to the site's statement.
func (s Site) Covers(path string, line int) bool {
	return s.File != nil && s.File.Path == path && s.First <= line && line <= s.Last
}

func nodeSite(file *source.File, node *pyoutline.Node) Site {
	start := node.Offset - file.Start(node.Line)
	return Site{File: file, Line: node.Line, Start: start, End: start + len(node.Name), First: node.FirstLine, Last: node.LastLine}
}

// LineSite is a line without its indentation.
func LineSite(file *source.File, line int) Site {
	line = min(max(line, 0), file.Lines()-1)
	text := file.Line(line)
	end := len(strings.TrimRight(text, " \t"))
	return Site{File: file, Line: line, Start: end - len(strings.TrimLeft(text[:end], " \t")), End: end, First: line, Last: line}
}
