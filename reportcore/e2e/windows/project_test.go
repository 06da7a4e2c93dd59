//go:build e2e && windows

package e2e

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/server/fakeeditor"
)

// project is a folder with an ampersand, a space and an accent in its name. The wheel's scripts are on PATH.
type project struct {
	*testing.T
	dir, home string
}

// newProject takes the folder to make it in, then each file's name and its text. Lines end as they do on Windows.
func newProject(t *testing.T, parent string, files ...string) *project {
	t.Parallel()
	base, err := os.MkdirTemp(parent, "project")
	p := &project{t, filepath.Join(base, "R&D café"), filepath.Join(base, "home")}
	p.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(base) })
	for file := range slices.Chunk(files, 2) {
		p.write(file[0], file[1])
	}
	return p
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) write(name, text string) {
	path := filepath.Join(p.dir, name)
	p.must(os.MkdirAll(filepath.Dir(path), 0o700))
	p.must(os.WriteFile(path, []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
}

// patience bounds a wait that only a fault makes long.
func (p *project) patience() context.Context {
	ctx, cancel := context.WithTimeout(p.Context(), 10*time.Minute)
	p.Cleanup(cancel)
	return ctx
}

func (p *project) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(p.patience(), program, args...)
	command.Dir, command.Env = p.dir, append(os.Environ(), fakeeditor.PrivateEnv(p.home)...)
	return command
}

// output is what a program printed.
type output struct {
	*testing.T
	text string
}

func (p *project) run(status int, program string, args ...string) output {
	p.Helper()
	command := p.command(program, args...)
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		p.Fatalf("%q ended with %v, want %d\n%s", command.Args, err, status, out)
	}
	return output{p.T, string(out)}
}

func (p *project) cli(status int, args ...string) output {
	p.Helper()
	return p.run(status, reportcore.Name, args...)
}

// says checks for some texts, and against those that start with "!".
func (o output) says(parts ...string) {
	o.Helper()
	for _, part := range parts {
		if text, unwanted := strings.CutPrefix(part, "!"); strings.Contains(o.text, text) == unwanted {
			o.Errorf("want %q in:\n%s", part, o.text)
		}
	}
}

// witnessed runs a program that starts pytest once, and waits for the witness, which pytest never does.
func (p *project) witnessed(status int, program string, args ...string) output {
	p.Helper()
	before := len(p.notes())
	out := p.run(status, program, args...)
	// Another process does the work, so this polls.
	for ctx := p.patience(); len(p.notes()) == before; time.Sleep(50 * time.Millisecond) {
		p.must(ctx.Err())
	}
	return out
}

// notes are those of the runs whose code has been read, the oldest first.
func (p *project) notes() (notes []witness.Note) {
	paths, _ := filepath.Glob(filepath.Join(p.home, "state", "*", "*", "*.runs", "*.json"))
	for _, path := range paths {
		var note witness.Note
		if data, _ := os.ReadFile(path); json.Unmarshal(data, &note) == nil && note.Code.Read {
			notes = append(notes, note)
		}
	}
	return notes
}

type editor struct {
	*fakeeditor.Editor
	p *project
}

func (p *project) openEditor() editor {
	started, err := fakeeditor.Start(p.patience(), fakeeditor.Options{
		Binary: reportcore.Name, Folders: []string{p.dir}, Env: fakeeditor.PrivateEnv(p.home),
		Profile: fakeeditor.VSCode,
	})
	p.must(err)
	p.Cleanup(started.Kill)
	p.must(started.Await(p.patience(), fakeeditor.State.Loaded))
	return editor{started, p}
}

// awaitError waits for an error with some text in a file, or with no text for the file to have none.
func (e editor) awaitError(file, text string) {
	e.p.Helper()
	uri := e.URI(file)
	e.p.must(e.Await(e.p.patience(), func(now fakeeditor.State) bool {
		return slices.ContainsFunc(now.Diagnostics[uri], func(d fakeeditor.Diagnostic) bool {
			return d.Severity == fakeeditor.Error && strings.Contains(d.Message, text)
		}) == (text != "")
	}))
}
