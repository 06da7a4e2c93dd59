package lang_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	again "pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
)

// spelt gives the commands for tests of one file. With no witnessed line they are built.
func spelt(t *testing.T, files map[string]string, file, report, line string, names ...string) string {
	dir := emptyProject(t)
	for name, text := range files {
		write(t, dir, name, text)
	}
	file, report = filepath.Join(dir, file), filepath.Join(dir, report)
	request := again.Request{
		Report: report, Folder: dir, Files: []again.File{{Path: report}},
		Sources: lang.NewFinder(source.NewCache().Get, dir).Sources,
	}
	for _, name := range names {
		request.Tests = append(request.Tests, again.Test{
			Case: &result.Case{Suite: name, Name: name}, Target: locate.Target{File: file},
		})
	}
	if line != "" {
		request.Seen = &again.Witnessed{Dir: dir, Argv: strings.Fields(line)}
	}
	var lines []string
	for _, command := range lang.OfFile(file).Rerun(request) {
		lines = append(lines, strings.Join(append([]string{string(command.Program)}, command.Args...), " "))
	}
	return strings.Join(lines, "\n")
}

func TestAWitnessedCommandKeepsAllButItsChoiceOfTests(t *testing.T) {
	const title = `=^[\s>›]*A[\s>›]*$`
	for _, c := range []struct{ file, line, want string }{ // With no command, it is repeated whole.
		{"p/a_test.go", "gotestsum --junitfile j.xml", "gotestsum --junitfile j.xml -- -count=1 -run=^A$ ./p"},
		{"p/a_test.go", "gotestsum -- -race -tags db -run B ./... -update",
			"gotestsum -- -count=1 -run=^A$ -race -tags db ./p -update"},
		{"p/a_test.go", "gotestsum -- ./q -count 3 -run=B", "gotestsum -- -run=^A$ ./p -count 3"},
		{"p/a_test.go", "gotestsum --raw-command -- ./script", ""},
		{"p/a_test.go", "make test", ""},
		{"a.js", "npx jest src -t B --reporters default jest-junit",
			"npx jest a.js --testNamePattern" + title + " --reporters default jest-junit"},
		{"[id]/a.js", "jest --runTestsByPath", "jest .id./a.js --testNamePattern" + title},
		{"a.js", "pnpm exec vitest run b.js -c e2e.ts", "pnpm exec vitest run a.js --testNamePattern" + title + " -c e2e.ts"},
		{"a.js", "npm run jest", ""},
		{"a.js", "docker compose run app jest", ""},
		{"A.java", "./mvnw -Pdb verify -Dtest=B", "./mvnw -Dtest=A -Dsurefire.failIfNoSpecifiedTests=false -Pdb verify"},
		{"A.java", "gradle clean test --tests B --info", "gradle clean :test --tests=A --info"},
		{"A.java", "gradle build", ""},
		{"a.rs", "cargo nextest run --features db -E all()",
			"cargo nextest run --filterset=(binary_id(=A) & test(=A)) --features db"},
		{"a.cpp", "ctest --test-dir build -R B", "ctest --tests-regex ^A$ --test-dir build"},
	} {
		got := spelt(t, map[string]string{"build.gradle": ""}, c.file, "build/test-results/test/j.xml", c.line, "A")
		if got != c.want {
			t.Errorf("%s is rerun as %s", c.line, got)
		}
	}
}

func TestABuiltCommandFindsItsTest(t *testing.T) {
	for constraint, want := range map[string]string{
		"db": " -tags=db ", "!short && (db || web)": " -tags=db ",
		"a && b && go1.20": " -tags=a,b ", "!short": "-- -count",
	} {
		files := map[string]string{"go.mod": "", "a_test.go": "//go:build " + constraint + "\n\npackage a"}
		if got := spelt(t, files, "a_test.go", "j.xml", "", "A"); !strings.Contains(got, want) {
			t.Errorf("%s: %s", constraint, got)
		}
	}
	files := map[string]string{"package.json": "{}", "a.js": "", "[id]/a.js": "import 'node:test'"}
	if got := spelt(t, files, "a.js", "j.xml", "", "A"); got != "" {
		t.Errorf("a runner is guessed: %s", got)
	}
	if got := spelt(t, files, "[id]/a.js", "j.xml", "", "A"); !strings.HasPrefix(got, "node --test-reporter") {
		t.Errorf("a path would be taken for a glob: %s", got)
	}
	files["node_modules/jest/bin/jest.js"] = ""
	if got := spelt(t, files, "a.js", "j.xml", "", "A"); !strings.HasPrefix(got, "node node_modules/jest/bin/jest.js a") {
		t.Errorf("Node is not started on the runner: %s", got)
	}
	var names []string
	for i := range 1000 {
		names = append(names, fmt.Sprint(strings.Repeat("long", 20), i))
	}
	got := spelt(t, map[string]string{"CTestTestfile.cmake": ""}, "a.cpp", "j.xml", "", names...)
	if got != "ctest --output-on-failure --output-junit j.xml" {
		t.Errorf("CTest cannot compile the pattern of %.100s", got)
	}
}

func TestPlaywrightsTestsAreNamedWithTheirProject(t *testing.T) {
	dir := emptyProject(t)
	write(t, dir, "package.json", "{}")
	write(t, dir, "e2e/menu.spec.js", "import '@playwright/test'\ntest.describe('menu', () => {\ntest('folds', f) })")
	const suite = `<testsuite name="menu.spec.js" hostname=%q><testcase name="menu › folds" classname="menu.spec.js">%s` +
		`</testcase></testsuite>`
	write(t, dir, "junit.xml", fmt.Sprintf(`<testsuites id="" name="">`+suite+suite+`</testsuites>`,
		"desk", "", "phone", "<failure>no</failure>"))
	shown := load(t, dir)
	failed := shown.FailuresToRerun()
	if row := shown.Row(failed[0]); len(failed) != 1 || row.Name != "[phone] menu › folds" || row.Line != 3 {
		t.Errorf("got %+v", row)
	}
	unquoted := strings.NewReplacer("'", "", `"`, "").Replace
	if got := unquoted(shown.RerunCommand(failed...)); !strings.Contains(got, " --project=phone ") ||
		!strings.Contains(got, "playwright test e2e/menu.spec.js --grep= menu") {
		t.Errorf("got %s", got)
	}
}
