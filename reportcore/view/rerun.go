package view

import (
	"runtime"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/lang"
	"pytest-report-lsp/reportcore/lang/rerun"
	"pytest-report-lsp/reportcore/snapshot"
)

// Reruns are the commands that run some tests again: one or more for each report and language.
func (v *View) Reruns(tests ...*snapshot.Test) (commands []rerun.Command) {
	type group struct {
		report   *snapshot.Report
		language string
	}
	var order []group
	requests := map[group]*rerun.Request{}
	for _, test := range tests {
		key := group{test.Report, test.Target.Language}
		if requests[key] == nil {
			order, requests[key] = append(order, key), &rerun.Request{
				Report: test.Report.Path, Format: test.Report.Format, Rootdir: test.Report.Rootdir, Folder: v.folderOf(test), Sources: v.finder.Finder,
			}
		}
		requests[key].Tests = append(requests[key].Tests, rerun.Test{Case: test.Case, Target: test.Target, Placement: v.Place(test)})
	}
	for _, key := range order {
		commands = append(commands, lang.Named(key.language).Rerun(*requests[key])...)
	}
	return commands
}

// folderOf is the workspace folder that holds a test, or else the first.
func (v *View) folderOf(test *snapshot.Test) (path string) {
	for i, folder := range slices.Backward(v.Folders) {
		if disk.Within(folder.Path, test.Target.File) || i == 0 && path == "" {
			path = folder.Path
		}
	}
	return path
}

// RerunCommand is the shell command that runs one test again from its workspace folder. It is empty when none is known.
func (v *View) RerunCommand(test *snapshot.Test) string {
	return ShellCommand(v.folderOf(test), v.Reruns(test)...)
}

// ShellCommand spells commands, a line each, for a shell that is in a folder.
func ShellCommand(from string, commands ...rerun.Command) string {
	var lines []string
	for _, command := range commands {
		var words []string
		if command.Dir != from {
			words, from = append(words, "cd", quote(rerun.Path(from, command.Dir)), "&&"), command.Dir
		}
		for i, variable := range command.Env {
			switch name, value, _ := strings.Cut(variable, "="); {
			case runtime.GOOS == "windows":
				words = append(words, "$($env:"+name+"="+quote(value)+")", "&&")
			case i == 0:
				words = append(words, "env", quote(variable))
			default:
				words = append(words, quote(variable))
			}
		}
		words = append(words, string(command.Program))
		for _, argument := range command.Args {
			if argument == "" || strings.Trim(argument, "-abcdefghijklmnopqrstuvwxyz") != "" {
				argument = quote(argument)
			}
			words = append(words, argument)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "\n")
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
