// Package reruns works out the commands that run a snapshot's tests again. It starts nothing.
package reruns

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
)

// Of answers for a snapshot.
func Of(s *snapshot.Snapshot) snapshot.Reruns {
	return func(finder *lang.Finder, brief bool, tests []*snapshot.Test) []rerun.Command {
		return commandsFor(s, finder, brief, tests)
	}
}

// commandsFor gives the commands that run some tests again: one or more for each language, and each report or
// witnessed command. What is brief is made to be shared, so it has no witnessed command, which can hold secrets.
func commandsFor(s *snapshot.Snapshot, finder *lang.Finder, brief bool, tests []*snapshot.Test) []rerun.Command {
	var order []*group
	groups, kinds := map[groupKey]*group{}, map[*witness.Note]string{}
	for _, test := range tests {
		key, note := groupKey{report: test.Report, language: test.Target.Language}, NoteOf(test)
		if brief {
			note = nil
		}
		if note != nil {
			if kinds[note] == "" {
				kinds[note] = kindOf(note, test, finder)
			}
			key.kind = kinds[note]
			if note.Wrapped != nil { // One command can write a report for each class.
				key.report, key.folder = nil, filepath.Dir(test.Report.Path)
			}
		}
		g := groups[key]
		if g == nil {
			g = &group{language: lang.Named(key.language), Request: rerun.Request{
				Report: test.Report.Path, Format: test.Report.Format, Rootdir: test.Report.Rootdir,
				Folder: s.FolderOf(test), Sources: finder.Sources, Brief: brief, Files: filesToWrite(test.Report),
				Environment: test.Report.Environment, Foreign: !test.Report.Pytest && test.Report.Format != "",
			}}
			groups[key], order = g, append(order, g)
		}
		// The later runs of a kind are mostly its reruns, with an option for the occasion.
		if note != nil && (g.note == nil || note.Start < g.note.Start) {
			g.note = note
		}
		again := rerun.Test{Case: caseToRerun(test), Target: test.Target, Placement: finder.Place(test.Target, test.Name)}
		if found := test.Finding; found != nil && !found.Needs {
			again.After, again.Plugins = found.Tests, found.Plugins // Alone, it would pass and prove nothing.
		}
		g.Tests = append(g.Tests, again)
	}
	var commands []rerun.Command
	for _, g := range order {
		for _, command := range g.commands() {
			if !slices.ContainsFunc(commands, func(c rerun.Command) bool { return reflect.DeepEqual(c, command) }) {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

type groupKey struct {
	report                 *snapshot.Report
	language, kind, folder string
}

// group is the tests that one command can run.
type group struct {
	rerun.Request
	language lang.Language
	note     *witness.Note // nil if the command is to be built
}

func (g *group) commands() []rerun.Command {
	if g.note == nil {
		return g.language.Rerun(g.Request)
	}
	seen := Witnessed(g.note.Command)
	seen.ByPlugin, g.Seen = g.note.Wrapped == nil, &seen
	if narrowed := g.language.Rerun(g.Request); len(narrowed) > 0 {
		return narrowed
	}
	return []rerun.Command{seen.Command(seen.Argv, seen.Addopts)}
}

// kindOf is the same for the commands that differ in nothing that could change a result.
func kindOf(note *witness.Note, test *snapshot.Test, finder *lang.Finder) string {
	if note.Wrapped == nil {
		return fmt.Sprintf("%q %d", []string{note.Options.Key, note.Interpreter, note.Command.Dir},
			note.Command.Variables.Digest())
	}
	// Two commands are of a kind if they would run some test in the same way.
	some := rerun.Test{Case: &result.Case{Suite: "any", Name: "any"}, Target: locate.Target{File: "any"}}
	g := group{language: lang.Named(test.Target.Language), note: note}
	g.Sources, g.Tests = finder.Sources, []rerun.Test{some}
	return fmt.Sprintf("%q", g.commands())
}

// NoteOf is the witness's note on the run that gave a result, or nil.
func NoteOf(test *snapshot.Test) *witness.Note {
	// A test that has never run borrows the run of a neighbour, which could have been too narrow to include it.
	if test.Entry.Run() >= len(test.Report.Runs) ||
		test.Key == nil && !lang.RunsFromSource(lang.Named(test.Target.Language)) {
		return nil
	}
	if note := test.Run().Witness; note != nil && note.Command.Program != "" {
		return note
	}
	return nil
}

// caseToRerun mends a result that is known only from history. That keeps a suite's name for failures alone, and gives
// the others their file, which a runner would take for a class or a crate. The test's class is nearest to what it was.
func caseToRerun(test *snapshot.Test) *result.Case {
	if test.Presence != snapshot.Absent || test.Key.File == "" {
		return test.Case
	}
	mended := *test.Case
	mended.Suite = test.Target.Class
	return &mended
}

// filesToWrite leaves out what was downloaded, or lies where only a clone's settings point.
func filesToWrite(report *snapshot.Report) (files []rerun.File) {
	for _, file := range append([]*snapshot.Report{report}, report.Companions...) {
		if !file.Unasked && !report.Downloaded() {
			files = append(files, rerun.File{Path: file.Path, Format: file.Format, HTML: file.HTML})
		}
	}
	return files
}
