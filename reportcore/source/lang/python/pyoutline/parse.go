package pyoutline

import (
	"math"
	"slices"
	"strings"
)

// Parse outlines source, in time that is linear in its length. It accepts any
// text. Lines end at LF, CRLF or CR. Names are substrings of source, spelled as
// they are there.
func Parse(source string) *Outline {
	p := parser{scanner: scanner{src: source}, scopes: make([]scope, 1, 8)}
	p.scopes[0].indent = -1
	p.pos = len(source) - len(strings.TrimPrefix(source, "\uFEFF"))
	decorated, lastLine := false, 0
	var firstLine int
	for {
		indent := p.nextCode()
		if p.space(); p.done() {
			break
		}
		if c := p.at(0); c == '#' || isLineEnd(c) {
			continue // A lone backslash led to a blank line.
		}
		p.closeScopes(indent, lastLine)
		if !decorated {
			firstLine = p.line
		}
		decorated = p.at(0) == '@'
		p.logicalLine(indent, firstLine)
		lastLine = p.line
	}
	p.closeScopes(0, lastLine)
	return &Outline{Nodes: slices.Clip(p.members), OpenString: p.openString}
}

// scope is the module, or a class or function whose body has not ended yet.
type scope struct {
	node       *Node
	indent     int // of the header
	bodyIndent int
	first      int // where its children start in parser.members
}

type parser struct {
	scanner
	scopes      []scope
	members     []*Node // the children of every open scope, outermost first
	conditional bool    // of the statement being read
	spare       []Node
	words       []word
}

func (p *parser) logicalLine(indent, firstLine int) {
	// Only a compound statement can indent code further than its scope's body.
	current := &p.scopes[len(p.scopes)-1]
	current.bodyIndent = min(current.bodyIndent, indent)
	p.conditional = indent > current.bodyIndent

	if kind := p.definitionKeyword(); kind != 0 {
		p.definition(kind, indent, firstLine)
	} else if p.at(0) != '@' && (current.node == nil || current.node.Kind == Class) {
		p.statements()
	}
	p.skip(0)
}

// definition reads on from the keyword def or class.
func (p *parser) definition(kind Kind, indent, firstLine int) {
	p.space()
	name := word{offset: p.pos, line: p.line}
	if name.text = p.name(); name.text == "" || len(p.scopes) > maxDepth {
		return
	}
	node := p.add(kind, name)
	node.FirstLine = firstLine
	p.scopes = append(p.scopes, scope{node: node, indent: indent, bodyIndent: math.MaxInt, first: len(p.members)})
	if kind == Function {
		return
	}
	if p.space(); p.at(0) == '[' {
		p.inner()
	}
	if p.space(); p.at(0) == '(' {
		node.Bases = p.inner().bases()
	}
	if p.space(); p.accept(':') {
		p.conditional = false
		p.statements()
	}
}

// closeScopes ends the scopes that code at this indentation has left.
func (p *parser) closeScopes(indent, lastLine int) {
	for top := len(p.scopes) - 1; p.scopes[top].indent >= indent; top-- {
		closed := p.scopes[top]
		closed.node.LastLine = lastLine
		closed.node.Children = append(closed.node.Children, p.members[closed.first:]...)
		p.members, p.scopes = p.members[:closed.first], p.scopes[:top]
	}
}

// add puts a node in the innermost scope.
func (p *parser) add(kind Kind, name word) *Node {
	if len(p.spare) == 0 {
		// Nodes come in blocks, sized for the source that is left.
		p.spare = make([]Node, min(4+(len(p.src)-p.pos)/512, 64))
	}
	node := &p.spare[0]
	p.spare = p.spare[1:]
	node.Kind, node.Conditional = kind, p.conditional
	node.Name, node.Offset, node.Line = name.text, name.offset, name.line
	p.members = append(p.members, node)
	return node
}
