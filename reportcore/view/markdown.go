package view

import (
	"strings"

	"pytest-report-lsp/reportcore/result"
)

// Report text enters Markdown only through Code, Cell and Fence, inside which
// nothing is markup, a link or a mention.

// Code is text as an inline code span.
func Code(raw string) string {
	text := Name(raw)
	if strings.TrimSpace(text) == "" {
		return ""
	}
	if strings.ContainsAny(text[:1]+text[len(text)-1:], "` ") {
		text = " " + text + " "
	}
	ticks := strings.Repeat("`", longestTicks(text)+1)
	return ticks + text + ticks
}

// Cell is Code for a table, where a bar ends the cell even inside a code span.
// Renderers disagree on a backslash before an escaped bar, so a space parts them.
func Cell(raw string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Code(raw), `\|`, `\ |`), "|", `\|`)
}

// Fence is text as a code block, with its last newline.
func Fence(raw string) string {
	text := PlainMessage(raw)
	fence := strings.Repeat("`", max(3, longestTicks(text)+1))
	return fence + "text\n" + text + "\n" + fence + "\n"
}

func longestTicks(text string) (longest int) {
	for run, i := 0, 0; i < len(text); i++ {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// PlainMessage is a message without colours, or the indent that all its lines share.
func PlainMessage(raw string) string { return unindented(result.Plain(raw)) }

func unindented(plain string) string {
	text := strings.TrimRight(strings.TrimLeft(plain, "\n"), " \n\t")
	indent := len(text)
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " "); rest != "\n" {
			indent = min(indent, len(line)-len(rest))
		}
	}
	if indent == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(text) {
		out.WriteString(line[min(indent, len(line)-len(strings.TrimLeft(line, " "))):])
	}
	return out.String()
}

// noteMarkdown quotes the few notes that hold a path or a flag.
func noteMarkdown(note string) string {
	if strings.ContainsAny(note, "./\\`<[*_&@#~$") {
		return Code(note)
	}
	return note
}
