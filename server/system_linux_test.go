package server_test

import (
	"bufio"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// after has a shell run a command, and then become the server.
func after(command string) func(*exec.Cmd) {
	return func(process *exec.Cmd) {
		process.Path, process.Args = "/bin/sh", append([]string{"sh", "-c", command + ` && exec "$0" "$@"`}, process.Args...)
	}
}

// stillFollows checks that the server shows the next run, and then ends well.
func stillFollows(p *project, s *session) {
	p.t.Helper()
	p.run(fail(total, "assert next"))
	s.await("the next run", func(now state) bool { return strings.Contains(strings.Join(s.marksOf(now), ""), "assert next") })
	code, err := s.Shutdown(s.ctx())
	must(p.t, err)
	equal(p.t, "status", code, 0)
}

func TestCopyThroughTheTerminal(t *testing.T) {
	t.Parallel()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	defer screen.Close()
	must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	defer terminal.Close()

	s := failingProject(t).start(options{Prepare: func(process *exec.Cmd) {
		process.ExtraFiles, process.SysProcAttr.Setctty, process.SysProcAttr.Ctty = []*os.File{terminal}, true, 3
	}})
	s.command("copyError", nil, s.here(0))
	s.awaitMessage("to the terminal (OSC 52), which copies it if it allows that")
	sequence, err := bufio.NewReader(screen).ReadString('\a')
	must(t, err)
	equal(t, "sequence", sequence, "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte("assert 1 == 7"))+"\a")
}

func TestRefusalsUnderAMemoryCap(t *testing.T) {
	skipUnderRaceDetector(t)
	t.Parallel()
	p := newProject(t, cart, cartSource, "tests/test_huge.py", "def test_huge(): pass\n", "huge.xml", "<testsuite>", "pytest-report-lsp.toml", "")
	p.run(totalFails, fail("tests/test_huge.py::test_huge", "assert 0"))
	p.write("deep.xml", strings.Repeat("<testsuite>", 1_000_000))
	p.write("reports/output.json", `{"content": {"suites": {}}, "deep": `+strings.Repeat("[", 5_000_000))
	p.write("report/archive/huge.json", "{")
	for _, name := range []string{"huge.xml", "report/archive/huge.json", "tests/test_huge.py", "pytest-report-lsp.toml"} {
		must(t, os.Truncate(p.path(name), 20<<30))
	}
	for _, name := range []string{"huge.xml", "deep.xml", "reports/output.json"} {
		p.backdate(name)
	}
	s := p.start(options{Prepare: after("ulimit -d 300000")})
	s.settle()
	contains(t, "tooltip", s.State().Status.Tooltip, "huge.xml: too large: the limit is 512 MiB", "deep.xml: ", "256",
		"reports/output.json: bad JSON", "pytest-report-lsp.toml: its settings are not used: too large: the limit is 16 MiB", "1 archive unreadable")
	s.awaitMessage("1 more problem")
	equal(t, "marks", s.marks(), []string{"report/output.json:1: 1 failing test whose file cannot be read: tests/test_huge.py::test_huge: assert 0", totalMark})
	stillFollows(p, s)
}

func TestTooManyCasesUnderAMemoryCap(t *testing.T) {
	skipUnderRaceDetector(t)
	t.Parallel()
	p := failingProject(t)
	p.write("many.xml", "<testsuite>"+strings.Repeat(`<testcase name="a"/>`, 2_000_001)+"</testsuite>")
	p.backdate("many.xml")
	s := p.start(options{Prepare: after("ulimit -d 1500000")})
	s.awaitMessage("many.xml: too many test cases: the limit is 2000000")
	stillFollows(p, s)
}

func TestPipesDevicesAndLoops(t *testing.T) {
	t.Parallel()
	for kind, create := range map[string]func(string) error{
		"pipe":   func(path string) error { return syscall.Mkfifo(path, 0o644) },
		"device": func(path string) error { return os.Symlink("/dev/zero", path) },
		"loop":   func(path string) error { return os.Symlink(filepath.Base(path), path) },
		"parent": func(path string) error { return os.Symlink(".", path) },
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, cart, cartSource)
			p.run(totalFails, fail("tests/test_odd.py::test_odd", "tests/conftest.py:1: in x\nE   assert 0"))
			for _, name := range []string{
				"output.json", "junit.xml", "reports", "a/b/output.json", "a/archive", "report/archive/output_1.json", "report/pytest_html_report.html",
				"pytest.ini", "pyproject.toml", ".vscode/settings.json", ".pytest_cache/v/cache/lastfailed", "tests/test_odd.py", "tests/conftest.py",
				"../home/state/pytest-report-lsp/saves.json", "../home/config/pytest-report-lsp/config.toml",
			} {
				must(t, errors.Join(os.MkdirAll(filepath.Dir(p.path(name)), 0o755), create(p.path(name))))
			}
			for _, reports := range [][]string{{"junit.xml", "report", "a/**/*.json"}, {}} {
				s := p.start(options{InitializationOptions: object{"reports": reports}})
				s.settle()
				contains(t, "marks", strings.Join(s.marks(), "\n"), totalMark, "test_odd")
				if len(reports) == 0 {
					stillFollows(p, s)
				} else if kind != "parent" {
					contains(t, "tooltip", s.State().Status.Tooltip, p.path("junit.xml")+": ")
				}
			}
		})
	}
}

