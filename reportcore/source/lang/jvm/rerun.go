package jvm

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
)

// The programs that rerun tests. A project's own wrapper comes first.
const (
	Maven         rerun.Program = "mvn"
	MavenWrapper  rerun.Program = "./mvnw"
	Gradle        rerun.Program = "gradle"
	GradleWrapper rerun.Program = "./gradlew"
)

// IsGradleFolder recognises the folder of one task's reports.
func IsGradleFolder(folder string) bool {
	return filepath.Base(filepath.Dir(folder)) == "test-results" &&
		filepath.Base(filepath.Dir(filepath.Dir(folder))) == "build"
}

// Rerun runs whole methods, from the top of the build. Both tools write their reports where they did before.
func (Language) Rerun(request rerun.Request) (commands []rerun.Command) {
	if request.Seen != nil {
		return repeat(request)
	}
	if !IsGradleFolder(filepath.Dir(request.Report)) {
		for module, tests := range request.ByFolder("pom.xml") {
			commands = append(commands, maven(request, module, tests))
		}
	}
	if len(commands) == 0 {
		for module, tests := range request.ByFolder("build.gradle", "build.gradle.kts") {
			commands = append(commands, gradle(request, module, tests))
		}
	}
	return commands
}

// repeat narrows a witnessed command of Maven's, or one of Gradle's that names the tests' task.
func repeat(request rerun.Request) []rerun.Command {
	seen, task := request.Seen, filepath.Base(filepath.Dir(request.Report))
	if seen.Starts("mvn", "mvnw", "mvnd") {
		_, choice := mavenChoice(request, request.Tests)
		filter, _, _ := strings.Cut(choice[0], "=")
		lenient, _, _ := strings.Cut(choice[1], "=")
		return seen.Replacing(1, choice, filter, lenient)
	}
	// Without its project's path, a task is also that of projects with none of these tests, which Gradle refuses.
	for module, tests := range request.ByFolder("build.gradle", "build.gradle.kts") {
		built := gradle(request, module, tests).Args
		at := slices.IndexFunc(seen.Argv, func(word string) bool { return word == task || word == built[0] })
		if at > 0 && seen.Starts("gradle", "gradlew") && len(tests) == len(request.Tests) {
			commands := seen.Replacing(at+1, built[1:], "--tests")
			commands[0].Args[at-1] = built[0]
			return commands
		}
	}
	return nil
}

// mavenChoice is the option that chooses tests, and one that lets a module have none of them.
func mavenChoice(request rerun.Request, tests []rerun.Test) (goal string, choice []string) {
	filter := strings.Join(selectors(tests, "#"), ",")
	if filepath.Base(filepath.Dir(request.Report)) == "failsafe-reports" {
		return "verify", []string{"-Dit.test=" + filter, "-Dfailsafe.failIfNoSpecifiedTests=false"}
	}
	return "test", []string{"-Dtest=" + filter, "-Dsurefire.failIfNoSpecifiedTests=false"}
}

func maven(request rerun.Request, module string, tests []rerun.Test) rerun.Command {
	top := module
	for top != filepath.Dir(top) && request.Sources.File(filepath.Join(filepath.Dir(top), "pom.xml")) != nil {
		top = filepath.Dir(top)
	}
	goal, choice := mavenChoice(request, tests)
	args := []string{goal, choice[0]}
	if top != module {
		args = append(args, "--projects="+rerun.Path(top, module), "--also-make")
	}
	if top != module || goal != "test" {
		args = append(args, choice[1])
	}
	return rerun.Command{Dir: top, Program: wrapped(request, top, MavenWrapper, Maven), Args: args}
}

func gradle(request rerun.Request, module string, tests []rerun.Test) rerun.Command {
	top := cmp.Or(rerun.Above(request.Sources, tests[0].Target.File, "settings.gradle", "settings.gradle.kts"), module)
	task, folder := "test", filepath.Dir(request.Report)
	if IsGradleFolder(folder) {
		task = filepath.Base(folder)
	}
	args := []string{strings.ReplaceAll(path.Join("/", rerun.Path(top, module), task), "/", ":")}
	for _, selector := range selectors(tests, ".") {
		args = append(args, "--tests="+selector)
	}
	return rerun.Command{Dir: top, Program: wrapped(request, top, GradleWrapper, Gradle), Args: args}
}

func wrapped(request rerun.Request, folder string, wrapper, program rerun.Program) rerun.Program {
	if request.Sources.File(filepath.Join(folder, string(wrapper))) != nil {
		return wrapper
	}
	return program
}

// selectors name each test's class, and its method as the source does, since a report may have only a display name.
func selectors(tests []rerun.Test, separator string) (list []string) {
	for _, test := range tests {
		selector, site := strings.ReplaceAll(test.Suite, "::", "$"), test.Placement.Real
		if site.File == nil && test.Placement.Kind == locate.Exact {
			site = test.Placement.Sites[0]
		}
		if site.File != nil && !site.Group && !isClass(test.Name) {
			selector += separator + strings.Trim(site.File.Line(site.Line)[site.Start:site.End], "`")
			if strings.HasSuffix(test.Name, "]") && !strings.Contains(test.Name, ")[") && separator == "#" {
				selector += "[*]" // JUnit 4 counts the row as a part of the name.
			}
		}
		list = append(list, selector)
	}
	return rerun.Unique(list)
}
