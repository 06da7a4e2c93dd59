//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/server/fakeeditor"
)

// terminal is a project in which someone runs pytest with the plugin, and has no editor open.
type terminal struct {
	*testing.T
	dir, home, site string
	env             []string
}

func wheelTool(t *testing.T, program string) string {
	if os.Getenv("WHEEL_VENV") == "" {
		t.Fatal("WHEEL_VENV is not set: source .ci/plugin-tools")
	}
	return filepath.Join(os.Getenv("WHEEL_VENV"), "bin", program)
}

// newTerminal takes each file's name, then its text. A test that calls pause() waits there if its run is to pause.
func newTerminal(t *testing.T, files ...string) *terminal {
	s := &terminal{T: t, dir: tempDir(t), home: tempDir(t)}
	s.site = filepath.Join(s.home, "site-packages")
	s.env = slices.Concat(os.Environ(), fakeeditor.PrivateEnv(s.home), []string{
		"PYTHONPATH=" + pluginFolder() + ":" + s.site, "PYTEST_PLUGINS=pytest_report_lsp.plugin",
		"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "PYTHONDONTWRITEBYTECODE=1", "PYTEST_REPORT_LSP_BINARY=" + binary,
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
	})
	s.install("1.0")
	writeFiles(t, s.site, "pausing.py", `import os
def pause():
    if os.environ.pop("PAUSE", ""):
        os.write(4, b".")
        os.read(3, 1)
`)
	s.expectExit(0, "git", "init")
	s.write(append([]string{"pytest.ini", "[pytest]\npythonpath = .\n"}, files...)...)
	return s
}

// install puts a version of the package "dep" where pytest finds it.
func (s *terminal) install(version string) {
	old, _ := filepath.Glob(filepath.Join(s.site, "dep-*"))
	for _, folder := range old {
		must(s.T, os.Remove(folder))
	}
	must(s.T, os.MkdirAll(filepath.Join(s.site, "dep-"+version+".dist-info"), 0o700))
	writeFiles(s.T, s.site, "dep.py", fmt.Sprintf("VERSION = %q\n", version))
}

func (s *terminal) write(files ...string) {
	for file := range slices.Chunk(files, 2) {
		must(s.T, os.MkdirAll(filepath.Dir(filepath.Join(s.dir, file[0])), 0o700))
	}
	writeFiles(s.T, s.dir, files...)
}

func (s *terminal) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.Context(), program, args...)
	command.Dir, command.Env = s.dir, slices.Clip(s.env)
	return command
}

func (s *terminal) expectExit(exit int, program string, args ...string) string {
	s.Helper()
	return expectExit(s.T, s.command(program, args...), exit)
}

func (s *terminal) notes() []witness.Note { return notesIn(s.T, s.home) }

func notesIn(t *testing.T, home string) (notes []witness.Note) {
	must(t, filepath.WalkDir(home, func(path string, _ os.DirEntry, _ error) error {
		var note witness.Note
		if data, _ := os.ReadFile(path); filepath.Ext(path) == ".json" && json.Unmarshal(data, &note) == nil {
			if note.Code.Read && note.Wrapped == nil {
				notes = append(notes, note)
			}
		}
		return nil
	}))
	return notes
}

// witnessed runs something that starts pytest once, and waits for the witness, which pytest never does.
func (s *terminal) witnessed(run func()) witness.Note {
	s.Helper()
	before := len(s.notes())
	run()
	return awaitNote(s.T, s.home, before)
}

func awaitNote(t *testing.T, home string, before int) witness.Note {
	t.Helper()
	// The witness is no child of the test's, so this polls.
	for ctx := patient(t); ; time.Sleep(sessionGap / 10) {
		if notes := notesIn(t, home); len(notes) > before {
			return notes[len(notes)-1]
		}
		must(t, ctx.Err())
	}
}

func (s *terminal) pytest(exit int, args ...string) {
	s.Helper()
	s.witnessed(func() { s.expectExit(exit, wheelTool(s.T, "pytest"), args...) })
}

func readLog(t *testing.T, path string) *result.Run {
	data, err := os.ReadFile(path)
	must(t, err)
	run, err := format.Read(data)
	must(t, err)
	return run
}

// pausedRun is in a test that has called pause().
type pausedRun struct {
	command *exec.Cmd
	release *os.File
}

func (s *terminal) pause(command *exec.Cmd) (run pausedRun) {
	s.Helper()
	held, release, err := os.Pipe()
	must(s.T, err)
	told, tell, err := os.Pipe()
	must(s.T, err)
	defer told.Close()
	command.Env, command.ExtraFiles = append(command.Env, "PAUSE=1"), []*os.File{held, tell}
	s.witnessed(func() {
		must(s.T, command.Start())
		held.Close()
		tell.Close()
		_, err = told.Read(make([]byte, 1))
		must(s.T, err)
	})
	return pausedRun{command, release}
}

func (r pausedRun) finish() {
	r.release.Close()
	_ = r.command.Wait()
}

func (r pausedRun) kill() {
	_ = r.command.Process.Kill()
	_ = r.command.Wait()
	r.release.Close()
}

// outcome is that of the JSON, which the exit status must agree with.
func (s *terminal) outcome() string {
	s.Helper()
	command := s.command(binary, "status", "--format", "json", "--exit-code")
	out, err := command.Output()
	var document struct{ Summary struct{ Outcome string } }
	if json.Unmarshal(out, &document) != nil {
		s.Fatalf("status: %v\n%s", err, out)
	}
	outcome := document.Summary.Outcome
	if red := outcome == "failed" || outcome == "unfinished"; red != (err != nil) {
		s.Fatalf("the outcome is %s, and status ended with %v", outcome, err)
	}
	return outcome
}

// expect checks the outcome, and that status says some things. It must not say those that start with "!".
func (s *terminal) expect(outcome string, texts ...string) {
	s.Helper()
	out := s.expectExit(0, binary, "status")
	if got := s.outcome(); got != outcome {
		s.Errorf("the outcome is %s, want %s\n%s", got, outcome, out)
	}
	for _, text := range texts {
		if text, unwanted := strings.CutPrefix(text, "!"); strings.Contains(out, text) == unwanted {
			s.Errorf("status is wrong about %q:\n%s", text, out)
		}
	}
}