// unprivileged matters to root, who may read anything.
func unprivileged(p *project) func(*exec.Cmd) {
	for _, dir := range []string{filepath.Dir(binary), filepath.Dir(p.dir), filepath.Dir(filepath.Dir(p.dir))} {
		must(p.t, os.Chmod(dir, 0o755))
	}
	return func(process *exec.Cmd) {
		if os.Getuid() == 0 {
			process.SysProcAttr.Credential = &syscall.Credential{Uid: 65534, Gid: 65534}
		}
	}
}

func TestUnreadableFilesAndFolders(t *testing.T) {
	t.Parallel()
	p := failingProject(t)
	p.write("junit.xml", p.junit(fail(empty, "assert 0")))
	closed := []string{"reports", "private", p.home}
	for _, name := range closed {
		p.write(name+"/output.json", p.report(pass(total)))
		must(t, os.Chmod(p.path(name), 0))
		t.Cleanup(func() { _ = os.Chmod(p.path(name), 0o755) })
	}
	s := p.start(options{Prepare: unprivileged(p)})
	equal(t, "marks", s.marks(), []string{totalMark, cart + ":5: [fails only in junit] test_empty: assert 0 (failed in work/junit.xml, passed in report/output.json)"})

	must(t, os.WriteFile(p.path("next"), []byte(p.junit(pass(empty))), 0))
	must(t, os.Rename(p.path("next"), p.path("junit.xml")))
	s.awaitMessage("junit.xml: permission denied; showing its last good results")
	s.command("showSummary", nil)
	s.awaitMessage("The summary could not be written")
	stillFollows(p, s)
}

func TestAForbiddenReportIsNamedAndThenNoticed(t *testing.T) {
	t.Parallel()
	for _, report := range []string{"report/output.json", "junit.xml"} {
		p := newProject(t, cart, cartSource)
		p.write(report, map[string]string{".json": p.report(totalFails), ".xml": p.junit(totalFails)}[filepath.Ext(report)])
		must(t, os.Chmod(p.path(report), 0))
		s := p.start(options{Prepare: unprivileged(p)})
		s.awaitMessage(report + ": permission denied")
		must(t, os.Chmod(p.path(report), 0o644))
		s.awaitMarks(totalMark)
	}
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	p := failingProject(t)
	s := p.start(options{Prepare: after("ulimit -f 0")})
	s.command("showSummary", nil)
	s.awaitMessage("The summary could not be written")
	s.command("copyError", nil, s.here(0))
	s.awaitMessage("No clipboard was found, and the error of test_total could not be written")
	stillFollows(p, s)
	left, err := filepath.Glob(filepath.Join(p.home, "*", "*", "*", "*"))
	must(t, err)
	equal(t, "files left half written", slices.DeleteFunc(left, func(path string) bool { return filepath.Ext(path) == ".lock" }), nil)
}

// The limits under /proc/sys/user are those of the writer's own user namespace.
func TestNoWatchesLeft(t *testing.T) {
	t.Parallel()
	for _, limit := range []string{"1 >/proc/sys/user/max_inotify_watches", "0 >/proc/sys/user/max_inotify_instances"} {
		t.Run(filepath.Base(limit), func(t *testing.T) {
			t.Parallel()
			confine := func(process *exec.Cmd) {
				after("echo " + limit)(process)
				process.SysProcAttr = &syscall.SysProcAttr{
					Cloneflags:  syscall.CLONE_NEWUSER,
					UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
					GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
				}
			}
			trial := exec.Command("true")
			if confine(trial); trial.Run() != nil {
				t.Skip("this system allows no user namespace; package watch tests polling without one")
			}
			p := newProject(t, cart, cartSource)
			s := p.start(options{Prepare: confine})
			p.run(totalFails)
			s.awaitMarks(totalMark)
			stillFollows(p, s)
		})
	}
}

func skipUnderRaceDetector(t *testing.T) {
	if raceFlags() != nil {
		t.Skip("the race detector needs more memory than the cap allows")
	}
}
