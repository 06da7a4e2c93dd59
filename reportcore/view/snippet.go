package view

import (
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// NoMessage stands in for an empty message.
const NoMessage = locate.NoMessage

// Snippet is a test's error in one line, cut to the configured length.
func (v *View) Snippet(test *snapshot.Test) string {
	return Cut(v.gist(test), test.Report.MaxErrorLength)
}

func (v *View) gist(test *snapshot.Test) string {
	if gist, known := v.snippets[test.Case]; known {
		return gist
	}
	return v.readGist(test, result.Plain(test.Message))
}

// readGist takes the test's message without its colours, and remembers the answer.
func (v *View) readGist(test *snapshot.Test, message string) string {
	if gist := test.Target.Known().Gist; gist != "" {
		message = gist
	}
	v.snippets[test.Case] = gistOrDifference(test.Case, test.Target.Language, message, test.Report.MaxErrorLength)
	return v.snippets[test.Case]
}

// Gist is a case's error in one line: the exception that ended the test, else
// the assertion, else the head of the message.
func Gist(c *result.Case, language string) string {
	return gistIn(result.Plain(c.Message), c, language)
}

// gistIn takes the case's message without its colours.
func gistIn(message string, c *result.Case, language string) string {
	headline := c.More().Headline
	line := skipReason(headline, message)
	if c.Status.Failing() {
		line = lang.Gist(language, c, message)
	}
	for _, text := range []string{line, message, headline} {
		text = strings.TrimSpace(text)
		text = result.Line(text[:min(len(text), locate.MaxGist)])
		if text != "" {
			return text
		}
	}
	if c.Status.Failing() {
		return NoMessage
	}
	return ""
}

// skipReason drops the path and line from "('/a.py', 34, 'Skipped: why')".
func skipReason(headline, message string) string {
	if _, reason, found := strings.Cut(message, "Skipped: "); found && strings.HasPrefix(message, "(") {
		reason = strings.TrimSuffix(strings.TrimSpace(reason), ")")
		return reason[:max(len(reason)-1, 0)]
	}
	return headline
}

// ExceptionName is the class of the exception in a snippet, or empty when it names none.
func ExceptionName(snippet string) string { return lang.ExceptionName(snippet) }
