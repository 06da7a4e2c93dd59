// Package rerun describes a command that runs tests again. It starts nothing, and quotes nothing.
package rerun

import (
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
)

// MaxCommand is about the longest command line that Windows starts.
const MaxCommand = 30_000

// Program is a kind of test runner. It is a constant, or one that the user was seen to run, never a word from a report.
type Program string

// Command runs some tests of one report.
type Command struct {
	Dir     string // absolute
	Program Program
	// Args hold names from a report only inside an option's value, or as a path that cannot be taken for an option.
	Args []string
	Env  []string // NAME=value
	// IfMissing tells someone who does not have the program why it is needed, and how to get it. It may be empty.
	IfMissing string
	// Paths are pytest's choice of tests, among Args. They are set where the plugin will witness the run.
	Paths []string
}

// Request is the tests of one report and one language that are to run again.
type Request struct {
	Report  string
	Format  string
	Rootdir string // the folder that the report's names start from
	Folder  string // the workspace folder
	Tests   []Test
	Sources *locate.Sources

	// Seen is the command of the tests' run, or nil. Only its choice of tests is to be replaced.
	// A language that cannot do that gives no command, and it is repeated whole.
	Seen *Witnessed

	Files []File // those of the report's run that may be written again
	// Brief is set when Sources last too short a time for anything on disk to change, as for one export.
	Brief       bool
	Environment string // as the report names it
	Foreign     bool   // another runner than pytest wrote the report
}

// Output is the report that a command is to write. A download is never written over.
func (r Request) Output() string {
	if len(r.Files) == 0 {
		return filepath.Join(r.Folder, "junit-rerun.xml")
	}
	return r.Report
}

// File is one file of a run. HTML is the page that was written with it, if any.
type File struct{ Path, Format, HTML string }

// Test is a result, and where its test is now.
type Test struct {
	*result.Case
	Target    locate.Target
	Placement locate.Placement
	// After are the node ids of the tests that it has been shown to fail after, and Plugins could reorder those.
	After, Plugins []string
}

// Path spells a file from a folder, with slashes, so that no runner takes it for an option or a file of arguments.
func Path(dir, file string) string {
	if relative, err := filepath.Rel(dir, file); err == nil && disk.Within(dir, file) {
		file = relative
	}
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "@") {
		file = "./" + file
	}
	return filepath.ToSlash(file)
}

// HasNoFile reports whether the test's file is not known.
func (t Test) HasNoFile() bool { return t.Target.File == "" }
