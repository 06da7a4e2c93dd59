package pyoutline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Bodies divides a file's code by what has to run for it to matter: a function, or else the module.
// A function is named by the classes and functions around it, as in "Cart.total". The module's name is empty.
type Bodies struct {
	// Digests leave out blank lines and comment lines. Functions of one name share one.
	Digests map[string]uint64
	// Broken is set when the file surely has a syntax error.
	Broken bool

	lines []ownedLines
}

type ownedLines struct {
	first        int
	owner, named string // named differs only in a def's header
}

func (b *Bodies) at(line int) ownedLines {
	next, _ := slices.BinarySearchFunc(b.lines, line+1, func(l ownedLines, line int) int { return l.first - line })
	if next == 0 {
		return ownedLines{}
	}
	return b.lines[next-1]
}

// At names the function whose body has a line, counted from 0. A line with no code goes with the code above it.
func (b *Bodies) At(line int) string { return b.at(line).owner }

// Around is At, but for the header of a def it names that def.
func (b *Bodies) Around(line int) string { return b.at(line).named }

// block is the module, or a class or def whose body has not ended yet.
type block struct {
	indent          int // of the header
	prefix          string
	owner, outer    string // of the body, and of the header
	started, yields bool
}

// BodiesOf gives a def's decorators, signature and docstring to the code around it. So it does with whether the def is
// a generator, as all of those matter before its body runs.
func BodiesOf(source string) *Bodies {
	b := &Bodies{Digests: map[string]uint64{}}
	add := func(owner string, indent int, text string) {
		b.Digests[owner] = b.Digests[owner]*0x9e3779b97f4a7c15 + xxhash.Sum64String(text) + uint64(indent)
	}
	s := scanner{src: strings.TrimPrefix(source, "\uFEFF")}
	blocks, indents, opened := []block{{indent: -1}}, []int{0}, false
	for indent := s.nextCode(); !s.done(); indent = s.nextCode() {
		for blocks[len(blocks)-1].indent >= indent {
			blocks = blocks[:len(blocks)-1]
		}
		if deeper := indent > indents[len(indents)-1]; deeper != opened {
			b.Broken = true
		} else if deeper {
			indents = append(indents, indent)
		}
		level, _ := slices.BinarySearch(indents, indent)
		indents = indents[:min(level+1, len(indents))]
		b.Broken = b.Broken || indents[len(indents)-1] != indent

		start, in := s, &blocks[len(blocks)-1]
		kind, name, opens, ok := s.logicalLine()
		text, owner := s.src[start.pos:s.pos], in.owner
		opened, b.Broken = opens, b.Broken || !ok
		if quote := strings.TrimLeft(text, "rRuU("); !in.started && strings.IndexAny(quote, `"'`) == 0 {
			add(in.outer, indent, text)
		}
		if !in.yields && strings.Contains(text, "yield") {
			in.yields = true
			add(in.outer, 0, in.prefix)
		}
		in.started = true
		add(owner, indent, text)
		if kind != 0 {
			inner := block{indent: indent, prefix: in.prefix + name + ".", owner: owner, outer: owner}
			if kind == Function {
				inner.owner = in.prefix + name
			}
			blocks = append(blocks, inner)
		}
		b.lines = append(b.lines, ownedLines{start.line, owner, blocks[len(blocks)-1].owner})
	}
	b.Broken = b.Broken || opened || s.openString || s.unclosed
	return b
}

// logicalLine steps over a statement, or the header of a block. It says what that defines, whether an indented block
// must follow, and whether it could be valid.
func (s *scanner) logicalLine() (kind Kind, name string, opens, ok bool) {
	start := s.pos
	kind = s.definitionKeyword()
	s.space()
	name = s.name()
	needsColon, hasColon := kind != 0 || opensBlock(name), false
	for s.skip(atColon) == ':' {
		s.pos++
		s.space()
		hasColon, opens = true, s.at(0) == '#' || isLineEnd(s.at(0))
	}
	text := cmp.Or(strings.TrimSpace(s.src[start:s.pos]), " ")
	dangles := strings.ContainsAny(text[len(text)-1:], "+-/%=<>&|^") && !strings.Contains(text, "#")
	return kind, Identifier(name), opens, !dangles && (hasColon || !needsColon)
}
