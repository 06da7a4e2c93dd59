package other

import (
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// noise is what other runners print around an error: a place at
// the start of a line, and the frames of a stack trace.
var noise = plain.Regexp(`(?m)^(?:Failed|[ \t]+at .*(?:\)|:\d+))$|^[ \t]*\S+\.\w+:\d+(?:: |$)`)

// Gist is the error without what runners print around it.
func (Language) Gist(c *result.Case, message string) string {
	more := c.More()
	text := strings.TrimSpace(result.Plain(more.Headline))
	if !strings.Contains(text, " ") { // One word is "Failed" or such.
		text = message
	} else if c.Status == result.Error && more.FailureType != "" &&
		strings.HasPrefix(message, more.FailureType+": "+text) {
		// "/ by zero" says little without its exception.
		text = more.FailureType[strings.LastIndexByte(more.FailureType, '.')+1:] + ": " + text
	}
	text = text[:min(len(text), locate.MaxGist)]
	if !mayNameLine(text) && !strings.Contains(text, "Failed") && !strings.Contains(text, "at ") {
		return text
	}
	return noise().ReplaceAllString(text, "")
}
