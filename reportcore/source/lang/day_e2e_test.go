//go:build e2e

package lang_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

var slowRunners = flag.Bool("runners", false, "also run Maven, Gradle, Vitest, Mocha, nextest and CTest, which must be on PATH")

// run starts a runner, which fails when a test does.
func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatalf("%q: %v", args, err)
	}
	t.Logf("%q\n%s", args, out[max(0, len(out)-300):])
	return string(out)
}

// withModules lets a project use the packages beside the jest that is on PATH.
func withModules(t *testing.T, dir string) {
	jest, err := exec.LookPath("jest")
	must(t, err)
	must(t, os.Symlink(filepath.Dir(filepath.Dir(jest)), filepath.Join(dir, "node_modules")))
}

// failures lists them as "name:line", with "carried" or "gone" where that holds.
func failures(shown *view.View) (list []string) {
	for _, test := range shown.Tests {
		if row := shown.Row(test); test.Status.Failing() {
			list = append(list, fmt.Sprint(row.Name, ":", row.Line, map[bool]string{true: " carried"}[row.Carried], map[bool]string{true: " gone"}[test.Gone]))
		}
	}
	slices.Sort(list)
	return list
}

// rerun runs our own command for some failures, through a shell as a user would.
func rerun(t *testing.T, dir string, picks func(*snapshot.Test) bool) {
	shown := load(t, dir)
	commands := shown.Reruns(slices.DeleteFunc(slices.Clone(shown.Tests), func(test *snapshot.Test) bool { return !test.Status.Failing() || !picks(test) })...)
	if len(commands) == 0 {
		t.Fatal("there is no command")
	}
	run(t, dir, "sh", "-c", view.ShellCommand(dir, commands...))
}

// A day is one test file with "one" that passes, "plain" on line 4, "old" on line 5, and a table on line 6 whose row 9 fails.
type day struct {
	files           map[string]string
	file            string
	all, one        string // commands
	plain, old, row string // as reported
	parent          string // a test that fails with its row
	table, shorter  string
}

var days = map[string]day{
	"go": {
		files: map[string]string{"go.mod": "module shop\n\ngo 1.22\n", "cart/cart_test.go": `package cart
import "testing"
func TestOne(t *testing.T) {}
func TestPlain(t *testing.T) { if 1 != 3 { t.Error("no") } }
func TestOld(t *testing.T) { t.Error("no") }
func TestTable(t *testing.T) { for _, n := range []string{"2", "9"} { t.Run(n, func(t *testing.T) { if n != "2" { t.Error("no") } }) } }
`},
		file: "cart/cart_test.go", all: "gotestsum --junitfile junit.xml ./...", one: "gotestsum --junitfile junit.xml -- -run One ./...",
		plain: "TestPlain", old: "TestOld", row: "TestTable/9", parent: "TestTable", table: `"2", "9"`, shorter: `"2"`,
	},
	"jest": {
		files: map[string]string{"package.json": "{}", "cart.test.js": `'use strict';
describe('cart', () => {
  it('one', () => {});
  it('is (plain)', () => { expect(1 != 3).toBe(false); });
  it('Old', () => { throw new Error('no'); });
  it.each([2, 9])('row %i', (n) => { expect(n).toBe(2); });
});
`},
		file: "cart.test.js", all: "jest --reporters=jest-junit", one: "jest --reporters=jest-junit -t one",
		plain: "cart is (plain)", old: "cart Old", row: "cart row 9", table: "[2, 9]", shorter: "[2]",
	},
	"surefire": {
		files: map[string]string{"src/test/java/shop/CartTest.java": `package shop;
import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
class CartTest { @Test void one() {}
  @Test void plain() { Assertions.assertFalse(1 != 3); }
  @Test void isOld() { Assertions.fail("no"); }
  @ParameterizedTest @ValueSource(ints = {2, 9}) void table(int n) { Assertions.assertEquals(2, n); }
}
`},
		file: "src/test/java/shop/CartTest.java", all: "mvn -B -q test", one: "mvn -B -q test -Dtest=CartTest#one",
		plain: "plain", old: "isOld", row: "table(int)[2]", table: "{2, 9}", shorter: "{2}",
	},
}

