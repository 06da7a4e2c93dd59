package other

import (
	"regexp"
	"strings"
	"sync"

	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
)

// noise is what other runners print around an error: go test's progress, a
// place at the start of a line, and the frames of a stack trace.
var noise = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:Failed|\s*(?:=== [A-Z]+ |--- [A-Z]+: ).*|[ \t]+at .*(?:\)|:\d+))$|^[ \t]*\S+\.\w+:\d+(?:: |$)`)
})

// Gist is the error without what runners print around it.
func (Language) Gist(c *result.Case, message string) string {
	more := c.More()
	text := strings.TrimSpace(result.Plain(more.Headline))
	if !strings.Contains(text, " ") { // One word is "Failed" or such.
		text = message
	} else if c.Status == result.Error && more.FailureType != "" && strings.HasPrefix(message, more.FailureType+": "+text) {
		// "/ by zero" says little without its exception.
		text = more.FailureType[strings.LastIndexByte(more.FailureType, '.')+1:] + ": " + text
	}
	gist := noise().ReplaceAllString(text[:min(len(text), locate.MaxGist)], "")
	if strings.TrimSpace(gist) == "" && strings.Contains(text, "--- FAIL: ") {
		return locate.NoMessage // A Go test that failed through its subtests.
	}
	return gist
}
