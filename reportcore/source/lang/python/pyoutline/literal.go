package pyoutline

// delimiter is how a string literal opens, and so how it ends.
type delimiter struct {
	quote     byte
	triple    bool
	formatted bool
}

// literal steps over the string whose opening quote is at pos.
func (s *scanner) literal() {
	d := delimiter{quote: s.at(0), formatted: s.pos >= s.plainUntil && hasFormatPrefix(s.src[:s.pos])}
	if d.triple = s.at(1) == d.quote && s.at(2) == d.quote; d.triple {
		s.pos += 2
	}
	s.pos++
	pos, line := s.pos, s.line
	closed := s.text(d, false)
	if s.fields > 0 {
		s.malformed = s.malformed || !closed
		return
	}
	if s.malformed {
		// A field is half typed, so let the quotes alone say where the string ends.
		s.plainUntil, s.pos, s.line = s.pos, pos, line
		s.malformed, d.formatted = false, false
		closed = s.text(d, false)
	}
	if s.unclosed = s.unclosed || !closed; !closed && d.triple {
		s.openString = true
	}
}

// hasFormatPrefix reports whether before ends with the prefix of an f-string or t-string.
func hasFormatPrefix(before string) bool {
	start := len(before)
	for start > 0 && len(before)-start < 3 && classes[before[start-1]]&nameByte != 0 {
		start--
	}
	is := func(i int, letter byte) bool { return before[start+i]|0x20 == letter }
	formats := func(i int) bool { return is(i, 'f') || is(i, 't') }
	switch len(before) - start {
	case 1:
		return formats(0)
	case 2:
		return formats(0) && is(1, 'r') || is(0, 'r') && formats(1)
	}
	return false
}

// text steps over a string's contents and closing quote, or over a field's
// format specification and closing brace. It reports whether that end was there.
func (s *scanner) text(d delimiter, inSpecification bool) bool {
	for !s.malformed {
		switch c := s.seek(stringBreak); {
		case isLineEnd(c):
			if s.done() || !d.triple {
				return false
			}
			s.newline()
		case c == '\\':
			s.pos++
			if next := s.at(0); isLineEnd(next) {
				s.newline()
			} else if next != '{' && next != '}' {
				s.pos++
			}
		case c == d.quote && !d.triple:
			s.pos++
			return !inSpecification
		case c == d.quote && s.at(1) == c && s.at(2) == c:
			s.pos += 3
			return !inSpecification
		case c == '}' && inSpecification:
			s.pos++
			return true
		case c == '{' && d.formatted:
			s.pos++
			if inSpecification || !s.accept('{') {
				s.malformed = !s.field(d)
			}
		default:
			s.pos++
		}
	}
	return false
}

// field steps over the rest of a replacement field. Since Python 3.12 one can
// hold any expression, with comments, line ends and the enclosing quote.
func (s *scanner) field(d delimiter) (closed bool) {
	if s.fields == maxDepth {
		return false
	}
	s.fields++
	if s.skip(atCloser|atColon) == ':' {
		s.pos++
		closed = s.text(d, true)
	} else {
		closed = !s.malformed && s.accept('}')
	}
	s.fields--
	return closed
}
