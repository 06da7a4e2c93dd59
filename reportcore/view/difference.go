package view

import (
	"strings"
	"unicode/utf8"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// gistOrDifference is a gist or, when its two sides would look alike in limit characters, their difference.
// It takes the case's message without its colours.
func gistOrDifference(c *result.Case, language, message string, limit int) string {
	const raised = "AssertionError: "
	gist := gistIn(message, c, language)
	comparison, isAssertion := strings.CutPrefix(strings.TrimPrefix(gist, raised), "assert ")
	if !isAssertion || !looksAlike(comparison, limit-utf8.RuneCountInString(gist)) {
		return gist
	}
	difference := lang.FirstDifference(message, gist)
	if more := c.More(); difference == (locate.Difference{}) && more.Actual != more.Expected {
		difference.Left, difference.Right = more.Actual, more.Expected
	}
	if text := Join(" ", difference.Label, contrast(difference.Left, difference.Right)); text != "" {
		return raised + result.Line(text)
	}
	return gist
}

// looksAlike reports whether "left == right" shows no difference.
// With negative room, that many characters are cut off its end.
func looksAlike(comparison string, room int) bool {
	left, right, found := strings.Cut(comparison, " == ")
	// pytest cuts each long side by itself, wherever the difference is.
	if found && (left == right || strings.Contains(left, "...") && strings.Contains(right, "...")) {
		return true
	}
	shown := []rune(right)
	return found && room < 0 && strings.HasPrefix(left, string(shown[:max(len(shown)+room, 0)]))
}

// contrast is "left != right", each cut down to where they first differ.
func contrast(left, right string) string {
	const before, width = 12, 28
	if left == "" && right == "" {
		return ""
	}
	a, b, same := []rune(left), []rune(right), 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same > before && max(len(a), len(b)) > width {
		left, right = "…"+string(a[same-before:]), "…"+string(b[same-before:])
	}
	return Cut(left, width) + " != " + Cut(right, width)
}
