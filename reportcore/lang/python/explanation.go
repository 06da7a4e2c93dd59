package python

import (
	"slices"
	"strings"
)

// Errors are the exceptions in one of pytest's tracebacks, each with its explanation
// and without the source around it. It is nil for a message that is no such traceback.
func Errors(message string) (errors []string) {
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

// Difference is the first thing that pytest's explanation of a failed == names.
// Label is its words, and Left and Right are the two values, where it gives two.
type Difference struct{ Label, Left, Right string }

// FirstDifference reads the lines that follow an assertion. It is zero when they name nothing.
func FirstDifference(message, assertion string) Difference {
	lines := errorLines(message)
	lines = lines[slices.IndexFunc(lines, func(line errorLine) bool { return line.text == assertion })+1:]
	var found Difference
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
		case found != Difference{} && strings.HasPrefix(text, "? "):
		case found != Difference{} && !strings.HasPrefix(text, "- "):
			return found.orOneSided()
		case isPair && (strings.HasPrefix(text, "At index ") || i > 0 && strings.HasPrefix(lines[i-1].text, "Drill down ")):
			label, left, _ := strings.Cut(left, ": ")
			return Difference{label + ":", left, right}
		case text == "Differing items:":
			left, right, _ = strings.Cut(next, " != ")
			return Difference{text, left, right}
		case strings.HasPrefix(text, "Left contains "), strings.HasPrefix(text, "Right contains "), strings.HasPrefix(text, "Extra items "):
			if strings.HasSuffix(text, ":") {
				text += " " + next
			}
			return Difference{Label: text}
		}
		if found.Left != "" {
			break
		}
	}
	return found.orOneSided()
}

// namesOrigin recognises pytest's "+  where 3 = f()", which is no line of a diff.
func namesOrigin(text string) bool {
	return strings.Contains(text, " = ") && (strings.HasPrefix(text, "+  where ") || strings.HasPrefix(text, "+  and   "))
}

// orOneSided words a line of a text that the other text lacks.
func (d Difference) orOneSided() Difference {
	switch {
	case d.Left == "" && d.Right != "":
		return Difference{Label: "Only the right has " + d.Right}
	case d.Left != "" && d.Right == "":
		return Difference{Label: "Only the left has " + d.Left}
	}
	return d
}
