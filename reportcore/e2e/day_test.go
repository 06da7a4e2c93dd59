//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pytest-report-lsp/server/fakeeditor"
)

var (
	firstSeed = flag.Uint64("model.seed", 1, "the seed of the first random day")
	allSteps  = flag.Int("model.steps", kindsOfDay*stepsInADay, "how many steps the random days take in all")
)

const (
	stepsInADay = 50 // so that every run is within the default history window
	daysAtOnce  = 4  // A day mostly waits.
	// sessionGap is less than a real start of Python, which a fork leaves out.
	sessionGap = 150 * time.Millisecond
)

// series is one way to run the tests. Its reports are named from the top of the project.
type series struct{ name, environment, folder, junit, json string }

// log stands for all the files that the plugin writes in the series.
func (s series) log() string { return s.name + ".jsonl" }

var allSeries = []series{
	{"py311", "py311", ".", "reports/py311/junit.xml", "reports/py311/output.json"},
	{"py312", "py312", ".", "reports/py312/junit.xml", "reports/py312/output.json"},
	{"subfolder", "py311", "tests", "tests/junit.xml", "tests/report/output.json"},
}

// The seed decides which reports a day's runs write.
const (
	junitDay = iota
	jsonDay
	mixedDay
	logDay // the plugin records every run, and some write JUnit too
	kindsOfDay
)

// day is a developer's work on one project, with an editor and a terminal.
type day struct {
	*testing.T
	random *rand.Rand
	kind   uint64
	dir    string
	env    []string
	pytest *warmPytest
	editor *fakeeditor.Editor // nil while it is closed
	steps  []string

	shop, beforeEdit, committed, otherBranch shop
	files                                    map[string]string
	tests                                    []shopTest
	everyTest                                map[string]shopTest // also those that are gone
	lastSeries                               series
	lastWrite                                time.Time
	model                                    model
}

func TestRandomDays(t *testing.T) {
	t.Parallel()
	var days sync.WaitGroup
	slots := make(chan struct{}, daysAtOnce)
	for seed, left := *firstSeed, *allSteps; left > 0; seed, left = seed+1, left-stepsInADay {
		slots <- struct{}{}
		days.Go(func() {
			defer func() { <-slots }()
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { liveDay(t, seed, min(left, stepsInADay)) })
		})
	}
	days.Wait()
}

func liveDay(t *testing.T, seed uint64, steps int) {
	d := &day{
		T: t, random: rand.New(rand.NewPCG(seed, 0)), kind: seed % kindsOfDay, dir: tempDir(t), env: fakeeditor.PrivateEnv(t.TempDir()),
		pytest: startWarmPytest(t), everyTest: map[string]shopTest{}, model: model{forgotten: map[string]int{}},
	}
	defer func() {
		if t.Failed() {
			t.Logf("Repeat with -model.seed %d -model.steps %d. The steps were:\n%s", seed, stepsInADay, strings.Join(d.steps, "\n"))
		}
	}()
	d.createProject()
	d.toggleEditor()
	d.runReported(allSeries[0], "", nil)
	d.check()
	choices := slices.Concat(
		slices.Repeat([]func(){d.runSome}, 8), slices.Repeat([]func(){d.runPlain}, 4), slices.Repeat([]func(){d.changeBug}, 6),
		[]func(){d.interrupt, d.renameOrDelete, d.shiftLines, d.undo, d.discardChanges, d.switchBranch, d.restartEditor, d.toggleEditor, d.forget},
	)
	for len(d.steps) < steps {
		pick(d, choices)()
		d.check()
	}
	if d.editor != nil {
		shutDown(t, d.editor)
	}
}

func pick[T any](d *day, from []T) T { return from[d.random.IntN(len(from))] }

func (d *day) note(format string, args ...any) {
	d.steps = append(d.steps, fmt.Sprintf("%3d  ", len(d.steps))+fmt.Sprintf(format, args...))
}

func (d *day) command(name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(d.Context(), name, args...)
	command.Dir, command.Env = d.dir, slices.Concat(os.Environ(), d.env, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull})
	return command
}

