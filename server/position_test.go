package server

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"
	"pgregory.net/rapid"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

var (
	texts = rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a", " ", "\t", "é", "語", "😀", "\u2028", "\f", "\n", "\r\n", "\r"})),
		func(parts []string) string { return strings.Join(parts, "") })
	lineEnd = regexp.MustCompile("\r\n|\r|\n")
)

// cursors lists every place in a text as an editor counts it, with the text before it.
func cursors(text string) (positions []protocol.Position, offsets []int) {
	for offset := range text + "." {
		if strings.HasSuffix(text[:offset], "\r") && strings.HasPrefix(text[offset:], "\n") {
			continue
		}
		lines := lineEnd.Split(text[:offset], -1)
		units := utf16.Encode([]rune(lines[len(lines)-1]))
		positions = append(positions, protocol.Position{Line: protocol.UInteger(len(lines) - 1), Character: protocol.UInteger(len(units))})
		offsets = append(offsets, offset)
	}
	return positions, offsets
}

func TestPositionMapping(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		file := source.New("a.py", texts.Draw(t, "text"))
		positions, offsets := cursors(file.Text)
		for i, position := range positions {
			if got := offsetOf(file, position); got != offsets[i] {
				t.Fatalf("%v is at %d, want %d", position, got, offsets[i])
			}
			line := int(position.Line)
			column := offsets[i] - file.Start(line)
			if got := rangeOf(locate.Site{File: file, Line: line, Start: column, End: column}); got.Start != position || got.End != position {
				t.Fatalf("offset %d is at %v, want %v", offsets[i], got, position)
			}
		}

		from := rapid.IntRange(0, len(offsets)-1).Draw(t, "from")
		to := rapid.IntRange(from, len(offsets)-1).Draw(t, "to")
		typed := texts.Draw(t, "typed")
		if got := edited(file, &protocol.Range{Start: positions[from], End: positions[to]}, typed); got != file.Text[:offsets[from]]+typed+file.Text[offsets[to]:] {
			t.Fatalf("the edit gave %q", got)
		}

		// Past an end, or inside a character, a position still lands between characters.
		wild := protocol.Position{Line: rapid.Uint32Range(0, 20).Draw(t, "line"), Character: rapid.Uint32().Draw(t, "character")}
		if offset := offsetOf(file, wild); !slices.Contains(offsets, offset) {
			t.Fatalf("%v is at %d", wild, offset)
		}
	})
}
