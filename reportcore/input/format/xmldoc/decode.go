package xmldoc

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pytest-report-lsp/reportcore/system/plain"
)

var declaration = plain.Regexp(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"'>]+)["']`)

// decode returns a document as UTF-8 with "\n" line ends. A byte order mark
// outranks the declaration.
func decode(data []byte) ([]byte, error) {
	var declared transform.Transformer = transform.Nop
	if match := declaration().FindSubmatch(data[:min(len(data), 256)]); match != nil {
		// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
		if label := strings.ToLower(string(match[1])); !strings.HasPrefix(label, "utf") {
			encoding, err := htmlindex.Get(label)
			if err != nil {
				return nil, fmt.Errorf("the XML encoding %q is not supported", match[1])
			}
			// CppUnit declares ISO-8859-1 whatever it was given.
			// Text that really is, and has an accent, is next to never valid UTF-8.
			if encoding != charmap.Windows1252 || !utf8.Valid(data) {
				declared = encoding.NewDecoder()
			}
		}
	}
	// The decoders replace bad sequences and never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(declared), data)
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text, nil
}

// appendUnescaped appends raw with its character references and XML's five
// entities replaced. Any other entity stays as written.
func appendUnescaped(text, raw []byte) []byte {
	for {
		at := bytes.IndexByte(raw, '&')
		if at < 0 {
			return append(text, raw...)
		}
		r, size := reference(raw[at:])
		if utf16.IsSurrogate(r) {
			// Some Java and .NET writers give the two halves of a character apart.
			low, lowSize := reference(raw[at+size:])
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				size += lowSize
			}
		}
		text = utf8.AppendRune(append(text, raw[:at]...), r)
		raw = raw[at+size:]
	}
}

// reference reads the reference that starts raw. Where there is none, it takes
// the ampersand alone.
func reference(raw []byte) (r rune, size int) {
	const longest = 16
	end := bytes.IndexByte(raw[:min(len(raw), longest)], ';')
	if end < 2 || raw[0] != '&' {
		return '&', 1
	}
	switch string(raw[1:end]) {
	case "lt":
		return '<', end + 1
	case "gt":
		return '>', end + 1
	case "amp":
		return '&', end + 1
	case "quot":
		return '"', end + 1
	case "apos":
		return '\'', end + 1
	}
	digits, base := raw[2:end], 10
	if len(digits) > 0 && digits[0]|0x20 == 'x' {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(string(digits), base, 31)
	if raw[1] != '#' || err != nil {
		return '&', 1
	}
	return rune(code), end + 1
}

// holdsEntity reports whether raw text has an entity that only a DOCTYPE could define.
func holdsEntity(raw []byte) bool {
	for at, b := range raw {
		if b == '&' {
			if _, size := reference(raw[at:]); size == 1 {
				return true
			}
		}
	}
	return false
}
