// Package pyoutline finds the classes, functions, imports and assignments in
// Python source, quickly, and steadily on code that is half typed.
package pyoutline

import "golang.org/x/text/unicode/norm"

// Identifier is a name as Python knows it, and so as reports spell it.
func Identifier(spelt string) string { return norm.NFKC.String(spelt) }

// Kind is the statement that made a Node.
type Kind uint8

// The kinds of Node.
const (
	Function Kind = iota + 1 // def, async def
	Class
	Import // one name bound by an import statement; "*" for a star import
	Assign // name = …, name: T = …
	Call   // a statement that is a call, such as scenarios("a.feature")
)

// Node is one statement. Lines count from 0; offsets are bytes into the source.
// Imports, assignments and calls inside functions are left out.
type Node struct {
	Kind Kind
	// Conditional is set when the statement sits under if, try, for, with or
	// match inside its scope, so that a later one may not replace it.
	Conditional bool
	// Name is the name that is bound; for a Call, the dotted callee.
	// "import a.b" binds "a", and has the Module "a".
	// It is spelt as in the source: see Identifier.
	Name   string
	Offset int // of Name
	Line   int // of Name
	Grown  int // how many bytes longer Name is than in the source, once it is decoded
	// FirstLine is the first decorator's line, or the statement's own.
	// LastLine is the last line of code in the statement, body included.
	FirstLine, LastLine int
	// Bases are a class's positional bases as dotted names, without subscripts.
	// A base that is any other expression is "?".
	Bases []string
	// Module is what an Import names, with its leading dots. Value is the name
	// taken from it, or empty when the module itself is bound. For an Assign,
	// Value is the right-hand side when that is a dotted name such as "False".
	Module, Value string
	Children      []*Node // of a class or function, in source order
}

// Outline is the top level of one file.
type Outline struct {
	Nodes []*Node
	// OpenString is set when the source ends inside a triple-quoted string,
	// which hides what follows: an earlier outline is then a better guide.
	OpenString bool
}
