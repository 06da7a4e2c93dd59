package result

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain returns report text without colour codes, control characters or
// direction overrides. Newlines and tabs stay.
func Plain(raw string) string { return clean(raw, false) }

// Coloured returns report text with its colour codes, but no other terminal
// sequence: pasted into a shell, those could end the paste and run what follows.
func Coloured(raw string) string { return clean(raw, true) }

// isPlain has the bytes that need no second look.
var isPlain = func() (table [256]bool) {
	for b := range table {
		table[b] = b >= ' ' && b < 0x7f || b == '\n' || b == '\t'
	}
	return table
}()

func clean(raw string, keepColours bool) string {
	var out strings.Builder
	kept := 0
	for i := 0; i < len(raw); {
		if isPlain[raw[i]] {
			i++
			continue
		}
		size, drop := 0, false
		if raw[i] == '\x1b' {
			size = EscapeLength(raw[i:])
			drop = !keepColours || !isColour(raw[i:i+size])
		} else {
			var r rune
			r, size = utf8.DecodeRuneInString(raw[i:])
			drop = r == utf8.RuneError && size == 1 || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
		}
		if drop {
			if kept == 0 {
				out.Grow(len(raw))
			}
			out.WriteString(raw[kept:i])
			kept = i + size
		}
		i += size
	}
	if kept == 0 {
		return raw
	}
	out.WriteString(raw[kept:])
	return out.String()
}

func isColour(sequence string) bool {
	for i := 2; i < len(sequence)-1; i++ {
		if sequence[i] < '0' || sequence[i] > ';' {
			return false
		}
	}
	return len(sequence) > 2 && sequence[1] == '[' && sequence[len(sequence)-1] == 'm'
}

// EscapeLength is the length of the terminal sequence at the start of text,
// which begins with an escape character. A regexp is 20 times slower, and a
// run in which everything fails has millions of colour codes.
func EscapeLength(text string) int {
	switch {
	case strings.HasPrefix(text, "\x1b["):
		end := 2
		for end < len(text) && text[end] >= ' ' && text[end] <= '?' {
			end++
		}
		if end < len(text) && text[end] >= '@' && text[end] <= '~' {
			return end + 1
		}
	case strings.HasPrefix(text, "\x1b(B"): // tput ends a colour with this
		return 3
	case strings.HasPrefix(text, "\x1b]"):
		if end := 2 + strings.IndexAny(text[2:], "\a\x1b\n"); text[end] == '\a' {
			return end + 1
		} else if strings.HasPrefix(text[end:], "\x1b\\") {
			return end + 2
		}
	}
	return 1
}

// Line returns report text as one plain line with single spaces.
func Line(raw string) string {
	return strings.Join(strings.Fields(Plain(raw)), " ")
}

// Shorten puts gap for the middle of a text of over limit bytes. Both ends stay,
// as some runners put the cause first, and others last.
func Shorten(text string, limit int, gap string) string {
	if len(text) <= limit {
		return text
	}
	half := (limit - len(gap)) / 2
	if half <= 0 {
		return ""
	}
	return strings.ToValidUTF8(text[:half]+gap+text[len(text)-half:], "")
}
