package pyoutline

import "strings"

// maxDepth bounds the nesting of scopes, f-strings and assignment targets.
// CPython itself refuses more than 100 levels of indentation.
const maxDepth = 100

// byteClass is a set of the kinds of byte that the scanning loops look for.
type byteClass uint8

const (
	structure byteClass = 1 << iota // brackets, quotes, comments, backslashes, line ends
	stringBreak
	nameByte
	atSemicolon
	atColon
	atEquals
	atComma
	atCloser // as a stop, it also says that the scan starts inside brackets
)

// endOfLine is what skip returns at the end of a logical line or of the source.
const endOfLine = '\n'

var classes = func() (table [256]byteClass) {
	mark := func(class byteClass, bytes string) {
		for i := range len(bytes) {
			table[bytes[i]] |= class
		}
	}
	mark(structure, "()[]{}'\"#\\\r\n")
	mark(stringBreak, "'\"{}\\\r\n")
	mark(nameByte, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	mark(atSemicolon, ";")
	mark(atColon, ":")
	mark(atEquals, "=")
	mark(atComma, ",")
	for c := 0x80; c < len(table); c++ {
		table[c] = nameByte
	}
	return table
}()

// scanner is a place in the source. A copy is a bookmark.
type scanner struct {
	src       string
	pos, line int
	// plainUntil is how far a malformed f-string was followed. F-strings before
	// it are read as plain ones, which keeps the scan linear.
	plainUntil int
	// fields counts the f-string fields around pos; malformed abandons them all.
	fields     int
	malformed  bool
	openString bool
	unclosed   bool // a bracket or a one-line string has no partner
}

// at returns the byte so far ahead. The source ends as a line does.
func (s *scanner) at(ahead int) byte {
	if i := s.pos + ahead; i < len(s.src) {
		return s.src[i]
	}
	return endOfLine
}

func (s *scanner) done() bool { return s.pos >= len(s.src) }

// accept steps over c if it is next.
func (s *scanner) accept(c byte) bool {
	if s.at(0) != c {
		return false
	}
	s.pos++
	return true
}

// seek moves to the next byte in class and returns it.
func (s *scanner) seek(class byteClass) byte {
	src := s.src
	for i := s.pos; i < len(src); i++ {
		if classes[src[i]]&class != 0 {
			s.pos = i
			return src[i]
		}
	}
	s.pos = len(src)
	return endOfLine
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// newline steps over the line end at pos.
func (s *scanner) newline() {
	if s.done() {
		return
	}
	if s.src[s.pos] == '\r' && s.pos+1 < len(s.src) && s.src[s.pos+1] == '\n' {
		s.pos++
	}
	s.pos++
	s.line++
}

// comment moves to the end of the physical line.
func (s *scanner) comment() {
	for !isLineEnd(s.seek(stringBreak)) {
		s.pos++
	}
}

// nextCode moves past white space, comments and blank lines, and returns the
// indentation of the code that it reaches.
func (s *scanner) nextCode() (indent int) {
	for !s.done() {
		src, i := s.src, s.pos
		for i < len(src) && src[i] == ' ' {
			i++
		}
		indent += i - s.pos
		s.pos = i
		switch s.at(0) {
		case '\t':
			indent += 8 - indent%8
			s.pos++
		case '\f':
			indent = 0
			s.pos++
		case '#':
			s.comment()
		case '\r', '\n':
			indent = 0
			s.newline()
		default:
			return indent
		}
	}
	return 0
}

// space moves past white space within a logical line.
func (s *scanner) space() {
	for {
		switch c := s.at(0); {
		case c == ' ' || c == '\t' || c == '\f':
			s.pos++
		case c == '\\' && isLineEnd(s.at(1)):
			s.pos++
			s.newline()
		default:
			return
		}
	}
}

// name steps over a name or keyword, and returns "" when none is next.
func (s *scanner) name() string {
	src, start, end := s.src, s.pos, s.pos
	if c := s.at(0); '0' <= c && c <= '9' {
		return ""
	}
	for end < len(src) && classes[src[end]]&nameByte != 0 {
		end++
	}
	s.pos = end
	return src[start:end]
}

// keyword steps over word if it is next.
func (s *scanner) keyword(word string) bool {
	if !strings.HasPrefix(s.src[s.pos:], word) || classes[s.at(len(word))]&nameByte != 0 {
		return false
	}
	s.pos += len(word)
	return true
}

// definitionKeyword steps over def, async def or class. It returns 0 when none is next.
func (s *scanner) definitionKeyword() Kind {
	switch s.at(0) {
	case 'd':
		if s.keyword("def") {
			return Function
		}
	case 'c':
		if s.keyword("class") {
			return Class
		}
	case 'a':
		if ahead := *s; ahead.keyword("async") {
			if ahead.space(); ahead.keyword("def") {
				*s = ahead
				return Function
			}
		}
	}
	return 0
}

// continueLine moves from a line end to the next code, unless there is none or
// it is a definition: then whatever was left open is half typed, and ends here.
func (s *scanner) continueLine() bool {
	pos, line := s.pos, s.line
	s.nextCode()
	if s.done() || s.definitionKeyword() != 0 {
		s.pos, s.line = pos, line
		return false
	}
	return true
}

// skip moves to the first of stops that is outside strings and brackets, or to
// the end of the logical line, and returns the byte there.
func (s *scanner) skip(stops byteClass) byte {
	depth, inBrackets := 0, stops&atCloser != 0
	for !s.malformed {
		switch c := s.seek(structure | stops); c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth == 0 && inBrackets {
				return c
			}
			depth, s.unclosed = max(depth-1, 0), s.unclosed || depth == 0
		case '\'', '"':
			s.literal()
			continue
		case '#':
			s.comment()
			continue
		case '\\':
			s.pos++
			if isLineEnd(s.at(0)) && !s.continueLine() {
				return endOfLine
			}
			continue
		case '\r', '\n':
			if depth == 0 && !inBrackets || !s.continueLine() {
				s.unclosed = s.unclosed || depth > 0
				return endOfLine
			}
			continue
		default:
			if depth == 0 {
				return c
			}
		}
		s.pos++
	}
	return endOfLine
}
