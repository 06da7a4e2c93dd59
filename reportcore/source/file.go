// Package source holds the text of source files, from the disk or an editor.
package source

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// File is one version of a file's text. It never changes.
type File struct {
	Path     string
	Text     string
	Modified time.Time // on disk; zero for an editor's buffer

	lineStarts func() []int
	parsed     sync.Map // by type: func() T
}

// Lookup returns the file at a path, or nil when it cannot be read.
type Lookup func(path string) *File

// New returns a file with this text.
func New(path, text string) *File {
	return &File{
		Path: path, Text: text,
		lineStarts: sync.OnceValue(func() []int { return lineStarts(text) }),
	}
}

// lineStarts ends lines as LSP and Python do: at LF, CRLF or a lone CR.
func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", " \n", "\r", "\n").Replace(text)
	}
	end := 0
	for line := range strings.Lines(text) {
		if end += len(line); line[len(line)-1] == '\n' {
			starts = append(starts, end)
		}
	}
	return starts
}

// Parsed returns what a language makes of a file's text. That is worked out once for each type.
func Parsed[T any](f *File, parse func(text string) T) T {
	key := reflect.TypeFor[T]()
	once, found := f.parsed.Load(key)
	if !found {
		once, _ = f.parsed.LoadOrStore(key, sync.OnceValue(func() T { return parse(f.Text) }))
	}
	return once.(func() T)()
}

// Lines is the number of lines.
func (f *File) Lines() int { return len(f.lineStarts()) }

// Start is the offset of a 0-based line, or the end of the text when there is no such line.
func (f *File) Start(line int) int {
	if starts := f.lineStarts(); line < len(starts) {
		return starts[max(line, 0)]
	}
	return len(f.Text)
}

// LineAt is the 0-based line that holds an offset.
func (f *File) LineAt(offset int) int {
	next, _ := slices.BinarySearch(f.lineStarts(), offset+1)
	return next - 1
}

// Line is a 0-based line without its ending.
func (f *File) Line(line int) string {
	return strings.TrimRight(f.Text[f.Start(line):f.Start(line+1)], "\r\n")
}

// AllLines lists the lines without their endings.
func (f *File) AllLines() []string {
	lines := make([]string, f.Lines())
	for i := range lines {
		lines[i] = f.Line(i)
	}
	return lines
}

// Span is the text of the lines from first to last.
func (f *File) Span(first, last int) string { return f.Text[f.Start(first):f.Start(last+1)] }

// OlderThan reports whether the file is known not to have changed since a time.
func (f *File) OlderThan(t time.Time) bool { return !f.Modified.IsZero() && f.Modified.Before(t) }
