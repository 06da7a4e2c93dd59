//go:build e2e && unix

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	greenSeed  = flag.Uint64("green.seed", 1, "the seed of the first witnessed day")
	greenDays  = flag.Int("green.days", 1, "how many witnessed days to take")
	greenSteps = flag.Int("green.steps", 30, "how many steps a witnessed day takes")
)

// world is all that decides a result, besides a run's options.
type world struct {
	// bugs says when each test fails: "always", "strict" with -W error, or "2.0" with that version of the package.
	bugs    map[string]string
	gate    bool // a plugin fails every run
	version string
}

func (w world) fails(test string, strict bool) bool {
	return w.bugs[test] == "always" || w.bugs[test] == w.version || w.bugs[test] == "strict" && strict
}

func (w world) tests() []string { return slices.Sorted(maps.Keys(w.bugs)) }

const worldText = `import os, warnings, dep, pausing

BUGS = {%s}
GATE = %q


def work(test):
    if test == os.environ.get("PAUSE_IN"):
        pausing.pause()
    if BUGS[test] == "strict":
        warnings.warn("old")
    assert BUGS[test] not in ("always", dep.VERSION)
`

const gateText = `import world


def pytest_sessionfinish(session):
    if world.GATE:
        session.exitstatus = 1
`

// witnessedDay is work in a terminal, held to a plain model: what each test does, and on what it was seen to pass.
type witnessedDay struct {
	*terminal
	random *rand.Rand
	now    world
	proven map[string]bool // by world and test
	paused []pausedDayRun
	steps  []string
}

type pausedDayRun struct {
	pausedRun
	world  world
	strict bool
	rest   []string
}

// TestGreenIsEarned takes random steps, with runs that overlap, pause and die.
func TestGreenIsEarned(t *testing.T) {
	t.Parallel()
	for day := range uint64(*greenDays) {
		t.Run(fmt.Sprint("seed ", *greenSeed+day), func(t *testing.T) {
			t.Parallel()
			d := &witnessedDay{terminal: newTerminal(t, "conftest.py", gateText), proven: map[string]bool{}}
			d.random = rand.New(rand.NewPCG(*greenSeed+day, 2))
			defer func() {
				if t.Failed() {
					t.Log(strings.Join(d.steps, "\n"), "\n", d.expectExit(0, binary, "status"))
				}
			}()
			d.live()
		})
	}
}

func (d *witnessedDay) live() {
	d.become(world{bugs: map[string]string{"test_a": "", "test_b": "", "test_c": ""}, version: "1.0"})
	d.run(false, d.now.tests())
	choices := []func(){
		d.runAll, d.runAll, d.runAll, d.runSome, d.runSome, d.runSome, d.startSlowRun, d.endSlowRun, d.endSlowRun,
		d.breakTest, d.mend, d.mend, d.addTest, d.upgrade, d.closeGate, d.rerun,
	}
	for len(d.steps) < *greenSteps {
		before := len(d.steps)
		if choices[d.random.IntN(len(choices))](); len(d.steps) > before {
			d.check()
		}
	}
	for len(d.paused) > 0 {
		d.endSlowRun()
		d.check()
	}
	// Green must also be within reach.
	d.mend()
	d.run(true, d.now.tests())
	d.run(false, d.now.tests())
	d.expect("passed")
}

func (d *witnessedDay) note(format string, args ...any) {
	d.steps = append(d.steps, fmt.Sprintf(format, args...))
}

func (d *witnessedDay) check() {
	outcome := d.outcome()
	if d.steps[len(d.steps)-1] += " → " + outcome; outcome != "passed" {
		return
	}
	for _, test := range d.now.tests() {
		if d.now.fails(test, false) || !d.proven[fmt.Sprint(d.now, test)] {
			d.Fatalf("The outcome is passed, but %s has not passed on %v.", test, d.now)
		}
	}
	if d.now.gate || len(d.paused) > 0 {
		d.Fatal("The outcome is passed, but a run fails or is going on.")
	}
}

func (d *witnessedDay) become(w world) {
	bugs, tests := "", "import world\n"
	for _, test := range w.tests() {
		bugs += fmt.Sprintf("%q: %q, ", test, w.bugs[test])
		tests += fmt.Sprintf("\n\ndef %s():\n    world.work(%q)\n", test, test)
	}
	if w.version == d.now.version || d.now.version == "" {
		d.write("world.py", fmt.Sprintf(worldText, bugs, map[bool]string{true: "closed"}[w.gate]), "test_w.py", tests)
	}
	d.install(w.version)
	d.now = w
}

func (d *witnessedDay) edit(change func(*world)) {
	edited := d.now
	edited.bugs = maps.Clone(edited.bugs)
	change(&edited)
	d.note("change to %v", edited)
	d.become(edited)
}

