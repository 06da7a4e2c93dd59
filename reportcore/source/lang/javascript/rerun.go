package javascript

import (
	"maps"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
)

// The programs that rerun tests. npx is told to install nothing.
const (
	Npx  rerun.Program = "npx"
	Node rerun.Program = "node"
)

const (
	jest     = "jest"
	vitest   = "vitest"
	mocha    = "mocha"
	nodeTest = "node:test"

	playwright = "@playwright/test"
)

// scripts are where each runner starts, within its package.
var scripts = map[string]string{jest: "bin/jest.js", vitest: "vitest.mjs", mocha: "bin/mocha.js", playwright: "cli.js"}

// runnerOf tells a test's runner by what its file imports, or else by how its report names it.
func runnerOf(f *locate.Sources, path string, c *result.Case) string {
	byImport := locate.Remembered(f, func() map[*source.File]string { return map[*source.File]string{nil: ""} })
	file := f.File(path)
	runner, known := byImport[file]
	if !known {
		for _, name := range []string{vitest, nodeTest, playwright} {
			if strings.Contains(file.Text, `"`+name+`"`) || strings.Contains(file.Text, "'"+name+"'") {
				runner = name
			}
		}
		byImport[file] = runner
	}
	if project, _ := cutProject(c.Name); runner == "" && (project != "" || strings.Contains(c.Name, " › ")) &&
		isPath(c.Suite) && scriptOf(playwright, path) != "" {
		return playwright
	} else if runner != "" {
		return runner
	}
	if manifest := f.File(filepath.Join(rerun.Above(f, path, "package.json"), "package.json")); manifest != nil {
		named := slices.DeleteFunc([]string{jest, vitest, mocha}, func(name string) bool {
			return !strings.Contains(manifest.Text, `"`+name+`"`)
		})
		if len(named) == 1 {
			return named[0]
		}
	}
	switch {
	case c.Suite == c.Name || strings.Contains(c.Message, "jest-"):
		return jest
	case isPath(c.Suite):
		return vitest
	case c.More().File == "":
		return jest
	}
	return mocha
}

// scriptOf finds a runner that is installed for a file. Node is started on it, as on Windows npx is a batch file.
func scriptOf(runner, file string) string {
	for folder := filepath.Dir(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if script := filepath.Join(folder, "node_modules", runner, scripts[runner]); disk.IsFile(script) {
			return script
		}
	}
	return ""
}

// isUsed reports whether anything but the look of a report speaks for a runner.
func isUsed(f *locate.Sources, runner, path string) bool {
	names := func(path string) bool { return f.File(path) != nil && strings.Contains(f.File(path).Text, runner) }
	return scriptOf(runner, path) != "" || names(path) ||
		names(filepath.Join(rerun.Above(f, path, "package.json"), "package.json"))
}

// Rerun makes one command for each folder that a runner starts in.
func (Language) Rerun(request rerun.Request) (commands []rerun.Command) {
	if request.Seen != nil {
		return repeat(request)
	}
	// A report at the top of a monorepo was written from there, and a second command would write
	// over the results of the first.
	top, groups := rerun.Above(request.Sources, request.Report, "package.json"), map[string][]rerun.Test{}
	for folder, tests := range request.ByFolder("package.json") {
		if top != "" && top != folder && disk.Within(top, folder) && hasConfig(request.Sources, top) {
			folder = top
		}
		groups[folder] = append(groups[folder], tests...)
	}
	for _, folder := range slices.Sorted(maps.Keys(groups)) {
		first := groups[folder][0]
		switch runner := runnerOf(request.Sources, first.Target.File, first.Case); {
		case runner == nodeTest:
			commands = append(commands, nodeCommands(request, folder, groups[folder])...)
		case isUsed(request.Sources, runner, first.Target.File) || folder == top && hasConfig(request.Sources, top):
			commands = append(commands, build(request, runner, folder, groups[folder]))
		}
	}
	return commands
}

func build(request rerun.Request, runner, folder string, tests []rerun.Test) rerun.Command {
	first, report := tests[0], rerun.Path(folder, request.Output())
	command := rerun.Command{Dir: folder, Program: Npx, Args: []string{"--no", "--", commandOf(runner)}}
	if script := scriptOf(runner, first.Target.File); script != "" {
		command.Program, command.Args = Node, []string{rerun.Path(folder, script)}
	}
	var before, after []string
	switch runner {
	case jest:
		after = []string{"--reporters=default", "--reporters=jest-junit"}
	case vitest:
		before, after = []string{"run"}, []string{"--reporter=default", "--reporter=junit", "--outputFile.junit=" + report}
	case playwright:
		before, after = []string{"test"}, []string{"--reporter=line,junit"}
	case mocha:
		after = []string{"--reporter=xunit", "--reporter-option=output=" + report}
		// mocha-junit-reporter gives the full name, and then the title as the class.
		full, _ := bestName(request.Sources.File(first.Target.File), first.Target.Class, first.Name)
		if strings.HasSuffix(first.Name, first.Suite) && full == normal(first.Name) {
			after = []string{"--reporter=mocha-junit-reporter", "--reporter-option=mochaFile=" + report}
		}
	}
	command.Args = slices.Concat(command.Args, before, choice(request.Sources, runner, folder, tests), after)
	command.Env = outputVariable(runner, request)
	return command
}

func commandOf(runner string) string {
	return strings.TrimSuffix(strings.TrimPrefix(runner, "@"), "/test")
}

func outputVariable(runner string, request rerun.Request) []string {
	switch runner {
	case jest:
		return []string{"JEST_JUNIT_OUTPUT_FILE=" + request.Output()}
	case playwright:
		return []string{"PLAYWRIGHT_JUNIT_OUTPUT_FILE=" + request.Output()}
	}
	return nil
}

