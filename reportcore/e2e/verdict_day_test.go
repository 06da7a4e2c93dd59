//go:build e2e && unix

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/server/fakeeditor"
)

// The benchmark's project. A test's name starts with its kind.
const (
	modules, testsInModule = 6, 4
	serviceTests           = 12
	randomTests            = 10 // with fail rates from 5% to 50%
	runsInADay             = 50 // the default history window
)

// module is the source of one: which of its functions are wrong, and a harmless difference.
type module struct {
	wrong [testsInModule]bool
	note  int
}

func (m module) text() string {
	text := fmt.Sprintf("# revision %d\n", m.note)
	for i, wrong := range m.wrong {
		text += fmt.Sprintf("\n\ndef value_%d():\n    return %d\n", i, map[bool]int{false: i, true: -1}[wrong])
	}
	return text
}

func moduleFile(m int) string { return fmt.Sprintf("part_%d.py", m) }

// generatedTests gives the text of each test file that the fixture does not hold.
func generatedTests() map[string]string {
	files := map[string]string{}
	add := func(file, imports, name, body string) {
		if file = "tests/test_" + file + ".py"; files[file] == "" {
			files[file] = "import " + imports + "\n"
		}
		files[file] += fmt.Sprintf("\n\ndef %s():\n    %s\n", name, strings.ReplaceAll(body, "NAME", strconv.Quote(name)))
	}
	for m := range modules {
		part := fmt.Sprint("part_", m)
		for i := range testsInModule {
			body := fmt.Sprintf("assert %s.value_%d() == %d", part, i, i)
			if i == 0 {
				body = "world.leave_traces(NAME)\n    " + body
			}
			add(part, "world, "+part, fmt.Sprintf("test_steady_%d_%d", m, i), body)
		}
	}
	for i := range serviceTests {
		add("service", "world", fmt.Sprint("test_service_", i), "world.call_service(NAME)")
	}
	for i := range randomTests {
		body := fmt.Sprintf("assert world.lucky(NAME, %.2f), NAME", 0.05*float64(i+1))
		add("random", "world", fmt.Sprint("test_random_", i), body)
	}
	return files
}

// workday is one developer's edits and runs, which three observers follow, each with a store of its own.
type workday struct {
	*testing.T
	random *rand.Rand
	dir    string
	pytest *warmPytest
	editor *fakeeditor.Editor
	kept   *store.Store // the server's
	// witnessHome has the store of the plugin's witness. It is empty on a day without the plugin.
	witnessHome string

	source, committed, otherBranch [modules]module
	stashed                        *[modules]module
	outageLeft                     int // runs
	reported                       int
	failures                       map[string]int // by test, in runs that wrote reports
	places                         map[string]map[int]string
	lastStart                      time.Time
	steps                          []string
}

func newWorkday(t *testing.T, seed uint64) *workday {
	w := &workday{
		T: t, random: rand.New(rand.NewPCG(seed, 1)), dir: unpack(t, "../verdicts/project.txtar"),
		pytest: startWarmPytest(t), failures: map[string]int{}, places: map[string]map[int]string{},
	}
	files := generatedTests()
	for m := range modules {
		files[moduleFile(m)] = module{}.text()
	}
	for file, text := range files {
		must(t, os.WriteFile(filepath.Join(w.dir, file), []byte(text), 0o600))
	}
	w.git("init", "-b", "main")
	w.git("add", ".") // Nothing is ignored, so the logs and screenshots look like any other file.
	w.git("commit", "-m", "Start")
	w.git("switch", "-c", "feature")
	return w
}

func (w *workday) openEditor() {
	home := w.TempDir()
	w.editor = serve(w.T, w.dir, fakeeditor.PrivateEnv(home)...)
	w.kept = store.Open(filepath.Join(home, "state", reportcore.Name), w.dir)
	w.Cleanup(func() { must(w.T, w.kept.Flush(time.Minute)) })
}

