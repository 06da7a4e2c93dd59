//go:build e2e && windows

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/disk"
)

// The wrappers only say what they were given. What is tested is cmd.exe, which Windows starts on them.
func TestATestsNameIsNeverObeyedByABatchFile(t *testing.T) {
	const (
		source = "class CartTest {\n  @Test fun `reads&writes`() {}\n  @Test fun reads() {}\n}\n"
		report = `<testsuite name="CartTest" tests="2" failures="2">
<testcase classname="CartTest" name="reads&amp;writes"><failure message="no"/></testcase>
<testcase classname="CartTest" name="reads"><failure message="no"/></testcase></testsuite>`
	)
	for _, c := range []struct{ wrapper, extension, build, reports, given string }{
		{"gradlew", ".bat", "build.gradle", "build/test-results/test", "--tests=CartTest.reads"},
		{"mvnw", ".cmd", "pom.xml", "target/surefire-reports", "-Dtest=CartTest#reads"},
	} {
		t.Run(c.wrapper, func(t *testing.T) {
			p := newProject(t, "", c.wrapper, "#!/bin/sh\n", c.wrapper+c.extension, "@echo given %*\n@exit /b 1\n",
				"writes.bat", "@echo obeyed>obeyed\n", c.build, "", "src/test/kotlin/CartTest.kt", source,
				c.reports+"/TEST-CartTest.xml", report)
			p.cli(2, "rerun", "reads&writes").says(c.wrapper+c.extension+" is a batch file", "!given :", "!given test")
			if disk.Exists(filepath.Join(p.dir, "obeyed")) {
				t.Error("a part of the name was run as a command")
			}
			p.cli(1, "rerun", "reads").says("given ", c.given)
		})
	}
}

// The filter for a name always has characters that a batch file such as npx cannot be given.
func TestNodeIsStartedOnTheRunnersOwnScript(t *testing.T) {
	const tests = `it('reads&writes', () => { if (1 != 2) throw new Error('no') });
it('other', () => {});
`
	installed := os.Getenv("NODE_RUNNERS")
	if installed == "" {
		t.Fatal("NODE_RUNNERS is not set: run .ci/windows")
	}
	for runner, args := range map[string][]string{
		"jest":   {"bin/jest.js", "--reporters=jest-junit"},
		"vitest": {"vitest.mjs", "run", "--reporter=junit", "--outputFile=junit.xml"},
		"mocha":  {"bin/mocha.js", "--reporter=xunit", "--reporter-option=output=junit.xml"},
	} {
		script := filepath.Join(installed, "node_modules", runner, args[0])
		for how, start := range map[string][]string{
			"plain": {"node", script}, "witnessed": {reportcore.Name, "run", "--", `.\` + runner},
		} {
			t.Run(runner+" "+how, func(t *testing.T) {
				imports := map[string]string{"vitest": "import { it } from 'vitest';\n"}[runner]
				// The batch file stands for the one that npm makes, which Wine 8 cannot run.
				p := newProject(t, installed, "package.json", `{"devDependencies": {"`+runner+`": "*"}}`,
					"test/cart.test.js", imports+tests, runner+".cmd", `@node "`+script+`" %*`)
				p.run(1, start[0], slices.Concat(start[1:], args[1:])...)
				p.cli(1, "status", "--exit-code").says("test/cart.test.js", "reads&writes")
				p.write("test/cart.test.js", imports+strings.Replace(tests, "!=", "==", 1))
				p.cli(0, "rerun", "--failed").says("node ", filepath.Base(script))
				p.cli(0, "status").says("fixed")
			})
		}
	}
}

func TestRunGivesABatchFileItsArgumentsWhole(t *testing.T) {
	p := newProject(t, "", "show.cmd", "@echo given %*\n")
	p.cli(0, "run", "--", `.\show`, "-t", "a|b", "c d").says(`given -t "a|b" "c d"`)
}
