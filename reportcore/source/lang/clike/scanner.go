package clike

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Syntax is how one language writes its strings and comments.
type Syntax struct {
	Quotes []Quote // the longest first
	// RawEnd gives the text that ends a raw string, and the length of its opening, when one starts here.
	RawEnd         func(text string) (end string, opening int)
	NestedComments bool
	Regexps        bool // a slash can start a regular expression
}

// Quote is one kind of string.
type Quote struct {
	Mark         string
	Multiline    bool
	Raw          bool // a backslash is a plain character
	Interpolates bool // "${" starts code
	OneCharacter bool // anything longer is a lifetime or a digit separator
}

// maxNesting bounds strings inside the code inside strings.
const maxNesting = 16

type scanner struct {
	*Syntax
	text     string
	at       int
	previous Token
	nesting  int
	unclosed map[string]int // by mark: no string that starts before this offset ends
}

func isWord(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// next returns a token of no Kind at the end.
func (s *scanner) next() Token {
	s.skipBlanks()
	start, kind := s.at, Symbol
	switch {
	case start >= len(s.text):
		return Token{}
	case s.rawString():
		kind = String
	case isWord(s.text[start]):
		for kind = Word; s.at < len(s.text) && isWord(s.text[s.at]); {
			s.at++
		}
	case s.quoted():
		kind = String
	case !s.regexp():
		s.at++
	}
	s.previous = Token{Kind: kind, Text: s.text[start:s.at], Start: start, End: s.at}
	return s.previous
}

func (s *scanner) skipBlanks() {
	for s.at < len(s.text) {
		switch rest := s.text[s.at:]; {
		case rest[0] <= ' ':
			s.at++
		case strings.HasPrefix(rest, "//"):
			s.skipPast("\n")
		case strings.HasPrefix(rest, "/*"):
			s.skipComment()
		default:
			return
		}
	}
}

func (s *scanner) skipPast(end string) {
	_, rest, _ := strings.Cut(s.text[s.at:], end)
	s.at = len(s.text) - len(rest)
}

func (s *scanner) skipComment() {
	s.at += len("/*")
	for depth := 1; depth > 0 && s.at < len(s.text); s.at++ {
		if rest := s.text[s.at:]; strings.HasPrefix(rest, "*/") {
			depth, s.at = depth-1, s.at+1
		} else if s.NestedComments && strings.HasPrefix(rest, "/*") {
			depth, s.at = depth+1, s.at+1
		}
	}
}

func (s *scanner) rawString() bool {
	if s.RawEnd == nil {
		return false
	}
	end, opening := s.RawEnd(s.text[s.at:])
	if opening > 0 {
		s.at += opening
		s.skipPast(end)
	}
	return opening > 0
}

func (s *scanner) quoted() bool {
	for _, quote := range s.Quotes {
		if s.text[s.at] == quote.Mark[0] && strings.HasPrefix(s.text[s.at:], quote.Mark) {
			return s.attempt(quote.Mark, func() bool { return s.skipString(quote) })
		}
	}
	return false
}

// attempt undoes a scan that finds no end, as the mark is then an apostrophe or is being typed.
func (s *scanner) attempt(mark string, scan func() bool) bool {
	start := s.at
	if start < s.unclosed[mark] {
		return false
	}
	if scan() {
		return true
	}
	if s.unclosed == nil {
		s.unclosed = map[string]int{}
	}
	s.unclosed[mark], s.at = s.at, start
	return false
}

func (s *scanner) skipString(quote Quote) bool {
	s.at += len(quote.Mark)
	if rest := s.text[s.at:]; quote.OneCharacter && !strings.HasPrefix(rest, `\`) {
		if _, size := utf8.DecodeRuneInString(rest); !strings.HasPrefix(rest[size:], quote.Mark) {
			return false
		}
	}
	for s.at < len(s.text) {
		switch rest := s.text[s.at:]; {
		case strings.HasPrefix(rest, quote.Mark):
			s.at += len(quote.Mark)
			return true
		case rest[0] == '\n' && !quote.Multiline:
			return false
		case rest[0] == '\\' && !quote.Raw:
			s.at += 2
		case quote.Interpolates && s.nesting < maxNesting && strings.HasPrefix(rest, "${"):
			s.skipCode()
		default:
			s.at++
		}
	}
	return false
}

// skipCode moves past a "${…}".
func (s *scanner) skipCode() {
	s.at, s.nesting = s.at+len("${"), s.nesting+1
	s.previous = Token{Kind: Symbol, Text: "{"}
	for depth := 1; depth > 0; {
		switch s.next().Text {
		case "{":
			depth++
		case "}", "":
			depth--
		}
	}
	s.nesting--
}

// regexp takes a slash for the start of one wherever it cannot divide, or close a JSX element.
func (s *scanner) regexp() bool {
	if before := s.previous; !s.Regexps || s.text[s.at] != '/' ||
		before.Text != "return" && (before.Kind != Symbol || strings.Contains(")]}<", before.Text)) {
		return false
	}
	return s.attempt("/", func() bool {
		inClass := false
		for s.at++; s.at < len(s.text) && s.text[s.at] != '\n'; s.at++ {
			switch c := s.text[s.at]; {
			case c == '\\':
				s.at++
			case c == '[' || c == ']':
				inClass = c == '['
			case c == '/' && !inClass:
				s.at++
				return true
			}
		}
		return false
	})
}

// Value is the text that a String stands for. Each "${…}" in it becomes code, if its kind of string has those.
func (y *Syntax) Value(token Token, code string) string {
	var quote Quote
	for _, quote = range y.Quotes {
		if strings.HasPrefix(token.Text, quote.Mark) {
			break
		}
	}
	inner, opened := strings.CutPrefix(token.Text, quote.Mark)
	if !opened {
		return code
	}
	s := scanner{Syntax: y, text: strings.TrimSuffix(inner, quote.Mark)}
	var value strings.Builder
	for s.at < len(s.text) {
		switch rest := s.text[s.at:]; {
		case quote.Interpolates && strings.HasPrefix(rest, "${"):
			s.skipCode()
			value.WriteString(code)
		case rest[0] == '\\' && !quote.Raw && len(rest) > 1:
			r, _, tail, err := strconv.UnquoteChar(rest, 0)
			if err != nil {
				r, tail = rune(rest[1]), rest[2:]
			}
			value.WriteRune(r)
			s.at += len(rest) - len(tail)
		default:
			value.WriteByte(rest[0])
			s.at++
		}
	}
	return value.String()
}
