package terminal

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// CI runners obey "##[error]", "##vso[…]" and "##teamcity[…]" anywhere in a line.
	command = lazy(`##(\w*\[)`)
	// Vim's default errorformat takes "a:1:b", "a(1):b" and "a|1| b" for entries,
	entry = lazy(`(:\d+|\(\d+\))(:)|(\|\d+)(\|)`)
	// and before those, a number and ": " that follow a quoted word.
	quotedEntry = lazy(`(\d): `)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func withoutCommands(text string) string {
	if !strings.Contains(text, "##") {
		return text
	}
	return command().ReplaceAllString(text, "## $1")
}

func withoutEntries(text string) string {
	// Matches can overlap, as in "1:2:3:4".
	for strings.ContainsAny(text, ":|") && entry().MatchString(text) {
		text = entry().ReplaceAllString(text, "$1$3 $2$4")
	}
	return text
}

// withoutQuotedEntries swaps in a no-break space, which looks the same.
func withoutQuotedEntries(text string) string {
	return quotedEntry().ReplaceAllString(text, "$1:\u00a0")
}
