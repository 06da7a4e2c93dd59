package python

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// errorLine is a line of an exception's text, and the column at which pytest printed it.
type errorLine struct {
	text   string
	column int
	first  bool // of a run of lines that pytest marked with E
}

// Gist is the exception that ended a test, else its assertion.
func (Language) Gist(c *result.Case, message string) string {
	headline := result.Plain(c.More().Headline)
	if group := exceptionGroup(message); group != "" {
		return group
	}
	if example := doctestExample(message); example != "" {
		return example
	}
	lines := errorLines(message)
	headline, _, _ = strings.Cut(headline, "\n")
	chosen := lastError(lines, headline)
	if chosen < 0 {
		return condense(lines)
	}
	if text := lines[chosen].text; strings.HasSuffix(text, ":") && chosen+1 < len(lines) {
		return text + " " + lines[chosen+1].text
	}
	return lines[chosen].text
}

// Printed reports whether a message, which has no colours, is from pytest or Python.
func Printed(message string) bool {
	return hasMarkedLine(message) || strings.Contains(message, "Traceback (most recent call last)")
}

// lastError is the index of the line that starts the last error, or -1.
// A failure and a teardown error can share a message, so the error that the report's headline names is preferred.
func lastError(lines []errorLine, headline string) int {
	chosen := -1
	for i, line := range lines {
		if !line.first && !startsError(lines, i, chosen) {
			continue
		}
		chosen = i
		isHeadline := line.text == headline || "AssertionError: "+line.text == headline
		if isHeadline && !slices.ContainsFunc(lines[i+1:], func(l errorLine) bool { return l.text == line.text }) {
			break
		}
	}
	return chosen
}

// exceptionGroup finds the first error inside a group, and counts the others, as the group's own line says little.
// pytest leaves these tracebacks to Python, which draws each error in a box.
func exceptionGroup(message string) string {
	at := strings.Index(message, "+ Exception Group Traceback (most recent call last):")
	if at < 0 || strings.Contains(message, "\nE  ") {
		return ""
	}
	var own string
	var inner []string
	for _, box := range boxEdge().Split(message[at:], -1) {
		if line := boxedError(box); strings.Contains(line, " sub-exception") {
			own = cmp.Or(own, line)
		} else if line != "" {
			inner = append(inner, line)
		}
	}
	switch len(inner) {
	case 0:
		return own
	case 1:
		return inner[0]
	}
	return fmt.Sprintf("%s (and %d more in its group)", inner[0], len(inner)-1)
}

var boxEdge = plain.Regexp(`(?m)^ *\+[-+]+(?: (?:\d+|\.\.\.) -+)?$`)

// boxedError is the first line of the last error in a box. Those before it led to it.
func boxedError(box string) (found string) {
	for line := range strings.Lines(box) {
		text, inBox := strings.CutPrefix(strings.TrimSpace(line), "| ")
		if inBox && strings.HasSuffix(text, "(most recent call last):") {
			found = ""
		} else if inBox && found == "" && text[0] != ' ' {
			found = text
		}
	}
	return found
}

// doctestExample is the first example that failed and what became of it. pytest
// prints the numbered lines of the docstring before that, and a location after it.
func doctestExample(message string) string {
	failure, _, found := strings.Cut(message, ": DocTestFailure")
	if !found {
		return ""
	}
	failure = failure[:max(strings.LastIndexByte(failure, '\n'), 0)]
	var example []string
	for line := range strings.Lines(failure) {
		number, text, _ := strings.Cut(line, " ")
		if len(number) < 3 || strings.Trim(number, "0123456789?") != "" {
			text = line
		} else if strings.HasPrefix(strings.TrimSpace(text), ">>> ") {
			example = nil
		}
		example = append(example, text)
	}
	return strings.Join(example, "")
}

func condense(lines []errorLine) string {
	var head strings.Builder
	for _, line := range lines {
		if head.WriteString(line.text + " "); head.Len() > locate.MaxGist {
			break
		}
	}
	return head.String()
}

func isMarked(line string) bool {
	return strings.HasPrefix(line, "E  ") || strings.TrimSpace(line) == "E"
}

// hasMarkedLine looks only at the lines that have an E, as a message can be megabytes long.
func hasMarkedLine(message string) bool {
	for at := strings.IndexByte(message, 'E'); at >= 0; at = strings.IndexByte(message, 'E') {
		var line string
		line, message, _ = strings.Cut(message[strings.LastIndexByte(message[:at], '\n')+1:], "\n")
		if isMarked(line) {
			return true
		}
	}
	return false
}

// errorLines leaves out the source and the locations of a traceback. The plugin
// keeps only a failure's E lines, and takes "E" and four spaces off most of them.
func errorLines(message string) (lines []errorLine) {
	marked, traceback := hasMarkedLine(message), false
	for line := range strings.Lines(message) {
		if traceback = marked && !isMarked(line) && line[0] != ' ' && line[0] != '\n'; traceback || !marked {
			break
		}
	}
	native := !marked && strings.Contains(message, "Traceback (most recent call last)")
	lines = make([]errorLine, 0, strings.Count(message, "\n")+1)
	inRun := false
	for line := range strings.Lines(message) {
		column, wasInRun := 0, inRun
		if inRun = marked && isMarked(line); inRun {
			line, column = line[1:], 1
		} else if marked && traceback || native && line[0] == ' ' {
			continue
		} else if marked {
			column = len("E    ")
		}
		unindented := strings.TrimLeft(line, " ")
		if text := strings.TrimSpace(unindented); text != "" {
			column += len(line) - len(unindented)
			first := traceback && inRun && !wasInRun && !strings.HasPrefix(text, `File "`)
			lines = append(lines, errorLine{text, column, first})
		}
	}
	return lines
}

// startsError reports whether a line starts an exception, rather than going on with the one at previous.
func startsError(lines []errorLine, i, previous int) bool {
	line := lines[i]
	if previous >= 0 {
		// pytest indents an explanation by one or two; another frame's source moves it by fours.
		if before := lines[previous]; before.first || (line.column-before.column)%4 != 0 {
			return false
		}
	}
	if strings.HasPrefix(line.text, "assert ") {
		// After "AssertionError: the author's words" it is the same error.
		return previous < 0 || !strings.HasPrefix(lines[previous].text, "AssertionError") ||
			strings.HasPrefix(lines[previous].text, "AssertionError: assert ") && line.column <= lines[previous].column
	}
	name, _, hasText := strings.Cut(line.text, ":")
	return isExceptionName(name, hasText, i == 0)
}

var exceptionEndings = []string{
	"Error", "Exception", "Failure", "Failed", "Exit", "Interrupt", "Warning", "Timeout", "Iteration", "ExceptionGroup",
}

func isExceptionName(dotted string, hasText, leads bool) bool {
	name := dotted[strings.LastIndexByte(dotted, '.')+1:]
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._<>", r)
	}
	if name == "" || !unicode.IsUpper(rune(name[0])) || strings.ContainsFunc(dotted, isOdd) {
		return false
	}
	endsAsOne := slices.ContainsFunc(exceptionEndings, func(end string) bool { return strings.HasSuffix(name, end) })
	if endsAsOne && name != "Error" && name != "Warning" {
		return true
	}
	// "shop.OutOfStock: …" is one; "Expected: 3" is part of a message.
	humps := strings.ContainsFunc(name[1:], unicode.IsUpper) && strings.ContainsFunc(name, unicode.IsLower)
	return (hasText || name != dotted) && (leads || humps || name != dotted)
}
