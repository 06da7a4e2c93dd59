// Package outline places tests in any language that can list a file's
// declarations under the names that its runners report.
package outline

import (
	"strings"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

// Any stands in a name for a part that is made when the test runs.
const Any = "\x00"

// Declaration is a test, or something that holds tests.
type Declaration struct {
	Name       string // in full, as a report has it
	Parent     *Declaration
	Start, End int // the offsets of what is marked
	From, To   int // the offsets of all of it

	Group bool // it is a class, a module or a suite
	Skips bool // it says that it is to be skipped
	Open  bool // it may have tests that are declared out of sight
	// Table is the one behind a generated name, and Rows is its length. They are zero unless it is all written out.
	Table *Table
	Rows  int
	// Refers is what else its language needs: a class's bases, a method's own name or a module's file.
	Refers []string
}

// Outline is the declarations of one file.
type Outline struct {
	All    []*Declaration // each after its parent
	Broken bool           // the file has a syntax error, so something may have been missed

	named     map[string][]*Declaration
	generated patterns
	open      []*Declaration // around the last that was nested
}

// Add lists a declaration.
func (o *Outline) Add(d *Declaration) *Declaration {
	// Bounded names keep deep nesting from costing its square.
	const maxName = 2 << 10
	if len(d.Name) > maxName {
		d.Name = d.Name[:maxName] + Any
	}
	if o.named == nil {
		o.named = map[string][]*Declaration{}
	}
	o.All, o.named[d.Name] = append(o.All, d), append(o.named[d.Name], d)
	if !d.Group && strings.Contains(d.Name, Any) {
		o.generated.add(d)
	}
	return d
}

// Enter adds a declaration that holds those that follow, up to its end.
func (o *Outline) Enter(d *Declaration) { o.open = append(o.open, o.Add(d)) }

// Within is the innermost entered declaration that holds an offset, or nil. Offsets must be asked for in order.
func (o *Outline) Within(offset int) *Declaration {
	for len(o.open) > 0 && o.open[len(o.open)-1].To <= offset {
		o.open = o.open[:len(o.open)-1]
	}
	if len(o.open) == 0 {
		return nil
	}
	return o.open[len(o.open)-1]
}

// Child is the full name of something inside a declaration, which may be nil.
func (d *Declaration) Child(separator, name string) string {
	if d == nil {
		return name
	}
	return d.Name + separator + name
}

// Match is a declaration that a reported name fits.
type Match struct {
	*Declaration
	// Weight is how much of the name the source spells out.
	Weight int
	// NoRow is set when the declaration's table no longer has the row.
	NoRow bool
	Real  locate.Site // the method behind an inherited test
}

// Named lists the declarations with just this name.
func (o *Outline) Named(name string) []*Declaration { return o.named[name] }

// Tests lists the tests that a name fits best.
func (o *Outline) Tests(name string) (best []Match) {
	for _, d := range o.named[name] {
		if !d.Group {
			best = append(best, Match{Declaration: d, Weight: 2*len(name) + 2})
		}
	}
	if len(best) > 0 {
		return best
	}
	return o.generated.best(name)
}

// Around lists the tests around a subtest that has no declaration, where a slash joins their names.
// The subtest is taken to be gone unless its test may hide it.
func (o *Outline) Around(name string, mayHide func(*Declaration) bool) (matches []Match) {
	for len(matches) == 0 && strings.Contains(name, "/") {
		name = name[:strings.LastIndexByte(name, '/')]
		matches = o.Tests(name)
	}
	for i, match := range matches {
		matches[i].NoRow = match.NoRow || !mayHide(match.Declaration)
	}
	return matches
}

// Better adds a match to those of its weight, and drops the lighter.
func Better(best []Match, match Match) []Match {
	switch {
	case len(best) == 0 || match.Weight > best[0].Weight:
		return []Match{match}
	case match.Weight == best[0].Weight:
		return append(best, match)
	}
	return best
}

// Site is where a declaration is in the file that was outlined.
func (d *Declaration) Site(file *source.File) locate.Site {
	line := file.LineAt(d.Start)
	start, length := file.Start(line), len(file.Line(line))
	return locate.Site{
		File: file, Line: line, Start: min(d.Start-start, length), End: min(d.End-start, length),
		First: file.LineAt(d.From), Last: file.LineAt(max(d.From, d.To-1)), Group: d.Group,
	}
}
