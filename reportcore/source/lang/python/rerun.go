package python

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
)

const pytest = "pytest"

// start is what all the commands of one report have in common.
type start struct {
	command     rerun.Command
	reportFlags []string
}

// Rerun builds the command that runs tests as their run did.
// Where a result could be of several tests, it runs them all.
func (Language) Rerun(request rerun.Request) []rerun.Command {
	if request.Foreign {
		if command, known := rerunUnittest(request); known {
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
	if slices.ContainsFunc(request.Tests, func(test rerun.Test) bool {
		return test.Target.File != "" && !disk.Within(rootdir, test.Target.File)
	}) {
		dir = request.Folder
	}
	selection := selectTests(request.Tests, dir)
	if len(selection) == 0 {
		return nil
	}
	key := [4]string{request.Report, request.Folder, dir, c.path}
	begun, known := f.starts[key]
	if !known || !request.Brief {
		begun = start{interpreter(request, dir, pytest), reportFlags(request.Files, dir, c)}
		f.starts[key] = begun
	}
	command := begun.command
	command.Args = slices.Clip(command.Args)
	// pytest takes its rootdir from the configuration that is nearest to its arguments.
	if slices.ContainsFunc(request.Tests, func(test rerun.Test) bool {
		return test.Target.File != "" && f.configAbove(test.Target.File).path != c.path
	}) {
		if command.Args = append(command.Args, "--rootdir="+rerun.Path(dir, rootdir)); c.path != "" {
			command.Args = append(command.Args, "-c", rerun.Path(dir, c.path))
		}
	}
	// A conftest.py that is still broken stops pytest before it runs or writes anything, so the other tests
	// go first. The last command has them again, as it replaces their report if it gets that far.
	selections := [][]string{selection}
	others := selectTests(clearOfBrokenConftests(request.Tests), dir)
	if len(others) > 0 && !slices.Equal(others, selection) {
		selections = [][]string{others, selection}
	}
	var commands []rerun.Command
	options := slices.Concat(command.Args, begun.reportFlags)
	for _, selection := range selections {
		command.Args = slices.Concat(options, selection)
		commands = append(commands, command)
	}
	return commands
}

// clearOfBrokenConftests leaves out the folders whose conftest.py could not be imported.
func clearOfBrokenConftests(tests []rerun.Test) []rerun.Test {
	others := slices.Clone(tests)
	for _, broken := range tests {
		folder, name := filepath.Split(broken.Target.File)
		if name == "conftest.py" && broken.Name == result.CollectionError {
			others = slices.DeleteFunc(others, func(test rerun.Test) bool {
				return strings.HasPrefix(test.Target.File, folder)
			})
		}
	}
	return others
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
		isDoctest := strings.Contains(function, ".") ||
			function == moduleName(path) && !strings.HasPrefix(function, "test")
		path = rerun.Path(dir, path)
		switch part, isPart := PartOf(test.Case); {
		case strings.HasPrefix(test.Name, "(") || isPart && (part.fixture || part.function == ""):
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
				ids = append(ids, nodeID(path, class, ownName(test)))
			}
		}
		files = append(files, path)
	}
	if len(strings.Join(ids, " ")) > rerun.MaxCommand {
		ids = files
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(options, ids...), func(word string) (again bool) {
		again, seen[word] = seen[word], true
		return again
	})
}

// ownName is the name by which a test's runner selects it.
// For one that a plugin renamed in the report, that is its def's.
func ownName(test rerun.Test) string {
	site := test.Placement.Sites
	if test.Target.Known().At != nil && test.Placement.Kind == locate.Exact && IsSource(test.Target.File) {
		return site[0].File.Line(site[0].Line)[site[0].Start:site[0].End]
	}
	if shared, own, found := strings.Cut(test.Name, "::"); found && strings.HasSuffix(test.Target.Class, shared) {
		return own
	}
	return test.Name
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
func (Language) TestsAt(sources *locate.Sources, file *source.File, line int) (name string, targets []locate.Target) {
	f := In(sources)
	name = f.FunctionAt(file, line)
	for _, definition := range f.Definitions(file, name, 1) {
		if definition.IsCollected() &&
			(definition.Real.Covers(file.Path, line) || slices.ContainsFunc(definition.Sites, func(s locate.Site) bool {
				return !s.Group && s.Covers(file.Path, line)
			})) {
			targets = append(targets, locate.Target{File: file.Path, Class: definition.Class,
				Certainty: locate.Named, Language: Name})
		}
	}
	return name, targets
}