func (d *day) execute(name string, args ...string) {
	if out, err := d.command(name, args...).CombinedOutput(); err != nil {
		d.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
}

func (d *day) write(file, text string) {
	must(d.T, os.MkdirAll(filepath.Join(d.dir, path.Dir(file)), 0o700))
	must(d.T, os.WriteFile(filepath.Join(d.dir, file), []byte(text), 0o600))
}

func (d *day) commit() {
	d.execute("git", "add", "pytest.ini", shopModule, cartTests, payTests)
	d.execute("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Work")
	d.committed = d.shop
}

func (d *day) createProject() {
	d.write("pytest.ini", "[pytest]\npythonpath = .\n")
	if d.random.IntN(2) == 0 { // Reports are no part of the code, ignored or not.
		d.write(".gitignore", "reports/\nreport/\njunit.xml\n")
	}
	d.edit(func(s *shop) {
		*s = newShop(d.kind == junitDay || d.kind == logDay)
		s.bugs[cartTests+"::test_coupon"], s.bugs[payTests+"::test_invoice"] = "always", "py312"
	})
	d.execute("git", "init", "-b", "main")
	d.commit()
	d.execute("git", "switch", "-c", "feature")
	d.beforeEdit, d.otherBranch = d.shop, d.shop
}

// edit changes the source in the editor, or with that closed, on the disk.
func (d *day) edit(change func(*shop)) {
	edited := d.shop.clone()
	change(&edited)
	d.beforeEdit = d.shop
	for _, file := range d.become(edited) {
		if d.editor == nil {
			d.write(file, d.files[file])
		} else {
			must(d.T, d.editor.Save(file))
		}
	}
}

// become makes a shop the current one, also in the editor's buffers, and returns the files that differ.
func (d *day) become(s shop) (changed []string) {
	before := d.files
	d.shop, d.lastWrite = s, time.Now()
	d.files, d.tests = s.render()
	for _, test := range d.tests {
		d.everyTest[test.id] = test
	}
	for _, file := range slices.Sorted(maps.Keys(d.files)) {
		if d.files[file] == before[file] {
			continue
		}
		if changed = append(changed, file); d.editor != nil {
			must(d.T, d.editor.SetText(file, d.files[file]))
		}
	}
	return changed
}

func (d *day) changeBug() {
	id, bug := pick(d, d.tests).id, pick(d, []string{"always", "always", "always", "py311", "py312", "skip"})
	if len(d.shop.bugs) > d.random.IntN(6) {
		id = pick(d, slices.Sorted(maps.Keys(d.shop.bugs)))
		d.note("fix %s", id)
		d.edit(func(s *shop) { delete(s.bugs, id) })
		return
	}
	d.note("break %s: %s", id, bug)
	d.edit(func(s *shop) { s.bugs[id] = bug })
}

func (d *day) renameOrDelete() {
	i := d.random.IntN(len(d.shop.defs))
	switch old := d.shop.defs[i]; {
	case old.class != "" || old.cases != nil: // They stay, so that no file is ever empty.
	case d.random.IntN(3) == 0:
		d.note("delete %s::%s", old.file, old.name)
		d.edit(func(s *shop) { s.defs = slices.Delete(s.defs, i, i+1) })
	default:
		name := fmt.Sprintf("test_from_step_%02d", len(d.steps))
		d.note("rename %s::%s to %s", old.file, old.name, name)
		d.edit(func(s *shop) { s.defs[i].name = name })
	}
}

func (d *day) shiftLines() {
	d.note("add a line at the top of the test files")
	d.edit(func(s *shop) { s.padding++ })
}

func (d *day) undo() {
	d.note("undo the last edit")
	d.edit(func(s *shop) { *s = d.beforeEdit })
}

func (d *day) discardChanges() {
	d.note("git restore the source")
	d.execute("git", "restore", shopModule, cartTests, payTests)
	d.become(d.committed)
}

func (d *day) switchBranch() {
	d.note("commit, and switch to the other branch")
	d.commit()
	d.execute("git", "switch", "-")
	d.committed, d.otherBranch = d.otherBranch, d.committed
	d.become(d.committed)
}

func (d *day) toggleEditor() {
	if d.editor != nil {
		d.note("close the editor")
		shutDown(d.T, d.editor)
		d.editor = nil
		return
	}
	d.note("open the editor")
	d.editor = serve(d.T, d.dir, d.env...)
	for file := range d.files {
		must(d.T, d.editor.Open(file))
	}
}

func (d *day) restartEditor() {
	if d.editor != nil {
		d.note("kill the server")
		d.editor.Kill()
		d.editor = nil
	}
	d.toggleEditor()
}

func (d *day) forget() {
	old := slices.DeleteFunc(slices.Clone(d.tests), func(test shopTest) bool {
		return d.model.expect(test.id, true).least == notShown || d.model.failedLately(test.id)
	})
	if len(old) == 0 {
		return
	}
	id := pick(d, old).id
	d.note("forget --test %s", id)
	d.execute(binary, "forget", "--test", id)
	d.model.forgotten[id] = len(d.model.runs)
	if d.editor != nil {
		must(d.T, d.editor.Execute(patient(d.T), "pytestReport.refresh", nil))
	}
}

// subset returns arguments that select what a developer might run from a folder.
func (d *day) subset(folder string) []string {
	test := pick(d, d.tests)
	return pick(d, [][]string{
		nil, nil, nil, {"-x"}, {"--lf"}, {"-k", test.name},
		{strings.TrimPrefix(test.file, folder+"/")}, {strings.TrimPrefix(test.id, folder+"/")},
	})
}

func (d *day) runSome() {
	s := pick(d, allSeries)
	d.runReported(s, "", d.subset(s.folder))
}

func (d *day) interrupt() { d.runReported(pick(d, allSeries), pick(d, d.tests[1:]).id, nil) }

func (d *day) runPlain() {
	s := d.lastSeries
	s.folder = pick(d, []string{".", "tests"})
	var reports []string
	if d.kind == logDay {
		reports = []string{s.log()}
	}
	d.run(s, reports, "", d.subset(s.folder))
}

func (d *day) runReported(s series, interruptAt string, args []string) {
	choices := [][]string{junitDay: {s.junit}, jsonDay: {s.json}, mixedDay: {s.junit, s.json}}
	reports := choices[min(d.kind, mixedDay)]
	// A first run with both files makes their paths one series.
	if d.kind == mixedDay && slices.ContainsFunc(d.model.runs, func(r modelRun) bool { return r.series == s.name }) {
		reports = pick(d, choices)
	}
	if d.kind == logDay {
		reports = pick(d, [][]string{{s.log()}, {s.log(), s.junit}})
	}
	if slices.Contains(reports, s.junit) {
		args = append(args, "--junitxml="+strings.TrimPrefix(s.junit, s.folder+"/"))
	}
	if slices.Contains(reports, s.json) {
		args = append(args, "-p", "reporter", "--html-report="+strings.TrimPrefix(path.Dir(s.json), s.folder+"/"))
	}
	d.run(s, reports, interruptAt, args)
}

func (d *day) run(s series, reports []string, interruptAt string, args []string) {
	// A forked pytest starts at once. This stands for the time that Python takes to start.
	time.Sleep(time.Until(d.lastWrite.Add(sessionGap)))
	listed := d.lastFailed()
	env := map[string]string{"ENVIRONMENT": s.environment, "INTERRUPT": interruptAt}
	if d.kind == logDay {
		env["PYTEST_PLUGINS"], env["TOX_ENV_NAME"] = "pytest_report_lsp.plugin", s.name
	}
	truths := d.pytest.run(filepath.Join(d.dir, s.folder), env, args)
	d.lastSeries, d.lastWrite = s, time.Now()

	run := modelRun{series: s.name, reports: reports, code: fmt.Sprint(d.files), outcomes: map[string]outcome{}, interrupted: interruptAt != ""}
	for _, test := range d.tests {
		run.defined = append(run.defined, test.id)
	}
	results := ""
	for _, truth := range truths {
		run.outcomes[truth.ID] = outcome{truth.failed(), truth.Skipped, reports != nil || listed[truth.ID] != truth.failed()}
		if truth.failed() {
			results += "\n       failed " + truth.ID
		}
	}
	if run.interrupted {
		results += "\n       interrupted in " + interruptAt
	}
	d.model.runs = append(d.model.runs, run)
	d.note("in %s: pytest %s (series %s, code %04x, %d ran)%s",
		s.folder, strings.Join(args, " "), s.name, uint16(crc32.ChecksumIEEE([]byte(run.code))), len(truths), results)
}

func (d *day) lastFailed() (listed map[string]bool) {
	if data, err := os.ReadFile(filepath.Join(d.dir, ".pytest_cache/v/cache/lastfailed")); err == nil {
		must(d.T, json.Unmarshal(data, &listed))
	}
	return listed
}