func TestADayWithARealRunner(t *testing.T) {
	for name, d := range days {
		t.Run(name, func(t *testing.T) {
			if name == "surefire" && !*slowRunners {
				t.Skip("needs Maven: pass -runners")
			}
			dir := emptyProject(t)
			withModules(t, dir)
			write(t, dir, "pom.xml", read(t, saved, "surefire/pom.xml"))
			for name, text := range d.files {
				write(t, dir, name, text)
			}
			edit := func(old, now string) { write(t, dir, d.file, strings.Replace(read(t, dir, d.file), old, now, 1)) }
			expect := func(when string, want ...string) {
				t.Helper()
				want = slices.DeleteFunc(want, func(line string) bool { return line[0] == ':' })
				if diff := cmp.Diff(slices.Sorted(slices.Values(want)), failures(load(t, dir))); diff != "" {
					t.Fatalf("%s (-want +got):\n%s", when, diff)
				}
			}
			run(t, dir, strings.Fields(d.all)...)
			expect("after a full run", d.plain+":4", d.old+":5", d.row+":6", d.parent+":6")
			run(t, dir, strings.Fields(d.one)...)
			expect("after a subset", d.plain+":4 carried", d.old+":5 carried", d.row+":6 carried", d.parent+":6 carried")
			edit("\n", strings.Repeat("\n", 9))
			expect("after an edit above", d.plain+":12 carried", d.old+":13 carried", d.row+":14 carried", d.parent+":14 carried")
			run(t, dir, strings.Fields(d.all)...)
			expect("after another full run", d.plain+":12", d.old+":13", d.row+":14", d.parent+":14")
			edit("Old", "New")
			edit(d.table, d.shorter)
			expect("after a rename and a deleted row", d.plain+":12", d.old+":1 gone", d.row+":14 gone", d.parent+":14")
			run(t, dir, strings.Fields(d.one)...)
			expect("after the next run", d.plain+":12 carried", d.parent+":14 carried")
			rerun(t, dir, func(test *snapshot.Test) bool { return test.Name == d.plain })
			expect("after a rerun with no fix", d.plain+":12", d.parent+":14 carried")
			edit("1 != 3", "1 != 1")
			rerun(t, dir, func(*snapshot.Test) bool { return true })
			expect("after a fix and a rerun")
		})
	}
}

// Each rerun must write the failure's own report again, with that failure in it and the others carried.
func TestRerunsOfTheOtherRunners(t *testing.T) {
	if !*slowRunners {
		t.Skip("takes minutes and needs each runner: pass -runners")
	}
	for project, name := range map[string]string{
		"vitest": "cart > table 9", "mocha": "cart table 9", "mocha-xunit": "table 9", "node-test": "table 9", "monorepo": "index in de greets",
		"nextest": "tests::when_empty::nested", "ctest": "All/Table.Sums/1", "gradle": "[2] 9", "surefire": "nested",
	} {
		t.Run(project, func(t *testing.T) {
			dir := copyOf(t, project)
			withModules(t, dir)
			run(t, dir, "sh", "run.sh")
			before := load(t, dir)
			rerun(t, dir, func(test *snapshot.Test) bool { return test.Name == name })
			after := load(t, dir)
			var ran []string
			for _, test := range after.Tests {
				if test.Status.Failing() && test.Run().Order > before.Tests[0].Report.Latest {
					ran = append(ran, test.Name)
				}
			}
			if !slices.Equal(ran, []string{name}) || len(failures(after)) != len(failures(before)) {
				t.Errorf("these failed in the rerun: %q\nbefore: %q\nafter: %q", ran, failures(before), failures(after))
			}
		})
	}
}