// choice is the files of some tests, and then the options that pick them out. An option could swallow a later file.
func choice(f *locate.Sources, runner, folder string, tests []rerun.Test) []string {
	var paths, patterns, options []string
	for _, test := range tests {
		file := rerun.Path(folder, test.Target.File)
		if runner == jest || runner == playwright { // These take patterns, in which a backslash is not safe.
			file = notPlain().ReplaceAllString(strings.TrimPrefix(file, "./"), ".")
		}
		paths, patterns = append(paths, file), append(patterns, filterOf(f, runner, test)...)
		if project, _ := cutProject(test.Name); project != "" && runner == playwright {
			options = append(options, "--project="+project)
		}
	}
	filter := "--grep="
	if runner == jest || runner == vitest {
		filter = "--testNamePattern="
	}
	filter += strings.Join(rerun.Unique(patterns), "|")
	return slices.Concat(rerun.Unique(paths), []string{filter}, rerun.Unique(options))
}

var notPlain = plain.Regexp(`^[-@]|[^\pL\pN_./-]`)

// repeat narrows a witnessed command that starts a runner itself, and not by a script of package.json.
// A path after its options stays, as it could be an option's value. It only has more files looked at.
func repeat(request rerun.Request) []rerun.Command {
	for runner, script := range scripts {
		seen := *request.Seen
		at := slices.IndexFunc(seen.Argv, func(word string) bool {
			return rerun.ProgramName(word) == commandOf(runner) ||
				strings.HasSuffix(filepath.ToSlash(word), runner+"/"+script)
		})
		if at < 0 || slices.ContainsFunc(request.Tests, rerun.Test.HasNoFile) ||
			slices.ContainsFunc(seen.Argv[:at], isNoLauncher) {
			continue
		}
		own := scriptOf(runner, request.Tests[0].Target.File)
		if own != "" && runtime.GOOS == "windows" && !seen.Starts("node") {
			seen.Argv, at = append([]string{string(Node), own}, seen.Argv[at+1:]...), 1
		}
		if at++; at < len(seen.Argv) && (seen.Argv[at] == "run" && runner == vitest ||
			seen.Argv[at] == "test" && runner == playwright) {
			at++
		}
		old := []string{"-t", "--testNamePattern", "-g", "--grep", "--fgrep", "--shard"}
		if runner == playwright {
			old = append(old, "--project")
		}
		commands := seen.WithoutPaths(at).Replacing(at, choice(request.Sources, runner, seen.Dir, request.Tests), old...)
		commands[0].Args = slices.DeleteFunc(commands[0].Args, choosesFiles().MatchString)
		commands[0].Env = append(commands[0].Env, outputVariable(runner, request)...)
		return commands
	}
	return nil
}

var choosesFiles = plain.Regexp(`^(--runTestsByPath|--onlyChanged|--onlyFailures|--last-failed|--only-changed)$`)

// isNoLauncher reports whether a word before the runner's name makes it something else than a program to start.
func isNoLauncher(word string) bool {
	return !strings.HasPrefix(word, "-") &&
		!slices.Contains([]string{"npx", "pnpm", "yarn", "bunx", "exec", "node"}, rerun.ProgramName(word))
}

// nodeCommands runs a file by itself if --test, which takes globs from Node 21, would not find it.
func nodeCommands(request rerun.Request, folder string, tests []rerun.Test) (commands []rerun.Command) {
	var paths, patterns []string
	for _, test := range tests {
		paths = append(paths, rerun.Path(folder, test.Target.File))
		patterns = append(patterns, filterOf(request.Sources, nodeTest, test)...)
	}
	options := []string{
		"--test-reporter=spec", "--test-reporter-destination=stdout", "--test-reporter=junit",
		"--test-reporter-destination=" + rerun.Path(folder, request.Output()),
		"--test-name-pattern=" + strings.Join(rerun.Unique(patterns), "|"),
	}
	var together []string
	for _, file := range rerun.Unique(paths) {
		if strings.ContainsAny(file, "[]{}()*?") {
			commands = append(commands, rerun.Command{Dir: folder, Program: Node, Args: append(slices.Clip(options), file)})
		} else {
			together = append(together, file)
		}
	}
	if len(together) > 0 {
		args := slices.Concat([]string{"--test"}, options, together)
		commands = append(commands, rerun.Command{Dir: folder, Program: Node, Args: args})
	}
	return commands
}

func hasConfig(f *locate.Sources, folder string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return f.File(filepath.Join(folder, "jest.config"+ending)) != nil ||
			f.File(filepath.Join(folder, "vitest.config"+ending)) != nil
	})
}

// filterOf selects one test. Node matches titles alone, and reaches a subtest only by running the tests around it.
func filterOf(f *locate.Sources, runner string, test rerun.Test) []string {
	name, matches := bestName(f.File(test.Target.File), test.Target.Class, test.Name)
	switch {
	case isSuite(test.Name):
		return []string{"."}
	case runner == playwright: // It matches the project and the file before the name, and the tags after it.
		_, name = cutProject(name)
		return []string{` ` + widen.Replace(regexp.QuoteMeta(name)) + `( @\S+)*$`}
	case runner != nodeTest:
		return []string{pattern(name)}
	}
	patterns := []string{pattern(normal(test.Name))}
	for _, match := range matches {
		for around := match.Parent; around != nil && !around.Group; around = around.Parent {
			patterns = append(patterns, pattern(normal(around.Refers[0])))
		}
	}
	return patterns
}

var widen = strings.NewReplacer(" ", `[\s>›]+`, outline.Any, ".*")

// pattern matches a name however its runner joins the parts.
func pattern(name string) string {
	return `^[\s>›]*` + widen.Replace(regexp.QuoteMeta(name)) + `[\s>›]*$`
}
