package python

import "strings"

// ExceptionName is the class of the Python exception in a snippet, or empty when it names none.
func (Language) ExceptionName(snippet string) string {
	if strings.HasPrefix(snippet, "assert ") {
		return "AssertionError"
	}
	if name, _, hasText := strings.Cut(snippet, ":"); isExceptionName(name, hasText, true) {
		return name
	}
	return ""
}
