// Package cpp finds the tests of GoogleTest, Catch2 and CppUnit, in their own reports and in CTest's.
package cpp

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// Language is C and C++.
type Language struct{ *outline.Language }

// Cpp is the language.
var Cpp = Language{&outline.Language{
	ID: "cpp", Endings: []string{".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".hh", cmakeLists},
	Signs: []string{"[ RUN      ]", "FAILED:\n"}, Parse: parse, Find: find,
}}

// google reads "Prefix/Suite/0.Name/1", and what CTest adds to that, for the suite, the name and a row's number.
var google = plain.Regexp(`^(?:\w+/)??(\w+)(?:/\d+|/\*)?\.(\w+)(?:/(\d+)\b|/|<|$)`)

// spellings are the names that a test's declaration may have, the likeliest first. row is GoogleTest's, from 0.
func spellings(scope, name string) (names []string, row int) {
	names = []string{strings.TrimSpace(name)}
	for _, full := range []string{name, scope + "." + name} {
		if match := google().FindStringSubmatch(full); match != nil {
			row, _ = strconv.Atoi(match[3])
			// CTest names a row by its value, which need not be its number.
			if scope == "" {
				row = 0
			}
			names = slices.Insert(names, 0, match[1]+"."+match[2])
			break
		}
	}
	if parts := strings.Split(name, "::"); len(parts) > 2 {
		names = append(names, strings.Join(parts[len(parts)-2:], "::"))
	}
	return names, row
}

// find falls back on the test case around a section that is not in sight.
func find(_ *locate.Sources, file *source.File, scope, name string) (matches []outline.Match) {
	o := outline.Of(file, parse)
	names, row := spellings(scope, name)
	for i := 0; i < len(names) && len(matches) == 0; i++ {
		matches = o.Tests(names[i])
	}
	for i, match := range matches {
		matches[i].NoRow = match.Rows > 0 && row >= match.Rows
	}
	if len(matches) == 0 {
		return o.Around(name, func(test *outline.Declaration) bool {
			return strings.Contains(file.Text[test.From:test.To], "DYNAMIC_SECTION")
		})
	}
	return matches
}

// Frames takes from Catch2's console only the lines that failed, not those that head a section.
func (l Language) Frames(message string) []locate.Frame {
	if strings.Contains(message, ": FAILED:") {
		lines := slices.DeleteFunc(strings.Split(message, "\n"), func(line string) bool {
			return !strings.Contains(line, ": FAILED:")
		})
		message = strings.Join(lines, "\n")
	}
	return l.Language.Frames(message)
}

var failure = plain.Regexp(`(?s)(?:: Failure\n|\): error: |(?:^|\n|: )FAILED:\n)(.*?)` +
	`(?:\n(?:\[  FAILED  \]|={20}|-{20}|at \S|[^\n]*: Failure\n|[^\n]*: FAILED:\n)|$)`)

// Gist is the first assertion that failed, without the banners around it.
func (l Language) Gist(c *result.Case, message string) string {
	if match := failure().FindStringSubmatch(message[:min(len(message), locate.MaxTrace)]); match != nil {
		return match[1]
	}
	if _, rest, started := strings.Cut(message, "[ RUN      ]"); started {
		_, printed, _ := strings.Cut(rest, "\n")
		return cmp.Or(strings.TrimSpace(printed), c.More().Headline, locate.Unfinished)
	}
	return strings.TrimPrefix(l.Language.Gist(c, message), "unknown file\n")
}

// CTest is the only program that reruns these tests, as no report may name a test's own executable.
const CTest rerun.Program = "ctest"

// Rerun serves a report of CTest's that is in its build folder. It does not build.
func (Language) Rerun(request rerun.Request) []rerun.Command {
	folder := rerun.Above(request.Sources, request.Report, "CTestTestfile.cmake")
	var names []string
	for _, test := range request.Tests {
		if test.Suite == test.Name {
			names = append(names, "^"+regexp.QuoteMeta(test.Name)+"$")
		}
	}
	// CTest takes a pattern that it cannot compile, as a very long one, for one that matches nothing.
	const maxPattern = 16_000
	choice := []string{"--tests-regex", strings.Join(names, "|")}
	if len(choice[1]) > maxPattern {
		choice = nil
	}
	switch seen := request.Seen; {
	case len(names) == 0:
		return nil
	case seen != nil && seen.Starts(string(CTest)):
		return seen.Replacing(1, choice, "-R", "--tests-regex")
	case seen != nil || folder == "":
		return nil
	}
	args := []string{"--output-on-failure", "--output-junit", rerun.Path(folder, request.Output())}
	return []rerun.Command{{Dir: folder, Program: CTest, Args: append(args, choice...)}}
}

// WhyNoRerun explains the reports that Rerun does not serve.
func (Language) WhyNoRerun() string {
	return "a test program's own report does not say which program wrote it; " +
		"run the tests with ctest --output-junit junit.xml in the build folder"
}
