// Package locate is what finding a test has in common in every language: the files that
// a report's paths mean, places in them, and following a line through edits.
package locate

import (
	"strings"

	"pytest-report-lsp/reportcore/source"
)

// Site is a stretch of one line in one version of a file.
type Site struct {
	File       *source.File
	Line       int // 0-based
	Start, End int // byte columns
	// First and Last are the lines of the whole statement, decorators and body included.
	First, Last int
	Group       bool // the statement is a class or a suite, whose body is other tests
}

// Covers reports whether a line of a file belongs to the site's statement.
func (s Site) Covers(path string, line int) bool {
	return s.File != nil && s.File.Path == path && s.First <= line && line <= s.Last
}

// LineSite is a line without its indentation.
func LineSite(file *source.File, line int) Site {
	line = min(max(line, 0), file.Lines()-1)
	text := file.Line(line)
	end := len(strings.TrimRight(text, " \t"))
	return Site{
		File: file, Line: line, Start: end - len(strings.TrimLeft(text[:end], " \t")), End: end, First: line, Last: line,
	}
}
