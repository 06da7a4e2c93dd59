package view

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// An editor's hover stalls on much more than this.
const (
	maxHoverCases = 50
	maxHoverText  = 100_000 // characters of error text
)

// Hover describes the tests on one line, as Markdown or as plain text.
func (v *View) Hover(tests []Placed, markdown bool) string {
	var parts []string
	room, quiet := maxHoverText, 0
	for i, test := range tests {
		if i >= maxHoverCases || room <= 0 || i >= 3 && urgency(test.Test) == 0 {
			quiet++
			continue
		}
		parts = append(parts, v.describe(test, markdown, room))
		room -= len(test.Message)
	}
	if quiet > 0 {
		parts = append(parts, "… and "+Count(quiet, "more case")+"\n")
	}
	if markdown {
		return strings.Join(parts, "\n---\n\n")
	}
	return strings.Join(parts, "\n")
}

// CaseMarkdown is the whole of one case, to paste into an issue or a pull request.
func (v *View) CaseMarkdown(test *snapshot.Test) string {
	placed := Placed{test, v.Place(test)}
	text := v.describe(placed, true, len(test.Message))
	if len(placed.Sites) > 0 {
		text += "- Source: " + Code(v.Location(placed.Sites[0])) + "\n"
	}
	if command := v.RerunCommand(test); command != "" {
		text += "- Rerun: " + Code(command) + "\n"
	}
	return text
}

// Location is "path:line".
func (v *View) Location(site locate.Site) string {
	return fmt.Sprintf("%s:%d", Name(v.Relative(site.File.Path)), site.Line+1)
}

func (v *View) describe(test Placed, markdown bool, room int) string {
	code, strong, block := Name, "", func(text string) string { return PlainMessage(text) + "\n" }
	if markdown {
		code, strong, block = Code, "**", Fence
	}
	var out strings.Builder
	name := test.Name
	if test.Target.Certainty >= locate.Sole {
		name = Join("::", test.Target.Class, name)
	}
	out.WriteString(Join(Dot, code(name)+" "+strong+test.Status.String()+strong, Badge(test.Test), Duration(test.Duration)) + "\n\n")
	switch {
	case strings.TrimSpace(test.Message) != "" && test.Status != result.Skipped:
		out.WriteString(block(Cut(test.Message, room)) + "\n")
	case test.Status.Failing():
		out.WriteString(NoMessage + "\n\n")
	case v.gist(test.Test) != "":
		out.WriteString(code(v.gist(test.Test)) + "\n\n")
	}

	fact := func(label, value string) {
		if value != "" {
			out.WriteString("- " + label + ": " + value + "\n")
		}
	}
	more := test.More()
	fact("History", Join(" ", Ticks(Trend(test.Test)), Evidence(test.Test)))
	fact("Owner", code(strings.Join(more.Owners, ", ")))
	fact("Severity", code(more.Severity))
	fact("Failure type", code(more.FailureType))
	for _, sighting := range test.Sightings() {
		when := Date(sighting.When()) + ", " + v.Ago(sighting.When())
		if test.Merged != nil {
			when = sighting.Status.String() + ", " + when
		}
		fact("Report", code(sighting.Report.Label)+", "+when)
	}
	for _, note := range v.Notes(test.Test, test.Placement) {
		if markdown {
			note = noteMarkdown(note)
		}
		fact("Note", note)
	}
	return out.String()
}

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
