package result

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain returns report text without colour codes, control characters or
// direction overrides. Newlines and tabs stay.
func Plain(raw string) string {
	var plain strings.Builder
	kept := 0
	for i := 0; i < len(raw); {
		if b := raw[i]; b >= ' ' && b < 0x7f || b == '\n' || b == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(raw[i:])
		if r == '\x1b' {
			size = EscapeLength(raw[i:])
		}
		if invalid := r == utf8.RuneError && size == 1; invalid || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			if kept == 0 {
				plain.Grow(len(raw))
			}
			plain.WriteString(raw[kept:i])
			kept = i + size
		}
		i += size
	}
	if kept == 0 {
		return raw
	}
	plain.WriteString(raw[kept:])
	return plain.String()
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

// Coloured returns report text with its colour codes, but no other terminal
// sequence: pasted into a shell, those could end the paste and run what follows.
func Coloured(raw string) string {
	var out strings.Builder
	for {
		text, rest, found := strings.Cut(raw, "\x1b")
		out.WriteString(Plain(text))
		if !found {
			return out.String()
		}
		raw = raw[len(raw)-len(rest)-1:]
		sequence := raw[:EscapeLength(raw)]
		if parameters, isColour := strings.CutSuffix(sequence[1:], "m"); isColour && strings.TrimRight(parameters, "0123456789;:") == "[" {
			out.WriteString(sequence)
		}
		raw = raw[len(sequence):]
	}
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
