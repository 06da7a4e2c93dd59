package terminal

import (
	"strings"

	"pytest-report-lsp/reportcore/system/plain"
)

var (
	// CI runners obey "##[error]", "##vso[…]" and "##teamcity[…]" anywhere in a line.
	command = plain.Regexp(`##(\w*\[)`)
	// Vim's default errorformat takes "a:1:b", "a(1):b" and "a|1| b" for entries,
	entry = plain.Regexp(`(:\d+|\(\d+\))(:)|(\|\d+)(\|)`)
	// and before those, a number and ": " that follow a quoted word.
	quotedEntry = plain.Regexp(`(\d): `)
)

func withoutCommands(text string) string {
	if !strings.Contains(text, "##") {
		return text
	}
	return command().ReplaceAllString(text, "## $1")
}

// withoutLeadingCommand keeps GitHub's runner from obeying a line that starts with "::".
func withoutLeadingCommand(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", ": :", 1)
	}
	return line
}

// withoutCommandLines is for text of several lines, any of which could start like a command.
func withoutCommandLines(text string) string {
	var safe strings.Builder
	for line := range strings.Lines(withoutCommands(text)) {
		safe.WriteString(withoutLeadingCommand(line))
	}
	return safe.String()
}

func withoutEntries(text string) string {
	// Matches can overlap, as in "1:2:3:4".
	for mayBeEntry(text) && entry().MatchString(text) {
		text = entry().ReplaceAllString(text, "$1$3 $2$4")
	}
	return text
}

// mayBeEntry spares most of a long list the pattern, which always has a digit before a mark.
func mayBeEntry(text string) bool {
	for i := 1; i < len(text); i++ {
		if c := text[i]; (c == ':' || c == '|' || c == ')') && '0' <= text[i-1] && text[i-1] <= '9' {
			return true
		}
	}
	return false
}

// withoutQuotedEntries swaps in a no-break space, which looks the same.
func withoutQuotedEntries(text string) string {
	return quotedEntry().ReplaceAllString(text, "$1:\u00a0")
}
