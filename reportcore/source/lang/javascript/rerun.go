package javascript

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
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
)

// runnerOf tells a test's runner by what its file imports, or else by how its report names it.
func runnerOf(f *locate.Sources, path string, c *result.Case) string {
	byImport := locate.Remembered(f, func() map[*source.File]string { return map[*source.File]string{nil: ""} })
	file := f.File(path)
	runner, known := byImport[file]
	if !known {
		for _, name := range []string{vitest, nodeTest} {
			if strings.Contains(file.Text, `"`+name+`"`) || strings.Contains(file.Text, "'"+name+"'") {
				runner = name
			}
		}
		byImport[file] = runner
	}
	if runner != "" {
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

// Rerun makes one command for each folder that a runner starts in.
func (Language) Rerun(request rerun.Request) (commands []rerun.Command) {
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
		tests, first := groups[folder], groups[folder][0]
		runner, report := runnerOf(request.Sources, first.Target.File, first.Case), rerun.Path(folder, request.Report)
		var paths, patterns []string
		for _, test := range tests {
			paths = append(paths, rerun.Path(folder, test.Target.File))
			patterns = append(patterns, filterOf(request.Sources, runner, test)...)
		}
		command, filter := rerun.Command{Dir: folder, Program: Npx}, strings.Join(rerun.Unique(patterns), "|")
		switch runner {
		case jest:
			command.Args = []string{"--no", "--", jest, "--reporters=default", "--reporters=jest-junit",
				"--testNamePattern=" + filter, "--runTestsByPath"}
			command.Env = []string{"JEST_JUNIT_OUTPUT_FILE=" + request.Report}
		case vitest:
			command.Args = []string{"--no", "--", vitest, "run", "--reporter=default",
				"--reporter=junit", "--outputFile.junit=" + report, "--testNamePattern=" + filter}
		case nodeTest:
			command.Program, command.Args = Node, []string{
				"--test", "--test-reporter=spec", "--test-reporter-destination=stdout",
				"--test-reporter=junit", "--test-reporter-destination=" + report, "--test-name-pattern=" + filter,
			}
		case mocha:
			command.Args = []string{"--no", "--", mocha, "--reporter=xunit", "--reporter-option=output=" + report,
				"--grep=" + filter}
			// mocha-junit-reporter gives the full name, and then the title as the class.
			full, _ := bestName(request.Sources.File(first.Target.File), first.Target.Class, first.Name)
			if strings.HasSuffix(first.Name, first.Suite) && full == normal(first.Name) {
				command.Args[3], command.Args[4] = "--reporter=mocha-junit-reporter",
					"--reporter-option=mochaFile="+report
			}
		}
		command.Args = append(command.Args, rerun.Unique(paths)...)
		commands = append(commands, command)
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
