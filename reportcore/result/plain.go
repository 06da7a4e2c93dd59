package result

import (
	"regexp"
	"strings"
	"unicode"
)

// escapeSequence matches CSI sequences, which include colours, and OSC strings.
var escapeSequence = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`)

// Plain returns report text without colour codes, control characters or
// direction overrides. Newlines and tabs stay.
func Plain(raw string) string {
	if strings.IndexByte(raw, 0x1b) >= 0 {
		raw = escapeSequence.ReplaceAllLiteralString(raw, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7f, r == '\n', r == '\t':
			return r
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, raw)
}

// Line returns report text as one plain line with single spaces.
func Line(raw string) string {
	return strings.Join(strings.Fields(Plain(raw)), " ")
}
