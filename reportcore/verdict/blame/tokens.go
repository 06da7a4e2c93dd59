package blame

import (
	"regexp"
	"slices"
	"strings"
)

// tokenPattern serves most languages. A comment after code needs "# ", as # and // are also operators.
var tokenPattern = regexp.MustCompile(`# .*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\pL\pN_]+|[=!<>]=+|&&|\|\||\S`)

// code is the lines of a file, with those of comments and docstrings blank.
type code []string

func codeOf(lines []string) code {
	c := make(code, len(lines))
	closer, isProse := "", false // of the text or comment that is open
	inExpression := false        // where a text is a value
	for i, line := range lines {
		line = strings.TrimSpace(line)
		rest := line
		if closer == "" {
			isProse = isComment(line) || strings.HasPrefix(line, "/*") ||
				strings.HasPrefix(strings.TrimPrefix(line, "r"), `"""`) && !inExpression
			if strings.HasPrefix(line, "/*") {
				closer = "*/"
			} else if _, after, found := strings.Cut(line, `"""`); found && !isComment(line) {
				closer, rest = `"""`, after
			}
		}
		if strings.Contains(rest, closer) {
			closer = ""
		}
		// A doctest's examples are code.
		if isProse = isProse && !strings.HasPrefix(line, ">>>"); !isProse {
			c[i] = lines[i]
			inExpression = line != "" && strings.ContainsAny(line[len(line)-1:], `([{,=\`)
		}
	}
	return c
}

// isComment reports whether a line is blank or a comment.
func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line == "#" || strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "//")
}

// tokens count a change of indentation as one.
func (c code) tokens() (tokens []string) {
	indent := ""
	for _, line := range c {
		if own := line[:len(line)-len(strings.TrimLeft(line, " \t"))]; own != indent && line != "" {
			tokens, indent = append(tokens, own), own
		}
		tokens = append(tokens, tokenPattern.FindAllString(line, -1)...)
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return strings.HasPrefix(token, "# ") })
}
