// Package javascript finds the tests of Jest, Vitest, Mocha, Playwright and node --test, in JavaScript and TypeScript.
package javascript

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// Language is JavaScript and TypeScript.
type Language struct{ *outline.Language }

var endings = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}

// JavaScript is the language.
var JavaScript = Language{&outline.Language{
	ID: "javascript", WholeNames: true, Endings: endings, Signs: []string{"ERR_TEST_FAILURE", "(node:internal/"},
	Parse: parse, Find: find, IsSuite: isSuite,
}}

func isPath(name string) bool { return slices.Contains(endings, path.Ext(name)) }

// isSuite recognises a file that did not load, a hook of Mocha's, and an error that Vitest caught outside a test.
func isSuite(name string) bool {
	return isPath(name) && (!strings.Contains(name, " ") || filepath.IsAbs(name)) ||
		strings.Contains(name, `" hook`) || strings.Contains(name, "Test suite failed to run") ||
		unhandled().MatchString(name)
}

var unhandled = plain.Regexp(`^(Unhandled (Rejection|Error)|Uncaught Exception): `)

// Peers gives an unhandled error the tests of the file that it came from.
func (Language) Peers(test locate.Test) func(path string, key result.TestKey) bool {
	if !unhandled().MatchString(test.Name) {
		return nil
	}
	return func(path string, _ result.TestKey) bool { return path == test.Target.File }
}

// cutProject parts a name of Playwright's, such as "[phone] menu › folds".
func cutProject(name string) (project, rest string) {
	if project, rest, found := strings.Cut(name, "] "); found && strings.HasPrefix(project, "[") {
		return project[1:], rest
	}
	return "", name
}

// rootSuites are what runners call the top of a file.
var rootSuites = []string{"test", "Mocha Tests", "Root Suite"}

// scopeOf is a case's suite, where that says something which its name does not.
func scopeOf(c *result.Case) string {
	if isPath(c.Suite) || c.Suite == c.Name {
		return ""
	}
	return c.Suite
}

// fullNames are what a test's suites and title may add up to. Some reporters repeat a part of the name as the scope.
func fullNames(scope, name string) []string {
	switch project, rest := cutProject(name); {
	case scope == "" && project != "":
		return []string{normal(name), normal(rest)}
	case scope == "":
		return []string{normal(name)}
	case strings.Contains(name, scope) || slices.Contains(rootSuites, scope):
		return []string{normal(name), normal(scope + " " + name)}
	}
	return []string{normal(scope + " " + name)}
}

func find(_ *locate.Sources, file *source.File, scope, name string) []outline.Match {
	_, matches := bestName(file, scope, name)
	return matches
}

// bestName is the one of a test's full names that its file bears out, or else the first, and
// the declarations that it fits.
func bestName(file *source.File, scope, name string) (chosen string, best []outline.Match) {
	o, names := outline.Of(file, parse), fullNames(scope, name)
	chosen = names[0]
	for _, full := range names {
		matches := o.Tests(full)
		if len(matches) == 0 {
			matches = o.Tests(full + " ") // It may end in an empty value.
		}
		// A title that is all generated would fit a file's name too.
		if len(matches) > 0 && (len(best) == 0 || matches[0].Weight > best[0].Weight) &&
			(matches[0].Weight > 0 || !isSuite(name)) {
			chosen, best = full, matches
		}
	}
	return chosen, best
}

var (
	stack      = plain.Regexp(`(?m)^\s+(?:at .*(?:\)|:\d+)(?: \{)?|❯ .*)$`)
	errorStart = plain.Regexp(`(?m)^\w*Error(?: \[\w+\])?: `)
)

// Gist is the error before its stack.
func (l Language) Gist(c *result.Case, message string) string {
	message = message[:min(len(message), locate.MaxGist)]
	if _, rest, found := strings.Cut(message, "Error [ERR_TEST_FAILURE]: "); found {
		message, _, _ = strings.Cut(rest, "] {\n")
	} else if strings.Contains(c.More().Headline, " ") {
		return l.Language.Gist(c, message)
	}
	if at := stack().FindStringIndex(message); at != nil {
		message = message[:at[0]]
	}
	// Mocha says it all twice.
	if at := errorStart().FindStringIndex(message); at != nil && at[0] > 0 &&
		strings.HasPrefix(message[at[1]:], message[:strings.IndexByte(message, '\n')]) {
		return message[at[0]:]
	}
	return message
}
