//go:build e2e && unix

package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"pytest-report-lsp/reportcore"
)

// desk is a project in which the program and real runners are started, with no terminal.
type desk struct {
	*testing.T
	dir string
	env []string
}

func newDesk(t *testing.T, files map[string]string) *desk {
	t.Parallel()
	plugin, _ := filepath.Abs("../../clients/pytest")
	program, _ := exec.LookPath(reportcore.Name)
	d := &desk{t, t.TempDir(), append(os.Environ(), "XDG_STATE_HOME="+t.TempDir(), "PYTHONPATH="+plugin,
		"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "PYTEST_PLUGINS=pytest_report_lsp.plugin", "PYTEST_REPORT_LSP_BINARY="+program)}
	for name, text := range files {
		d.write(name, text)
	}
	return d
}

func (d *desk) write(name, text string) {
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o600); err != nil {
		d.Fatal(err)
	}
}

// started is a process whose output is read as it comes.
type started struct {
	*exec.Cmd
	t     *testing.T
	lines *bufio.Scanner
}

func (d *desk) start(argv ...string) started {
	ctx, cancel := context.WithTimeout(d.Context(), 3*time.Minute)
	d.Cleanup(cancel)
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.Env, command.SysProcAttr = d.dir, d.env, &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	out, _ := command.StdoutPipe()
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		d.Fatal(err)
	}
	return started{command, d.T, bufio.NewScanner(out)}
}

// until reads up to a line with some words, and requires others on the way.
func (s started) until(last string, wanted ...string) string {
	s.t.Helper()
	text := ""
	for !strings.Contains(text, last) && s.lines.Scan() {
		text += s.lines.Text() + "\n"
	}
	for _, words := range append(wanted, last) {
		if !strings.Contains(text, words) {
			s.t.Fatalf("%q is not in:\n%s", words, text)
		}
	}
	return text
}

// ends reads until no process has the output open.
func (s started) ends(status int) (text string) {
	s.t.Helper()
	for s.lines.Scan() {
		text += s.lines.Text() + "\n"
	}
	if _ = s.Wait(); s.ProcessState.ExitCode() != status {
		s.t.Fatalf("%.200q: %v, want %d\n%s", s.Args, s.ProcessState, status, text)
	}
	return text
}

// witnessed waits for the plugin's witness, which works in the background.
func (d *desk) witnessed(test, option string) {
	for range 600 {
		if strings.Contains(d.start(reportcore.Name, "rerun", "--print", test).ends(0), option) {
			return
		}
		time.Sleep(50 * time.Millisecond) // Another process does the work, so this polls.
	}
	d.Fatal("the run was not witnessed")
}

func TestAWatchFollowsEachSave(t *testing.T) {
	const waiting, good = "Waiting for a save", "def total(): return 1\n"
	d := newDesk(t, map[string]string{"pytest.ini": "", "cart.py": good,
		"test_cart.py": "import cart\ndef test_empty(): pass\ndef test_total(): assert cart.total() == 1\n"})
	git := func(line string) { d.start("sh", "-c", "git -c user.name=a -c user.email=a@b "+line).ends(0) }
	git("init -q -b main && git add .")
	git("commit -qm first")
	d.start("pytest", "-s", "-W", "error").ends(0)
	d.witnessed("test_total", "-W error")
	watch := d.start(reportcore.Name, "rerun", "--affected", "--watch")
	watch.until(waiting)

	d.write("cart.py", "def total(): return 2\n")
	watch.until(waiting, "-W error", "test_total: assert 2 == 1")
	d.write("cart.py", "def total(: return 2\n")
	watch.until(waiting, "SyntaxError")
	d.write("cart.py", "import time\ndef total(): print('hangs', flush=True); time.sleep(600)\n")
	watch.until("hangs")
	d.write("cart.py", good)
	watch.until(waiting, "KeyboardInterrupt", "fixed")

	git("checkout -qb more")
	d.write("test_more.py", "def test_more(): assert 0\n")
	watch.until(waiting, "test_more: assert 0")
	git("add test_more.py")
	git("commit -qm second")
	git("checkout -q main")
	if text := watch.until(waiting); strings.Contains(text, "not found") {
		t.Errorf("a test of the other branch was asked for:\n%s", text)
	}
	_ = watch.Process.Signal(os.Interrupt)
	watch.ends(130)
}

func TestARerunOfManyLeavesOutADeletedTestAndFindsANewOne(t *testing.T) {
	d := newDesk(t, map[string]string{"pytest.ini": "",
		"test_cart.py": "def test_old(): pass\ndef test_kept(): pass\n"})
	d.start("pytest", "-W", "error").ends(0)
	d.witnessed("test_kept", "-W error")
	d.write("test_cart.py", "LIMIT = 1\ndef test_kept(): pass\ndef test_new(): pass\n")
	for _, which := range []string{".", "--affected"} {
		text := d.start(reportcore.Name, "rerun", "--print", which).ends(0)
		if strings.Contains(text, "test_old") || !strings.Contains(text, "test_new") ||
			!strings.Contains(text, "test_kept") {
			t.Errorf("rerun %s would run %s", which, text)
		}
	}
}

func TestMoreTestsThanACommandLineHoldsAreRerun(t *testing.T) {
	d := newDesk(t, map[string]string{"pytest.ini": "", "test_a.py": fmt.Sprintf(`import pytest
@pytest.mark.parametrize("n", [f"{n}%s" for n in range(120)])
def test_long(n): assert n[0] == "7"
def test_short(): pass
`, strings.Repeat("x", 300))})
	d.start("pytest", "-q", "--tb=no", "-rN").ends(1)
	d.witnessed("test_short", "--tb=no")
	d.start(reportcore.Name, "rerun", "--failed").until("109 failed in")
}

func TestCtrlCStopsAGoRerun(t *testing.T) {
	const source = "package a\nimport (\"testing\"; \"time\")\n" +
		"func TestA(t *testing.T) { println(\"begun\"); time.Sleep(%d * time.Hour); t.Fail() }\n"
	d := newDesk(t, map[string]string{"go.mod": "module a\n", "a_test.go": fmt.Sprintf(source, 0)})
	d.start(reportcore.Name, "run", "--defer-failures", "--",
		"gotestsum", "--junitfile=j.xml", "-fstandard-verbose").ends(0)
	d.write("a_test.go", fmt.Sprintf(source, 1))
	rerun := d.start(reportcore.Name, "rerun", "TestA")
	rerun.until("begun")
	_ = rerun.Process.Signal(os.Interrupt)
	rerun.ends(130)
}
