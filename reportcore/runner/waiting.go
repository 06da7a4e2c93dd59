package runner

import (
	"io"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

// waiting is a Python that has imported pytest and nothing of the project, and waits to be told its arguments.
// That saves a run its start, and no command line limits them.
type waiting struct {
	*child
	start rerun.Command // up to pytest's arguments
	told  io.WriteCloser
}

const waitingModule = "pytest_report_lsp.waiting"

// startOf is a command without pytest's arguments, which begin with its ids. It is zero unless the plugin is there.
func startOf(command rerun.Command) rerun.Command {
	if len(command.Paths) == 0 {
		return rerun.Command{}
	}
	args := command.Args[:slices.Index(command.Args, command.Paths[0])]
	return rerun.Command{Dir: command.Dir, Program: command.Program, Args: args, Env: command.Env}
}

func (w *waiting) fits(command rerun.Command) bool {
	return w != nil && reflect.DeepEqual(w.start, startOf(command))
}

// prepare has a process wait for a command like this one, if its Python can be found.
func (r *Runner) prepare(command rerun.Command) {
	if r.waiting.fits(command) || len(command.Paths) == 0 {
		return
	}
	r.dismiss()
	start := startOf(command)
	argv := view.Argv(start)
	if last := len(argv) - 1; last >= 2 && argv[last-1] == "-m" {
		argv[last] = waitingModule
	} else if python := pythonOf(argv[0]); last == 0 && python != "" {
		argv = []string{python, "-m", waitingModule, argv[0]}
	} else {
		return
	}
	c := newChild(command.Dir, argv, command.Env)
	c.leadGroup()
	c.Stdin = nil
	if told, err := c.StdinPipe(); err == nil && c.Start() == nil {
		r.waiting = &waiting{c, start, told}
	}
}

// pythonOf is the interpreter of the environment that a script is in. Elsewhere, the one beside it may be another.
func pythonOf(script string) string {
	folder := filepath.Dir(script)
	for _, mark := range []string{"pyvenv.cfg", "conda-meta"} {
		if python, err := exec.LookPath(filepath.Join(folder, "python")); err == nil &&
			disk.Exists(filepath.Join(filepath.Dir(folder), mark)) {
			return python
		}
	}
	return ""
}

func (w *waiting) run(command rerun.Command, stop <-chan struct{}) Ending {
	w.listen()
	// If it has died, its status says so.
	_ = json.MarshalWrite(w.told, command.Args[len(w.start.Args):], jsontext.AllowInvalidUTF8(true))
	_ = w.told.Close()
	return w.wait(stop)
}

// dismiss ends the waiting process, which has done nothing yet.
func (r *Runner) dismiss() {
	if r.waiting != nil {
		_ = r.waiting.Process.Kill()
		_ = r.waiting.Wait()
		r.waiting = nil
	}
}
