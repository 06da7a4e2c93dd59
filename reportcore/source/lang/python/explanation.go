package python

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source/locate"
)

// Errors are the exceptions in one of pytest's tracebacks, each with its explanation
// and without the source around it. It is nil for a message that is no such traceback.
func (Language) Errors(message string) (errors []string) {
	var run []string
	hasSource := false
	for line := range strings.Lines(message + "\n\n") {
		if isMarked(line) {
			run = append(run, " "+line[1:])
			continue
		}
		hasSource = hasSource || line[0] != ' ' && line[0] != '\n'
		if len(run) > 0 {
			errors, run = append(errors, strings.Join(run, "")), nil
		}
	}
	if !hasSource {
		return nil
	}
	return errors
}

// FirstDifference reads the lines that follow an assertion. It is zero when they name nothing.
func (Language) FirstDifference(message, assertion string) locate.Difference {
	lines := errorLines(message)
	lines = lines[slices.IndexFunc(lines, func(line errorLine) bool { return line.text == assertion })+1:]
	var found locate.Difference
	for i, line := range lines {
		if line.first {
			break
		}
		text, next := line.text, ""
		if i+1 < len(lines) {
			next = lines[i+1].text
		}
		left, right, isPair := strings.Cut(text, " != ")
		switch {
		case strings.HasPrefix(text, "- ") && found.Right == "":
			found.Right = "'" + text[2:] + "'"
		case strings.HasPrefix(text, "+ ") && !namesOrigin(text):
			found.Left = "'" + text[2:] + "'"
		case found != locate.Difference{} && strings.HasPrefix(text, "? "):
		case found != locate.Difference{} && !strings.HasPrefix(text, "- "):
			return orOneSided(found)
		case isPair && (strings.HasPrefix(text, "At index ") || i > 0 && strings.HasPrefix(lines[i-1].text, "Drill down ")):
			label, left, _ := strings.Cut(left, ": ")
			return locate.Difference{Label: label + ":", Left: left, Right: right}
		case text == "Differing items:":
			left, right, _ = strings.Cut(next, " != ")
			return locate.Difference{Label: text, Left: left, Right: right}
		case strings.HasPrefix(text, "Left contains "), strings.HasPrefix(text, "Right contains "),
			strings.HasPrefix(text, "Extra items "):
			if strings.HasSuffix(text, ":") {
				text += " " + next
			}
			return locate.Difference{Label: text}
		}
		if found.Left != "" {
			break
		}
	}
	return orOneSided(found)
}

// namesOrigin recognises pytest's "+  where 3 = f()", which is no line of a diff.
func namesOrigin(text string) bool {
	return strings.Contains(text, " = ") && (strings.HasPrefix(text, "+  where ") || strings.HasPrefix(text, "+  and   "))
}

// orOneSided words a line of a text that the other text lacks.
func orOneSided(d locate.Difference) locate.Difference {
	switch {
	case d.Left == "" && d.Right != "":
		return locate.Difference{Label: "Only the right has " + d.Right}
	case d.Left != "" && d.Right == "":
		return locate.Difference{Label: "Only the left has " + d.Left}
	}
	return d
}
