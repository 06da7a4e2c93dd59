package htmlreporter

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"strconv"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

var errSyntax = errors.New("a value is not of the kind that a report has there")

// cursor walks the objects that hold a report's records. Unlike a jx.Decoder it can be moved, so text that
// has been seen before need not be parsed.
// It reads the plainest strings and numbers itself, and leaves all others to jx.
type cursor struct {
	text    []byte
	at      int
	decoder jx.Decoder
	scratch []byte // the last string that had escapes
}

// next passes white space, and returns the byte after it, or 0 at the end.
func (c *cursor) next() byte {
	for ; c.at < len(c.text); c.at++ {
		if b := c.text[c.at]; b > ' ' || b != ' ' && b != '\n' && b != '\t' && b != '\r' {
			return b
		}
	}
	return 0
}

func (c *cursor) take(b byte) bool {
	if c.next() != b {
		return false
	}
	c.at++
	return true
}

// value passes any value, and returns a decoder of it that is valid until the next read.
func (c *cursor) value() (*jx.Decoder, error) {
	c.next()
	c.decoder.ResetBytes(c.text[c.at:])
	raw, err := c.decoder.Raw()
	c.at += len(raw)
	c.decoder.ResetBytes(raw)
	return &c.decoder, err
}

func (c *cursor) skip() error {
	_, err := c.value()
	return err
}

// items calls read at each item of an object or an array.
func (c *cursor) items(opening, closing byte, read func() error) error {
	if !c.take(opening) {
		return errSyntax
	}
	for first := true; !c.take(closing); first = false {
		if !first && !c.take(',') {
			return errSyntax
		}
		if err := read(); err != nil {
			return err
		}
	}
	return nil
}

// object calls read at the value of each key. The key is valid until the next read.
func (c *cursor) object(read func(key []byte) error) error {
	return c.items('{', '}', func() error {
		if c.next() != '"' {
			return errSyntax
		}
		key, err := c.scalar()
		if err != nil || !c.take(':') {
			return errSyntax
		}
		return read(key)
	})
}

// member calls read at one key of an object, and skips everything else.
func (c *cursor) member(name string, read func() error) error {
	if c.next() != '{' {
		return c.skip()
	}
	return c.object(func(key []byte) error {
		if string(key) == name {
			return read()
		}
		return c.skip()
	})
}

// scalar returns the text of a string or number, valid until the next read. The plugin
// has spelt some values as strings, as numbers and as null over its releases.
func (c *cursor) scalar() ([]byte, error) {
	if c.next() == '"' {
		rest := c.text[c.at+1:]
		if n := plainLength(rest); n < len(rest) && rest[n] == '"' {
			c.at += n + 2
			return rest[:n], nil
		} else if c.unescape() {
			return c.scratch, nil
		}
	}
	d, err := c.value()
	if err != nil {
		return nil, err
	}
	return scalar(d)
}

// plainLength counts the bytes before the first quote, backslash or control character, eight at a time.
func plainLength(text []byte) (n int) {
	for ; n+8 <= len(text); n += 8 {
		if plain := plainBytes(binary.LittleEndian.Uint64(text[n:])); plain < 8 {
			return n + plain
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}

// plainBytes is plainLength for the eight bytes of a word. Subtracting sets the top bit of a byte that was too small.
func plainBytes(word uint64) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	quotes, backslashes := word^(ones*'"'), word^(ones*'\\')
	return bits.TrailingZeros64(((quotes-ones)|(backslashes-ones)|(word-ones*' '))&^word&tops) / 8
}

// stringEnd finds the closing quote of the string at the cursor, or returns -1.
func (c *cursor) stringEnd() int {
	for end := c.at + 1; ; end++ {
		n := bytes.IndexByte(c.text[end:], '"')
		if n < 0 {
			return -1
		}
		end += n
		backslashes := 0
		for c.text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end
		}
	}
}

// skipText passes a string without checking its escapes, and any other value as skip does.
func (c *cursor) skipText() error {
	if c.next() == '"' {
		if rest := c.text[c.at+1:]; len(rest) > 0 && rest[0] == '"' {
			c.at += 2
			return nil
		}
		// A crash can leave a hole of zeros in a file, which may hide the string's real end.
		if end := c.stringEnd(); end >= 0 && bytes.IndexByte(c.text[c.at:end], 0) < 0 {
			c.at = end + 1
			return nil
		}
	}
	return c.skip()
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

var hexDigits = func() (values [256]rune) {
	for i := range values {
		values[i] = -1
	}
	for i := range 16 {
		values["0123456789abcdef"[i]], values["0123456789ABCDEF"[i]] = rune(i), rune(i)
	}
	return values
}()

// unescape reads a string into scratch, unless it is damaged or has a surrogate.
func (c *cursor) unescape() bool {
	end := c.stringEnd()
	if end < 0 {
		return false
	}
	raw := c.text[c.at+1 : end]
	if cap(c.scratch) < len(raw) {
		c.scratch = make([]byte, len(raw)+len(raw)/8)
	}
	out, n := c.scratch[:len(raw)], 0
	for i := 0; i < len(raw); {
		switch b := raw[i]; {
		case b >= ' ' && b != '\\' && i+8 <= len(raw):
			word := binary.LittleEndian.Uint64(raw[i:])
			binary.LittleEndian.PutUint64(out[n:], word)
			plain := plainBytes(word)
			n, i = n+plain, i+plain
		case b >= ' ' && b != '\\':
			out[n], n, i = b, n+1, i+1
		case b == '\\' && escapes[raw[i+1]] != 0:
			out[n], n, i = escapes[raw[i+1]], n+1, i+2
		case b == '\\' && raw[i+1] == 'u' && i+6 <= len(raw):
			r := hexDigits[raw[i+2]]<<12 | hexDigits[raw[i+3]]<<8 | hexDigits[raw[i+4]]<<4 | hexDigits[raw[i+5]]
			if !utf8.ValidRune(r) {
				return false
			}
			n, i = n+utf8.EncodeRune(out[n:], r), i+6
		default:
			return false
		}
	}
	c.scratch, c.at = out[:n], end+1
	return true
}

// number reads a count of seconds or a percentage. It is not ok, and 0, for anything else.
func (c *cursor) number() (value float64, ok bool, err error) {
	if value, ok = c.decimal(); !ok {
		var digits []byte
		digits, err = c.scalar()
		parsed, parseErr := strconv.ParseFloat(string(digits), 64)
		value, ok = parsed, parseErr == nil
	}
	if !ok || !(value >= 0 && value < 1e12) {
		return 0, false, err
	}
	return value, true, err
}

var powersOfTen = [...]float64{1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// decimal reads a number such as 0.25, of so few digits that one division gives the nearest float.
func (c *cursor) decimal() (float64, bool) {
	c.next()
	rest := c.text[c.at:]
	if len(rest) < 3 || rest[0]-'0' > 9 || rest[1] != '.' {
		return 0, false
	}
	digits := int64(rest[0] - '0')
	for places, b := range rest[2:min(len(rest), 3+len(powersOfTen))] {
		if b-'0' > 9 {
			if places == 0 || b != ',' && b != '}' {
				break
			}
			c.at += 2 + places
			return float64(digits) / powersOfTen[places-1], true
		}
		digits = digits*10 + int64(b-'0')
	}
	return 0, false
}