func (w *workday) git(args ...string) {
	w.steps = append(w.steps, "git "+strings.Join(args, " "))
	author := []string{"-c", "user.name=test", "-c", "user.email=test@example.com"}
	command := exec.CommandContext(w.Context(), "git", append(author, args...)...)
	command.Dir, command.Env = w.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := command.CombinedOutput(); err != nil {
		w.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// edit changes a module, in the editor or behind its back.
func (w *workday) edit(m int, change func(*module)) {
	change(&w.source[m])
	file, text := moduleFile(m), w.source[m].text()
	w.steps = append(w.steps, fmt.Sprint("edit ", file, " ", w.source[m]))
	if w.random.IntN(2) == 0 || w.editor == nil {
		must(w.T, os.WriteFile(filepath.Join(w.dir, file), []byte(text), 0o600))
		return
	}
	must(w.T, w.editor.Open(file))
	must(w.T, w.editor.SetText(file, text))
	must(w.T, w.editor.Save(file))
	must(w.T, w.editor.Close(file))
}

// work is what happens between two runs. About a third of the time, that is nothing.
func (w *workday) work() {
	m := w.random.IntN(modules)
	broken := slices.IndexFunc(w.source[:], func(m module) bool { return m.wrong != module{}.wrong })
	switch choice := w.random.IntN(100); {
	case choice < 33:
	case choice < 53:
		w.edit(m, func(m *module) {
			m.wrong[w.random.IntN(testsInModule)], m.wrong[w.random.IntN(testsInModule)] = true, true
		})
	case choice < 73 && broken >= 0:
		// Half of the fixes give the earlier code again.
		w.edit(broken, func(m *module) { *m = module{note: m.note + w.random.IntN(2)} })
	case choice < 83:
		w.edit(m, func(m *module) { m.note++ })
	default:
		w.useGit()
	}
}

func (w *workday) useGit() {
	switch choice := w.random.IntN(3); {
	case w.stashed != nil:
		w.git("restore", ".")
		w.git("stash", "pop")
		w.source, w.stashed = *w.stashed, nil
	case choice == 0 && w.source != w.committed:
		w.git("stash")
		w.source, w.stashed = w.committed, new(w.source)
	case choice == 1 && w.source != w.committed:
		w.git("restore", ".")
		w.source = w.committed
	default:
		w.git("commit", "--allow-empty", "-am", "Work")
		w.git("switch", "-")
		w.source, w.committed, w.otherBranch = w.otherBranch, w.otherBranch, w.source
	}
}

// run runs all the tests, one file, or those that failed. One run in ten writes no report.
func (w *workday) run() {
	var args []string
	switch choice := w.random.IntN(100); {
	case w.reported == 0, choice < 70:
	case choice < 85:
		args = []string{"--lf"}
	default:
		files := slices.Sorted(maps.Keys(w.places))
		args = []string{files[w.random.IntN(len(files))]}
	}
	if w.outageLeft--; w.outageLeft < 0 && w.reported > 0 && w.random.IntN(12) == 0 {
		w.outageLeft = 1 + w.random.IntN(3)
	}
	env := map[string]string{"LUCK": fmt.Sprint(w.random.Uint64())}
	env["SERVICE"] = map[bool]string{true: "down", false: "up"}[w.outageLeft > 0]
	reports := w.reported == 0 || w.random.IntN(10) > 0
	if w.witnessHome != "" {
		env["PYTEST_PLUGINS"], env["PYTEST_REPORT_LSP_BINARY"] = "pytest_report_lsp.plugin", binary
		env["XDG_STATE_HOME"], reports = filepath.Join(w.witnessHome, "state"), true
		w.reported++
	} else if reports {
		args = append(args, "--junitxml=junit.xml", "-p", "reporter", "--html-report=report")
		w.reported++
	}
	// A forked pytest starts at once. This stands for the time that Python takes to start.
	time.Sleep(sessionGap)
	w.lastStart = time.Now()
	var failed []string
	for _, test := range w.pytest.run(w.dir, env, append(args, "--tb=line")) {
		file, _, _ := strings.Cut(test.ID, "::")
		if w.places[file] == nil {
			w.places[file] = map[int]string{}
		}
		if w.places[file][test.Line] = test.Name; test.failed() {
			if failed = append(failed, test.Name); reports {
				w.failures[test.Name]++
			}
		}
	}
	w.steps = append(w.steps, fmt.Sprint("pytest ", args, ", service ", env["SERVICE"], ", failed ", failed))
}
