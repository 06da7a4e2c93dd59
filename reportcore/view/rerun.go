package view

import (
	"path/filepath"
	"runtime"
	"strings"

	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// RerunCommand is the shell command that runs one test again from its
// workspace folder, or every test that it could be. It is empty for other runners.
func (v *View) RerunCommand(test *snapshot.Test) string {
	path, _, _ := strings.Cut(test.Suite, "::")
	if test.Target.File != "" {
		path = v.Relative(test.Target.File)
	}
	if !test.Target.Python && (!test.Report.Pytest || !strings.HasSuffix(path, ".py")) {
		return ""
	}
	// pytest would take these for an option, or for a file of arguments.
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		path = "./" + path
	}
	if strings.HasPrefix(test.Name, "(") {
		return "pytest " + quote(strings.TrimSuffix(path, "/conftest.py"))
	}
	command := "pytest"
	if function := result.Function(test.Name); strings.HasSuffix(path, ".py") &&
		(strings.Contains(function, ".") || function+".py" == filepath.Base(path) && !strings.HasPrefix(function, "test")) {
		command += " --doctest-modules"
	}
	classes := []string{test.Target.Class}
	if placement := v.Place(test); len(placement.Candidates) > 0 {
		classes = nil
		for _, candidate := range placement.Candidates {
			classes = append(classes, candidate.Class)
		}
	} else if placement.Kind == locate.Exact {
		classes[0] = placement.Class
	}
	for _, class := range classes {
		command += " " + quote(Join("::", path, class, test.Name))
	}
	return command
}

// quote makes one word for a POSIX shell or fish, or on Windows for PowerShell.
func quote(word string) string {
	word = Name(word)
	if runtime.GOOS == "windows" {
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
	}
	// In fish a backslash escapes a quote or a backslash even inside quotes, so those go outside.
	var out strings.Builder
	for i := range len(word) {
		if c := word[i]; c == '\'' || c == '\\' && (i+1 == len(word) || word[i+1] == '\'' || word[i+1] == '\\') {
			out.WriteString(`'\` + string(c) + "'")
		} else {
			out.WriteByte(c)
		}
	}
	return "'" + out.String() + "'"
}
