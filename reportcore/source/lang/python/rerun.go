package python

import (
	"cmp"
	"math"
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
	if request.Seen != nil {
		return repeat(request)
	}
	if request.Foreign {
		return rerunUnittest(request)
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
	key := [4]string{request.Report, request.Folder, dir, c.path}
	begun, known := f.starts[key]
	if !known || !request.Brief {
		begun = start{interpreter(request, dir, pytest), reportFlags(request.Files, dir, c)}
		f.starts[key] = begun
	}
	command := begun.command
	command.Args = slices.Clip(command.Args)
	command.Args = append(command.Args, configFlags(request, dir, rootdir)...)
	var commands []rerun.Command
	options := slices.Concat(command.Args, begun.reportFlags)
	for _, tests := range inTurns(request.Tests) {
		if needed, ids := selectTests(tests, dir, rootdir, rerun.MaxCommand); len(ids) > 0 {
			command.Args = slices.Concat(options, needed, ids)
			commands = append(commands, command)
		}
	}
	return commands
}

// configFlags keep pytest to a run's configuration. By itself it takes the one that is nearest to its arguments.
func configFlags(request rerun.Request, dir, rootdir string) (flags []string) {
	f := In(request.Sources)
	c := f.configIn(rootdir)
	if slices.ContainsFunc(request.Tests, func(test rerun.Test) bool {
		return test.Target.File != "" && f.configAbove(test.Target.File).path != c.path
	}) {
		if flags = []string{"--rootdir=" + rerun.Path(dir, rootdir)}; c.path != "" {
			flags = append(flags, "-c", rerun.Path(dir, c.path))
		}
	}
	return flags
}

// repeat narrows a witnessed command of pytest's.
func repeat(request rerun.Request) (commands []rerun.Command) {
	seen, room := request.Seen, rerun.MaxCommand
	line, isPytest := Split(*seen)
	if !isPytest {
		return nil
	}
	if seen.ByPlugin { // It can be told any number of tests.
		room = math.MaxInt
	}
	// tox and nox name the series, and the place of the cache, by variables.
	tool, variables := toolEnvironment([]string{seen.Dir, request.Rootdir, request.Folder}, request, pytest)
	for _, tests := range inTurns(request.Tests) {
		needed, ids := selectTests(tests, seen.Dir, cmp.Or(request.Rootdir, seen.Dir), room)
		if len(ids) == 0 {
			continue
		}
		argv, addopts := line.Choosing(ids)
		needed = slices.DeleteFunc(needed, func(option string) bool { return slices.Contains(argv, option) })
		if !line.has("-c") && !line.has("--rootdir") && request.Rootdir != "" {
			needed = append(needed, configFlags(request, seen.Dir, request.Rootdir)...)
		}
		// The configuration may ask for coverage too, and a threshold is for the whole suite.
		added := In(request.Sources).configIn(request.Rootdir).Words("addopts")
		if slices.ContainsFunc(added, asksForCoverage) && !slices.Contains(argv, noThreshold) {
			needed = append(needed, noThreshold)
		}
		command := seen.Command(append(argv, needed...), addopts)
		if tool != "" && disk.Within(string(tool), seen.Argv[0]) {
			command.Env = append(command.Env, variables...)
		}
		if seen.ByPlugin {
			command.Paths = ids
		}
		commands = append(commands, command)
	}
	return commands
}

func asksForCoverage(word string) bool { return word == "--cov" || strings.HasPrefix(word, "--cov=") }

// inTurns gives the tests of each command. A conftest.py that is still broken stops pytest before it runs or writes
// anything, so the other tests go first. The last command has them again, as it replaces their report.
func inTurns(tests []rerun.Test) [][]rerun.Test {
	if others := clearOfBrokenConftests(tests); len(others) < len(tests) {
		return [][]rerun.Test{others, tests}
	}
	return [][]rerun.Test{tests}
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

// oneProcess is spelt as people seldom do, so that it counts as part of the choice of tests. Their -n0 names a series.
const oneProcess = "-n=0"

// InOrder gives the options that make some plugins leave tests in one process, and in the order of their ids.
// None names a series: the run's result has to replace the one that it repeats, and keep its finding.
func InOrder(plugins []string) (options []string) {
	if slices.Contains(plugins, "randomly") {
		// With -p no:randomly, pytest would refuse a configuration that sets the seed.
		options = append(options, "--randomly-dont-reorganize")
	}
	if slices.Contains(plugins, "xdist") {
		options = append(options, oneProcess)
	}
	return options
}

// selectTests gives the node ids of tests, and the options without which pytest would not run them as they are listed.
// Ids that need more room than there is give way to their files.
func selectTests(tests []rerun.Test, dir, rootdir string, room int) (options, ids []string) {
	var files []string
	for _, test := range tests {
		for _, earlier := range test.After {
			file, name, _ := strings.Cut(earlier, "::")
			file = rerun.Path(dir, filepath.Join(rootdir, file))
			ids, files = append(ids, nodeID(file, name)), append(files, file)
			options = append(options, InOrder(test.Plugins)...)
		}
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
	if len(strings.Join(ids, " ")) > room {
		ids = files
	}
	seen := map[string]bool{}
	repeated := func(word string) (again bool) {
		again, seen[word] = seen[word], true
		return again
	}
	return slices.DeleteFunc(options, repeated), slices.DeleteFunc(ids, repeated)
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
