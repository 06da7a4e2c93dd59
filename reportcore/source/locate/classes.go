package locate

import (
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
)

// Classes is what a file's source tells of the classes that a report leaves out.
type Classes interface {
	// Definitions lists what a function's name could stand for, in the order of collection.
	// Unlikely ones count only when there are fewer than atLeast others.
	Definitions(file *source.File, function string, atLeast int) []Definition
	// Classes lists the classes of Definitions, with less work.
	Classes(file *source.File, function string, atLeast int) []string
	// InClass finds a function's definition in one class.
	InClass(file *source.File, function, class string) (Definition, bool)
	// FunctionAt names the function around a line.
	FunctionAt(file *source.File, line int) string
	// HasClass reports whether the file has a class.
	HasClass(file *source.File, class string) bool
	// IsOpaque reports whether a class has a base that is out of sight.
	IsOpaque(file *source.File, class string) bool
	// IsBase reports whether another class of the file inherits from a class.
	IsBase(file *source.File, class string) bool
}

// A Part is a result that a runner reports only when it fails, such as a subtest.
// It never passes, so it ends when its whole runs without it.
type Part interface {
	// IsOf reports whether another result shows that the part's whole ran.
	IsOf(own, other result.TestKey) bool
	// Blocks reports whether no test of its whole can run in a session that has the part.
	Blocks() bool
}
