package blame

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// tokenPattern serves most languages. A comment after code needs "# ", as # and // are also operators.
var tokenPattern = regexp.MustCompile(`# .*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\pL\pN_]+|[=!<>]=+|&&|\|\||\S`)

// code is the lines of a file, with those of comments and docstrings blank.
type code []string

func codeOf(lines []string) code {
	c := make(code, len(lines))
	closer, isProse := "", false // of the text or comment that is open
	for i, line := range lines {
		line = strings.TrimSpace(line)
		rest := line
		if closer == "" {
			isProse = isComment(line) || strings.HasPrefix(strings.TrimPrefix(line, "r"), `"""`) ||
				strings.HasPrefix(line, "/*")
			if strings.HasPrefix(line, "/*") {
				closer = "*/"
			} else if _, after, found := strings.Cut(line, `"""`); found && !isComment(line) {
				closer, rest = `"""`, after
			}
		}
		if strings.Contains(rest, closer) {
			closer = ""
		}
		if !isProse {
			c[i] = line
		}
	}
	return c
}

// isComment reports whether a line is blank or a comment.
func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line == "#" || strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "//")
}

func (c code) tokens() (tokens []string) {
	for _, line := range c {
		tokens = append(tokens, tokenPattern.FindAllString(line, -1)...)
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return strings.HasPrefix(token, "# ") })
}

// uses counts a name up to twice, but not as another thing's member.
func (c code) uses(name string) (count int) {
	for i := 0; i < len(c) && count < 2; i++ {
		if !strings.Contains(c[i], name) {
			continue
		}
		tokens := c[i : i+1].tokens()
		for j, token := range tokens {
			if token == name && (j == 0 || tokens[j-1] != ".") {
				count++
			}
		}
	}
	return count
}

func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return first == '_' || unicode.IsLetter(first)
}

func isString(token string) bool { return len(token) > 1 && strings.ContainsAny(token[:1], `"'`) }

func isSentence(token string) bool {
	return isString(token) && strings.Contains(strings.Trim(token, `"' `), " ")
}

func isPunctuation(token string) bool {
	return len(token) == 1 && strings.Contains("()[]{},;:.", token)
}

// without removes one of the tokens for each of the others.
func without(tokens, others []string) (left []string) {
	count := map[string]int{}
	for _, token := range others {
		count[token]++
	}
	for _, token := range tokens {
		if count[token]--; count[token] < 0 {
			left = append(left, token)
		}
	}
	return left
}
