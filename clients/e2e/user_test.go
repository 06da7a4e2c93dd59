//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// binaries is the folder of the server under test.
var binaries string

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "editors"); err == nil {
		build := exec.Command("go", "build", "-o", binaries, "../../cmd/pytest-report-lsp")
		build.Stderr = os.Stderr
		err = build.Run()
	}
	status := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		status = m.Run()
	}
	os.RemoveAll(binaries)
	os.Exit(status)
}

// user has a private home, a project, and a clipboard and browser that write to files.
type user struct {
	t       *testing.T
	home    string
	project string
	env     []string
}

func newUser(t *testing.T, project string) *user {
	t.Parallel()
	// A test's own folder is too long a name for a socket, and for a message line.
	home, err := os.MkdirTemp("", "u") //nolint:usetesting
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	u := &user{t: t, home: home, project: filepath.Join(home, "project")}
	u.env = []string{
		"HOME=" + home, "TMPDIR=" + home, "LANG=C.UTF-8", "DISPLAY=none", "SHELL=/bin/sh",
		"XDG_CONFIG_HOME=" + home + "/.config", "XDG_STATE_HOME=" + home + "/.state", "XDG_CACHE_HOME=" + home + "/.cache",
		"PATH=" + strings.Join([]string{home + "/bin", binaries, os.Getenv("PATH")}, ":"),
	}
	u.copy(project, "project")
	u.run("git", "init", "--quiet")
	u.append("bin/xdg-open", "#!/bin/sh\necho \"$1\" >> \"$HOME/opened\"\n")
	u.append("bin/xclip", "#!/bin/sh\ncd\ncase \"$*\" in *-o*) cat clipboard;; *) cat > clipboard;; esac\n")
	return u
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// copy copies a folder to a path below the home folder.
func (u *user) copy(from, to string) {
	u.t.Helper()
	must(u.t, os.CopyFS(filepath.Join(u.home, to), os.DirFS(from)))
}

// append adds to a file below the home folder.
func (u *user) append(name, text string) {
	u.t.Helper()
	path := filepath.Join(u.home, name)
	must(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	old, _ := os.ReadFile(path)
	must(u.t, os.WriteFile(path, append(old, text...), 0o700))
}

func (u *user) command(name string, arguments ...string) *exec.Cmd {
	command := exec.Command(name, arguments...)
	command.Dir, command.Env = u.project, u.env
	return command
}

func (u *user) run(name string, arguments ...string) string {
	u.t.Helper()
	output, err := u.command(name, arguments...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s %q: %v\n%s", name, arguments, err, output)
	}
	return string(output)
}

// setup appends what the setup command prints to a file below the home folder.
func (u *user) setup(editor, name string, flags ...string) {
	u.t.Helper()
	u.append(name, u.run(filepath.Join(binaries, "pytest-report-lsp"), append([]string{"setup", editor}, flags...)...))
}

// pytest runs the project's tests, which pass when the price is 7.
func (u *user) pytest(price int) {
	u.t.Helper()
	command := u.command("env", fmt.Sprint("PRICE=", price), "pytest", "-q")
	output, err := command.CombinedOutput()
	var exit *exec.ExitError
	if failed := errors.As(err, &exit) && exit.ExitCode() == 1; (err != nil && !failed) || failed != (price != 7) {
		u.t.Fatalf("pytest: %v\n%s", err, output)
	}
}

// eventually polls until done. The deadline only ends a test that has failed.
func eventually(done func() bool) bool {
	for deadline := time.Now().Add(45 * time.Second); !done(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// waitForFile waits until a file below the home folder holds text.
func (u *user) waitForFile(name, text string) {
	u.t.Helper()
	var data []byte
	if !eventually(func() bool {
		data, _ = os.ReadFile(filepath.Join(u.home, name))
		return strings.Contains(string(data), text)
	}) {
		u.t.Fatalf("%s holds %q, want %q", name, data, text)
	}
}
