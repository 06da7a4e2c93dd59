package result

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var hostile = []struct{ raw, plain, coloured string }{
	{"a\tb\né 語", "a\tb\né 語", "a\tb\né 語"},
	{"\x1b[1;31mred\x1b[0m", "red", "\x1b[1;31mred\x1b[0m"},
	{"\x1b[38:5:9mred\x1b(B\x1b[m", "red", "\x1b[38:5:9mred\x1b[m"},
	{"a\x1b[201~\rrm x\r\n", "arm x\n", "arm x\n"},
	{"\x1b[2J\x1b[?25l\x1b[>4;2ma", "a", "a"},
	{"\x1b]52;c;eA==\aa\x1b]8;;http://x\x1b\\b", "ab", "ab"},
	{"\x1b]0;unended\nnext", "]0;unended\nnext", "]0;unended\nnext"},
	{"a\x1b[31", "a[31", "a[31"},
	{"a\x1b", "a", "a"},
	{"\x1b\x1b[31m[2J", "[2J", "\x1b[31m[2J"},
	{"\x00a\b\x7f\u009b2J\u202eb\u2066", "a2Jb", "a2Jb"},
	{"a\xff\xc3b\ufffd", "ab\ufffd", "ab\ufffd"},
}

func TestPlainAndColoured(t *testing.T) {
	for _, c := range hostile {
		if plain, coloured := Plain(c.raw), Coloured(c.raw); plain != c.plain || coloured != c.coloured {
			t.Errorf("%q gave %q and %q, want %q and %q", c.raw, plain, coloured, c.plain, c.coloured)
		}
	}
	if got := Line(" a\n\t\x1b[1mb\u2028c "); got != "a b c" {
		t.Errorf("Line gave %q", got)
	}
}

func FuzzPlain(f *testing.F) {
	for _, c := range hostile {
		f.Add(c.raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		plain := Plain(raw)
		if !utf8.ValidString(plain) || strings.ContainsFunc(plain, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("Plain gave %q", plain)
		}
		if coloured := Coloured(raw); Plain(coloured) != plain || Coloured(coloured) != coloured {
			t.Errorf("Coloured gave %q beside %q", coloured, plain)
		}
	})
}
