//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// warmPytest runs real pytest sessions, each in a fork of one interpreter.
type warmPytest struct {
	t        *testing.T
	scratch  string
	sessions io.WriteCloser
	statuses io.Reader
}

func pluginFolder() string { return filepath.Join(fixtures, "../../clients/pytest") }

func startWarmPytest(t *testing.T) *warmPytest {
	w := &warmPytest{t: t, scratch: t.TempDir()}
	output, err := os.Create(filepath.Join(w.scratch, "output"))
	must(t, err)
	defer output.Close()
	command := exec.Command("python", filepath.Join(fixtures, "warm.py"))
	command.Env, command.Stderr = append(os.Environ(), "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH="+pluginFolder()), output
	w.sessions, err = command.StdinPipe()
	must(t, err)
	w.statuses, err = command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() {
		w.sessions.Close()
		must(t, command.Wait())
	})
	return w
}

// run returns what a session ran, which must be something.
func (w *warmPytest) run(dir string, env map[string]string, args []string) []truth {
	env["TRUTH"] = filepath.Join(w.scratch, "truth")
	must(w.t, os.RemoveAll(env["TRUTH"]))
	args = slices.Concat([]string{"-q", "--assert=plain", "--tb=short", "-p", "truth"}, args)
	must(w.t, json.NewEncoder(w.sessions).Encode(map[string]any{"Dir": dir, "Env": env, "Args": args}))
	var exit int
	_, err := fmt.Fscanln(w.statuses, &exit)
	truths := readTruths(w.t, env["TRUTH"])
	if err != nil || exit > 2 || len(truths) == 0 {
		output, _ := os.ReadFile(filepath.Join(w.scratch, "output"))
		w.t.Fatalf("pytest %q ran %d tests, and ended with %d, %v\n%s", args, len(truths), exit, err, output[max(0, len(output)-4000):])
	}
	return truths
}
