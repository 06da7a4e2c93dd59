//go:build e2e

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/view"
)

func TestRerunRunsExactlyThatTest(t *testing.T) {
	t.Parallel()
	workspace, truths := runOracle(t, "-p", "no:randomly")
	rootdir := filepath.Join(workspace, "shop")
	must(t, os.Remove(filepath.Join(rootdir, jsonReport)))
	opening.Lock()
	opened := reportcore.Open(reportcore.Config{Folders: []string{workspace}})
	opening.Unlock()
	opened.Survey(t.Context())
	loaded, err := opened.Load(t.Context(), nil)
	must(t, errors.Join(err, opened.Close()))
	shown, warm := view.New(loaded), startWarmPytest(t)
	if len(loaded.Tests) != len(truths) {
		t.Errorf("%d tests are shown, and %d ran", len(loaded.Tests), len(truths))
	}
	for _, test := range loaded.Tests {
		command := shown.Reruns(test)[0]
		if filepath.Base(test.Target.File) == "conftest.py" {
			// pytest stops at this error before it collects anything.
			if command.Args[len(command.Args)-1] != "tests/bad_folder" {
				t.Errorf("%q does not run the folder", command.Args)
			}
			continue
		}
		args := command.Args[slices.Index(command.Args, "pytest")+1:]
		// The command must do without the doctest options that the first run had.
		args = append([]string{"-o", "addopts=", "-p", "pytest_bdd.plugin", "-p", "no:cacheprovider"}, args...)
		env := map[string]string{"PYTHONPATH": fixtures}
		ran := warm.run(command.Dir, env, append(args, "-o", "pythonpath=. src ../../elsewhere "+fixtures))
		if got := ran[0]; len(ran) != 1 || got.Path != test.Target.File || got.Class != test.Target.Class || got.Name != test.Name {
			t.Errorf("%q ran %v", command.Args, ran)
		}
	}
}

func TestRerunClearsTheFailure(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	write := func(text string) { must(t, os.WriteFile(filepath.Join(dir, "test_a.py"), []byte(text), 0o600)) }
	write("def test_a(): assert 0\ndef test_b(): assert 0\n")
	pytest(t, dir, nil, "--html-report=report/tests.html", "--junitxml="+xmlReport)
	write("def test_a(): pass\ndef test_b(): assert 0\n")
	for name, want := range map[string]int{"test_a": 0, "--failed": 1} {
		command := exec.CommandContext(t.Context(), binary, "rerun", name)
		command.Dir = dir
		out, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != want || !strings.Contains(string(out), "--junitxml=report/junit.xml --html-report=report/tests.html") {
			t.Fatalf("rerun %s: %v\n%s", name, command.ProcessState, out)
		}
	}
	for _, row := range status(t, dir) {
		if failing(row) != (row.Name == "test_b") {
			t.Errorf("%s is %s", row.Name, row.Status)
		}
	}
}
