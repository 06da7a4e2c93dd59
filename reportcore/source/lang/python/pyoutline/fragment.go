package pyoutline

import "strings"

// fragment is a part of one logical line whose end is already known, so that
// line ends and comments in it are only white space.
type fragment struct{ scanner }

// since returns the fragment between a bookmark and pos.
func (s *scanner) since(start scanner) fragment {
	start.src = s.src[:s.pos]
	return fragment{start}
}

// next moves to the next code and returns its first byte, or endOfLine.
func (f *fragment) next() byte {
	for {
		if c := f.at(0); c > '#' && c != '\\' {
			return c
		}
		if f.nextCode(); !f.accept('\\') {
			return f.at(0)
		}
	}
}

// take steps over c if it is the next code.
func (f *fragment) take(c byte) bool { return f.next() == c && f.accept(c) }

// word is a name with its place in the source.
type word struct {
	text         string
	offset, line int
}

func (f *fragment) word() word {
	f.next()
	offset := f.pos
	return word{f.name(), offset, f.line}
}

// dotted reads a name such as a.b.c. Its text is empty when there is none.
func (f *fragment) dotted() word {
	name := f.word()
	start, length, end := *f, len(name.text), f.pos
	for name.text != "" && f.take('.') {
		part := f.word().text
		if part == "" {
			return word{}
		}
		length, end = length+len(".")+len(part), f.pos
	}
	if end-name.offset == length {
		name.text = f.src[name.offset:end]
		return name
	}
	parts := []string{name.text} // There is white space around a dot.
	for start.take('.') {
		parts = append(parts, start.word().text)
	}
	name.text = strings.Join(parts, ".")
	return name
}

// reference reads a fragment that is wholly a dotted name and the brackets
// after it, in any number of parentheses. It counts those brackets, which must
// open with opener. The name is empty when the fragment is anything else.
func (f fragment) reference(opener byte) (name word, brackets int) {
	parentheses := 0
	for f.take('(') {
		parentheses++
	}
	if name = f.dotted(); name.text == "" || isKeyword(name.text) {
		return word{}, 0
	}
	for !f.done() {
		switch c := f.next(); {
		case c == opener:
			f.inner()
			brackets++
		case c == ')' && parentheses > 0:
			parentheses--
			f.pos++
		case !f.done():
			return word{}, 0
		}
	}
	return name, brackets
}

// plainReference reads a fragment that is wholly a dotted name.
func (f fragment) plainReference() word {
	name, _ := f.reference(' ') // No code starts with a space.
	return name
}

// isKeyword knows the keywords that can stand before a bracket or a colon.
func isKeyword(name string) bool {
	switch name {
	case "assert", "await", "del", "lambda", "not", "raise", "return", "yield":
		return true
	}
	return opensBlock(name)
}

func opensBlock(name string) bool {
	switch name {
	case "if", "elif", "else", "try", "except", "finally", "for", "while", "with", "async":
		return true
	}
	return false
}

// targets appends the names that a list of assignment targets binds, and
// reports whether the fragment is such a list.
func (f fragment) targets(names []word, depth int) ([]word, bool) {
	for f.next() != endOfLine {
		f.take('*')
		var name word
		var nested fragment
		if c := f.next(); c == '(' || c == '[' {
			nested = f.inner()
		} else if name = f.word(); name.text == "" || isKeyword(name.text) {
			return names, false
		}
		switch {
		case f.trailers(): // An attribute or item binds no name.
		case name.text != "":
			names = append(names, name)
		case depth < maxDepth:
			var ok bool
			if names, ok = nested.targets(names, depth+1); !ok {
				return names, false
			}
		}
		if !f.take(',') {
			break
		}
	}
	return names, f.done()
}

// trailers steps over attributes, calls and subscripts, and reports whether there were any.
func (f *fragment) trailers() (found bool) {
	for ; ; found = true {
		if c := f.next(); c == '(' || c == '[' {
			f.inner()
		} else if f.accept('.') {
			f.word()
		} else {
			return found
		}
	}
}

// inner steps over the brackets that open at pos, and returns what they hold.
func (s *scanner) inner() fragment {
	s.pos++
	start := *s
	closer := s.skip(atCloser)
	contents := s.since(start)
	if closer != endOfLine {
		s.pos++
	}
	return contents
}

// bases reads the arguments of a class statement.
func (f fragment) bases() (names []string) {
	for f.next() != endOfLine {
		start := f.scanner
		stop := f.skip(atCloser | atComma)
		if argument := f.since(start); !argument.isKeywordArgument() {
			name, _ := argument.reference('[')
			if name.text == "" {
				name.text = "?"
			}
			names = append(names, name.text)
		}
		if stop != ',' {
			break
		}
		f.pos++
	}
	return names
}

func (f fragment) isKeywordArgument() bool {
	if f.accept('*') {
		return f.accept('*')
	}
	return f.word().text != "" && f.take('=') && !f.accept('=')
}
