package view

import (
	"regexp"
	"testing"
)

func TestReportTextStaysTextInMarkdown(t *testing.T) {
	for _, c := range []struct {
		quote     func(string) string
		raw, want string
	}{
		{Code, "[a](command:b) <img> @c", "`[a](command:b) <img> @c`"},
		{Code, "a`` <b>", "```a`` <b>```"},
		{Code, "`a", "`` `a ``"},
		{Code, "a\n\n# b\r\u2028\x1b[31m", "` a  # b  `"},
		{Code, " \n", ""},
		{Cell, `a|b\|c`, "`a\\|b\\ \\|c`"},
		{Fence, "a\n```\n<script>", "````text\na\n```\n<script>\n````\n"},
		{Fence, "a\r`\x00``\r# b", "````text\na```# b\n````\n"},
		{Fence, "\n    a\n\n      b\n", "```text\na\n\n  b\n```\n"},
		{noteMarkdown, "failed in a/![b](c), passed in d/e", "`failed in a/![b](c), passed in d/e`"},
	} {
		if got := c.quote(c.raw); got != c.want {
			t.Errorf("%q gave %q, want %q", c.raw, got, c.want)
		}
	}
}

// A span or block ends at the first run of backticks that is as long as its opening.
func FuzzMarkdownCannotBeClosedEarly(f *testing.F) {
	for _, seed := range []string{"`", "a`\x1b[0m`b", "```\n````", "\\`", "`\u202e`"} {
		f.Add(seed)
	}
	ticks := regexp.MustCompile("`+")
	f.Fuzz(func(t *testing.T, raw string) {
		for _, text := range []string{Code(raw), Cell(raw), Fence(raw)} {
			runs := ticks.FindAllString(text, -1)
			for i, run := range runs {
				if edge := i == 0 || i == len(runs)-1; edge != (len(run) >= len(runs[0])) || len(runs) < 2 {
					t.Fatalf("%q gave %q", raw, text)
				}
			}
		}
	})
}
