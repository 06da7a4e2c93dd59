//go:build e2e && unix

package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/server/fakeeditor"
)

const waitingTests = `import os, sys
def test_one():
    assert os.environ["FAILS"] != "one"
def test_two():
    assert os.environ["FAILS"] != "two"
def test_waits():
    os.read(3, 1)
def test_last():
    pass
`

// watched is a project in an editor, whose runs stop in their third test.
type watched struct {
	*testing.T
	dir    string
	env    []string
	editor *fakeeditor.Editor
}

func watch(t *testing.T) *watched {
	t.Parallel()
	w := &watched{T: t, dir: tempDir(t), env: fakeeditor.PrivateEnv(t.TempDir())}
	writeFiles(t, w.dir, "pytest.ini", "[pytest]\n", "test_a.py", waitingTests)
	w.editor = serve(t, w.dir, w.env...)
	return w
}

// start returns the run, and what lets it go on to its end.
func (w *watched) start(fails string, args ...string) (run *exec.Cmd, finish func()) {
	reader, writer, err := os.Pipe()
	must(w.T, err)
	defer reader.Close()
	run = withPlugin(w.T, w.dir, nil, fromNewestPytest(w.T, "pytest"), args...)
	run.Env, run.ExtraFiles = append(run.Env, "FAILS="+fails), []*os.File{reader}
	must(w.T, run.Start())
	return run, func() {
		writer.Close()
		_ = run.Wait()
	}
}

func errorLines(diagnostics []fakeeditor.Diagnostic) (lines []int) {
	for _, d := range diagnostics {
		if d.Severity <= fakeeditor.Warning {
			lines = append(lines, d.Range.Start.Line+1)
		}
	}
	return lines
}

func (w *watched) expect(state, text string, lines ...int) {
	w.Helper()
	if err := w.editor.Await(patient(w.T), func(s fakeeditor.State) bool {
		return s.Status.State == state && strings.HasPrefix(s.Status.Text, text) && slices.Equal(errorLines(s.Diagnostics[w.editor.URI("test_a.py")]), lines)
	}); err != nil {
		w.Fatalf("want %q at %v, have %q at %v: %v", text, lines, w.editor.State().Status.Text, errorLines(w.editor.Diagnostics("test_a.py")), err)
	}
}

func (w *watched) commandLine(exit int, args ...string) string {
	w.Helper()
	command := exec.Command(binary, args...)
	command.Dir, command.Env = w.dir, append(os.Environ(), w.env...)
	return expectExit(w.T, command, exit)
}

func (w *watched) expectCommandLine(exit int, texts ...string) {
	w.Helper()
	if out := w.commandLine(exit, "status", "--exit-code"); slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(out, text) }) {
		w.Errorf("status lacks one of %q:\n%s", texts, out)
	}
}

func TestRunIsShownAsItGoes(t *testing.T) {
	for name, c := range map[string]struct{ args, count string }{
		"plugin":           {"", "running 2/4"},
		"pytest-reportlog": {"-p no:cacheprovider --report-log=log.jsonl", "running 2"},
	} {
		t.Run(name, func(t *testing.T) {
			w, args := watch(t), strings.Fields(c.args)
			_, finish := w.start("one", args...)
			w.expect("running", c.count+" · 1 failing", 2)
			w.expectCommandLine(1, c.count, "test_a.py:2:")
			finish()
			w.expect("results", "1 failing", 2)

			_, finish = w.start("two", args...)
			w.expect("running", c.count+" · 1 failing", 4)
			if message := w.editor.Diagnostics("test_a.py")[0].Message; !strings.Contains(message, "new failure") {
				t.Errorf("the failure is not judged: %s", message)
			}
			w.editor.ClearHistory()
			finish()
			w.expect("results", "1 failing", 4)
			for _, publish := range w.editor.State().Publishes {
				if lines := errorLines(publish.Diagnostics); !slices.Equal(lines, []int{4}) {
					t.Errorf("the marks were on %v as the run ended", lines)
				}
			}

			_, finish = w.start("", args...)
			w.expect("running", c.count)
			w.expectCommandLine(1, c.count)
			if tree := w.commandLine(0, "tree"); !strings.HasPrefix(tree, "?") || strings.Contains(tree, "✗") {
				t.Errorf("the tree of a run that has mended the failure:\n%s", tree)
			}
			finish()
			w.expect("all-passed", "4 passing")
			w.expectCommandLine(0, "4 passed")
		})
	}
}

func TestRunThatIsStopped(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			w := watch(t)
			run, finish := w.start("two")
			w.expect("running", "running 2/4 · 1 failing", 4)
			must(t, run.Process.Signal(signal))
			w.expect("results", "1 failing, interrupted", 4)
			finish()
			w.expectCommandLine(1, "interrupted", "test_a.py:4:")

			// After a kill pytest's cache never lists the failure, which must not end it.
			_, finish = w.start("", "-k", "last")
			finish()
			w.expect("results", "1 passing, 1 carried", 4)
			expectFailures(t, load(t, w.dir), "test_a.py:4 exact")

			run, finish = w.start("", "-k", "waits")
			w.expect("running", "running 0/1", 4)
			must(t, run.Process.Kill())
			w.expect("results", "1 passing, 1 carried, interrupted", 4)
			finish()
			w.expectCommandLine(1, "interrupted")
		})
	}
}

func TestAnEditDuringARunOutdatesItsResults(t *testing.T) {
	for name, args := range map[string]string{"plugin": "", "JUnit": "-p no:cacheprovider --junitxml=junit.xml"} {
		t.Run(name, func(t *testing.T) {
			w := watch(t)
			writeFiles(t, w.dir, "conftest.py", "def pytest_runtest_call(item): open(item.name + '.log', 'w').close()\n")
			_, finish := w.start("", strings.Fields(args)...)
			await(t, "the third test", func() bool { return disk.Exists(w.dir + "/test_waits.log") })
			writeFiles(t, w.dir, "test_a.py", strings.Replace(waitingTests, "!=", "==", 1))
			if name == "plugin" {
				if command := w.commandLine(0, "rerun", "--affected", "--print"); !strings.Contains(command, "test_one") {
					t.Errorf("while the run goes on, the affected tests are: %s", command)
				}
			}
			finish()
			w.expect("results", "4 passing, code changed since")
			if status := w.commandLine(0, "status", "--format", "json"); !strings.Contains(status, `"partial"`) {
				t.Errorf("the outcome is not partial:\n%s", status)
			}
		})
	}
}