func (d *witnessedDay) anyTest() string { return d.now.tests()[d.random.IntN(len(d.now.bugs))] }

func (d *witnessedDay) breakTest() {
	d.edit(func(w *world) { w.bugs[d.anyTest()] = []string{"always", "strict", "2.0"}[d.random.IntN(3)] })
}

func (d *witnessedDay) addTest() {
	d.edit(func(w *world) { w.bugs[fmt.Sprintf("test_%c", 'a'+len(w.bugs))] = "" })
}

func (d *witnessedDay) closeGate() { d.edit(func(w *world) { w.gate = true }) }

func (d *witnessedDay) upgrade() {
	d.edit(func(w *world) { w.version = map[string]string{"1.0": "2.0", "2.0": "1.0"}[w.version] })
}

func (d *witnessedDay) mend() {
	d.edit(func(w *world) {
		for test := range w.bugs {
			w.bugs[test] = ""
		}
		w.gate = false
	})
}

// ran notes the passes, and reports whether a test failed.
func (d *witnessedDay) ran(w world, strict bool, tests []string) (failed bool) {
	for _, test := range tests {
		if w.fails(test, strict) {
			failed = true
		} else {
			d.proven[fmt.Sprint(w, test)] = true
		}
	}
	return failed
}

func (d *witnessedDay) pytestCommand(strict bool, tests []string) *exec.Cmd {
	var args []string
	if strict {
		args = []string{"-W", "error"}
	}
	if len(tests) < len(d.now.bugs) {
		args = append(args, "-k", strings.Join(tests, " or "))
	}
	d.note("pytest %q", args)
	return d.command(wheelTool(d.T, "pytest"), args...)
}

func (d *witnessedDay) run(strict bool, tests []string) {
	exit := 0
	if d.ran(d.now, strict, tests) || d.now.gate {
		exit = 1
	}
	d.witnessed(func() { expectExit(d.T, d.pytestCommand(strict, tests), exit) })
	if exit == 1 && d.outcome() != "failed" {
		d.Fatalf("pytest failed, and the outcome is %s.", d.outcome())
	}
}

func (d *witnessedDay) runAll() { d.run(d.random.IntN(4) == 0, d.now.tests()) }

func (d *witnessedDay) runSome() {
	leftOut := d.anyTest()
	tests := slices.DeleteFunc(d.now.tests(), func(test string) bool { return test == leftOut })
	if d.random.IntN(2) == 0 {
		tests = []string{leftOut}
	}
	d.run(d.random.IntN(4) == 0, tests)
}

func (d *witnessedDay) startSlowRun() {
	tests, strict := d.now.tests(), d.random.IntN(4) == 0
	at, command := d.random.IntN(len(tests)), d.pytestCommand(strict, tests)
	command.Env = append(command.Env, "PAUSE_IN="+tests[at])
	d.steps[len(d.steps)-1] += ", which pauses in " + tests[at]
	d.paused = append(d.paused, pausedDayRun{d.pause(command), d.now, strict, tests[at:]})
	d.ran(d.now, strict, tests[:at])
}

func (d *witnessedDay) endSlowRun() {
	if len(d.paused) == 0 {
		return
	}
	at := d.random.IntN(len(d.paused))
	run := d.paused[at]
	if d.paused = slices.Delete(d.paused, at, at+1); d.random.IntN(2) == 0 {
		d.note("kill paused run %d", at)
		run.kill()
		return
	}
	d.note("finish paused run %d", at)
	run.finish()
	if d.ran(run.world, run.strict, run.rest) && fmt.Sprint(run.world) == fmt.Sprint(d.now) && d.outcome() != "failed" {
		d.Fatalf("The slow run failed, and the outcome is %s.", d.outcome())
	}
}

// rerun learns what was run, and how, from the new logs and their notes.
func (d *witnessedDay) rerun() {
	logs := func() []string {
		paths, _ := filepath.Glob(filepath.Join(d.dir, ".pytest_cache/d/report-lsp/*.jsonl"))
		return paths
	}
	logsBefore, notesBefore := logs(), len(d.notes())
	d.note("rerun --failed")
	_ = d.command(binary, "rerun", "--failed").Run()
	for i, log := range slices.DeleteFunc(logs(), func(path string) bool { return slices.Contains(logsBefore, path) }) {
		awaitNote(d.T, d.home, notesBefore+i)
		strict := slices.Contains(d.notes()[notesBefore+i].Command.Args, "error")
		for _, c := range readLog(d.T, log).Cases {
			if d.ran(d.now, strict, []string{c.Name}) != c.Status.Failing() {
				d.Fatalf("The rerun of %s has the result %v.", c.Name, c.Status)
			}
		}
	}
}
