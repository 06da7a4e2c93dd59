//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/fakeeditor"
)

var binary, fixtures string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "e2e")
	if err == nil {
		binary, err = fakeeditor.Build(dir)
	}
	if err == nil {
		fixtures, err = filepath.Abs("../../testdata/oracle")
	}
	for _, variable := range fakeeditor.PrivateEnv(dir) {
		name, value, _ := strings.Cut(variable, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	os.RemoveAll(dir)
	os.Exit(code)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// patient bounds a wait that only a fault makes long.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// await polls, for work that another process does.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for ctx := patient(t); !done(); time.Sleep(20 * time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatal("waited in vain for " + what)
		}
	}
}

func tempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func unpack(t *testing.T, name string) string {
	archive, err := txtar.ParseFile(filepath.Join(fixtures, name))
	must(t, err)
	dir := tempDir(t)
	must(t, txtar.Write(archive, dir))
	return dir
}

// truth is what testdata/oracle/truth.py records of one test.
type truth struct {
	ID, Path, Class, Name string
	Line, Position        int
	Errors                []string // the first line of each exception
	Skipped               bool
}

func (t truth) failed() bool { return len(t.Errors) > 0 }

// pytest runs in dir, and returns each test's last attempt in collection order.
func pytest(t *testing.T, dir string, env []string, args ...string) []truth {
	t.Helper()
	file := filepath.Join(t.TempDir(), "truth")
	command := exec.CommandContext(t.Context(), "pytest", append([]string{"-q"}, args...)...)
	command.Dir, command.Env = dir, slices.Concat(os.Environ(), []string{"TRUTH=" + file, "PYTHONPATH=" + fixtures, "PYTHONDONTWRITEBYTECODE=1"}, env)
	out, err := command.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || !slices.Contains([]int{1, 2, 5}, exit.ExitCode())) {
		t.Fatalf("pytest %q: %v\n%s", args, err, out[max(0, len(out)-4000):])
	}
	return readTruths(t, file)
}

func readTruths(t *testing.T, file string) []truth {
	t.Helper()
	data, _ := os.ReadFile(file) // There is none when no test ran.
	var truths []truth
	seen := map[string]bool{}
	for _, line := range slices.Backward(slices.Collect(bytes.Lines(data))) {
		var entry truth
		if must(t, json.Unmarshal(line, &entry)); !seen[entry.ID] {
			seen[entry.ID], truths = true, append(truths, entry)
		}
	}
	slices.SortStableFunc(truths, func(a, b truth) int { return a.Position - b.Position })
	return truths
}

// opening is held as Open reads the environment into a library's variables.
var opening sync.Mutex

// load returns every test of a folder, as the library shows it.
func load(t *testing.T, folder string) (rows []view.Row) {
	t.Helper()
	opening.Lock()
	workspace := reportcore.Open(reportcore.Config{Folders: []string{folder}})
	opening.Unlock()
	workspace.Survey(t.Context())
	loaded, err := workspace.Load(t.Context(), nil)
	must(t, errors.Join(err, workspace.Close()))
	if len(loaded.Problems) > 0 {
		t.Errorf("problems: %q", loaded.Problems)
	}
	shown := view.New(loaded)
	for _, test := range loaded.Tests {
		rows = append(rows, shown.Row(test))
	}
	return rows
}

// status returns every test of a folder, as the command line shows it.
func status(t *testing.T, folder string, env ...string) []view.Row {
	t.Helper()
	command := exec.CommandContext(t.Context(), binary, "status", "--format", "json", "--all", folder)
	command.Env = append(os.Environ(), env...)
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("status: %v\n%s", err, exit.Stderr)
	}
	var document struct{ Tests []view.Row }
	must(t, errors.Join(err, json.Unmarshal(out, &document)))
	for i, row := range document.Tests {
		document.Tests[i].Path = filepath.Join(folder, row.File)
	}
	return document.Tests
}

func failing(row view.Row) bool { return row.Status == "failed" || row.Status == "error" }

// serve starts a server, and waits for its first load.
func serve(t *testing.T, folder string, env ...string) *fakeeditor.Editor {
	t.Helper()
	editor, err := fakeeditor.Start(patient(t), fakeeditor.Options{Binary: binary, Folders: []string{folder}, Env: env})
	must(t, err)
	t.Cleanup(editor.Kill)
	must(t, editor.Await(patient(t), fakeeditor.State.Loaded))
	return editor
}

func shutDown(t *testing.T, editor *fakeeditor.Editor) {
	t.Helper()
	if code, err := editor.Shutdown(patient(t)); code != 0 || err != nil {
		t.Fatalf("the server ended with %d, %v\n%s", code, err, editor.Stderr())
	}
}
