package python

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/lang/rerun"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
)

const pytest = "pytest"

// maxCommand is about the longest command line that Windows starts.
const maxCommand = 30_000

// Run is what a rerun needs to know of the run that it repeats.
type Run struct {
	Files       []ReportFile // those that are to be written again
	Environment string       // as the report names it
	Foreign     bool         // another runner than pytest wrote it
}

// ReportFile is one file of a Run.
type ReportFile struct{ Path, Format, HTML string }

// Rerun repeats a run of which only one report is known.
func (Language) Rerun(request rerun.Request) []rerun.Command {
	return Rerun(request, Run{Files: []ReportFile{{Path: request.Report, Format: request.Format}}})
}

// Rerun builds the command that runs tests as a run did. Where a result could be of several tests, it runs them all.
func Rerun(request rerun.Request, run Run) []rerun.Command {
	if run.Foreign {
		if command, known := rerunUnittest(request, run); known {
			return []rerun.Command{command}
		}
	}
	f, first := In(request.Sources), request.Tests[0].Target.File
	rootdir := request.Rootdir
	if found := f.configAbove(first); rootdir == "" && found.path != "" {
		rootdir = filepath.Dir(found.path)
	}
	rootdir = cmp.Or(rootdir, request.Folder)
	dir, c := rootdir, f.configIn(rootdir)
	if first != "" && !disk.Within(rootdir, first) {
		dir = request.Folder
	}
	selection := selectTests(request.Tests, dir)
	if len(selection) == 0 {
		return nil
	}
	command := interpreter(request, run, dir, pytest)
	// pytest takes its rootdir from the configuration that is nearest to its arguments.
	if slices.ContainsFunc(request.Tests, func(test rerun.Test) bool {
		return test.Target.File != "" && f.configAbove(test.Target.File).path != c.path
	}) {
		if command.Args = append(command.Args, "--rootdir="+rerun.Path(dir, rootdir)); c.path != "" {
			command.Args = append(command.Args, "-c", rerun.Path(dir, c.path))
		}
	}
	command.Args = slices.Concat(command.Args, reportFlags(run.Files, dir, c), selection)
	return []rerun.Command{command}
}

// selectTests gives the node ids of tests, after the options without which pytest would not collect them.
func selectTests(tests []rerun.Test, dir string) []string {
	var options, ids, files []string
	for _, test := range tests {
		path := test.Target.File
		if path == "" {
			if path, _, _ = strings.Cut(test.Suite, "::"); !IsSource(path) || !filepath.IsLocal(path) {
				continue
			}
		}
		base, function := filepath.Base(path), result.Function(test.Name)
		isDoctest := strings.Contains(function, ".") || function == moduleName(path) && !strings.HasPrefix(function, "test")
		path = rerun.Path(dir, path)
		switch {
		case strings.HasPrefix(test.Name, "("):
			if base == "conftest.py" {
				path = rerun.Path(dir, filepath.Dir(filepath.Join(dir, path)))
			}
			if ids = append(ids, nodeID(path, test.Target.Class)); len(tests) > 1 {
				options = append(options, "--continue-on-collection-errors")
			}
		case test.Name == base && !IsSource(path):
			// Other plugins make one test of a file too, and doctest finds nothing in theirs.
			options, ids = append(options, "--doctest-glob="+base), append(ids, path)
		default:
			if isDoctest && IsSource(path) {
				options = append(options, "--doctest-modules")
			}
			for _, class := range classesOf(test) {
				ids = append(ids, nodeID(path, class, test.Name))
			}
		}
		files = append(files, path)
	}
	if len(strings.Join(ids, " ")) > maxCommand {
		ids = files
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(options, ids...), func(word string) (again bool) {
		again, seen[word] = seen[word], true
		return again
	})
}

func nodeID(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "::")
}

// moduleName is the last part of the name by which a file is imported.
func moduleName(path string) string {
	if filepath.Base(path) == "__init__.py" {
		path = filepath.Dir(path)
	}
	return strings.TrimSuffix(filepath.Base(path), ".py")
}

func classesOf(test rerun.Test) (classes []string) {
	for _, candidate := range test.Placement.Candidates {
		classes = append(classes, candidate.Class)
	}
	if len(classes) > 0 {
		return classes
	}
	return []string{cmp.Or(test.Placement.Class, test.Target.Class)}
}

// TestsAt finds the tests that the def around a line makes, from the source alone.
func TestsAt(sources *locate.Finder, file *source.File, line int) (name string, targets []locate.Target) {
	f := In(sources)
	name = f.FunctionAt(file, line)
	for _, definition := range f.named(file, name) {
		if definition.Collected && (definition.Real.Covers(file.Path, line) || slices.ContainsFunc(definition.Sites, func(s locate.Site) bool { return !s.Group && s.Covers(file.Path, line) })) {
			targets = append(targets, locate.Target{File: file.Path, Class: definition.Class, Certainty: locate.Named, Language: Name})
		}
	}
	return name, targets
}
