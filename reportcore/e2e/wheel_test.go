//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func only(t *testing.T, pattern ...string) string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(pattern...))
	if len(paths) != 1 {
		t.Fatalf("%q matches %q", pattern, paths)
	}
	return paths[0]
}

// buildWheel goes by way of the sdist. To save time Go only checks that source, and the wheel gets the tests' binary.
func buildWheel(t *testing.T) string {
	dist := tempDir(t)
	build := exec.Command(wheelTool(t, "uv"), "build", "--offline", "--no-cache", "--no-build-isolation",
		"--python", wheelTool(t, "python"), "--out-dir", dist, pluginFolder())
	build.Env = append(os.Environ(), "PYTEST_REPORT_LSP_BINARY="+binary)
	expectExit(t, build, 0)
	expectExit(t, exec.Command("tar", "-xf", only(t, dist, "*.tar.gz"), "-C", dist), 0)
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "./cmd/pytest-report-lsp")
		list.Dir, list.Env = only(t, dist, "*", "go"), append(os.Environ(), "GOOS="+system)
		expectExit(t, list, 0)
	}
	return only(t, dist, "*.whl")
}

func TestTheWheelWitnessesPlainPytest(t *testing.T) {
	t.Parallel()
	wheel, uv := buildWheel(t), wheelTool(t, "uv")
	for name, c := range map[string]struct{ program, args, venv, noted string }{
		"venv":  {".venv/bin/python", "-m pytest -q", ".venv", ".venv/bin/python -m pytest -q"},
		"xdist": {".venv/bin/python", "-m pytest -p xdist -n1", ".venv", ".venv/bin/python -m pytest -p xdist -n1"},
		"uv":    {uv, "run --offline --no-cache -m pytest", ".venv", ".venv/bin/python -m pytest"},
		"tox":   {fromNewestPytest(t, "tox"), "-e one", ".tox/one", ".tox/one/bin/python -m pytest"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSums(t)
			// pytest comes from the tools' environment, and the plugin and its program from the wheel alone.
			s.env = slices.DeleteFunc(s.env, func(variable string) bool { return strings.HasPrefix(variable, "PYTEST_") })
			tools := only(t, os.Getenv("WHEEL_VENV"), "lib/*/site-packages")
			s.env = append(s.env, "PYTHONPATH="+s.site+":"+tools, "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1",
				"PYTEST_PLUGINS=pytest_report_lsp.plugin")
			if name == "tox" {
				s.write("tox.ini", fmt.Sprintf("[testenv:one]\nskip_install = true\npass_env = *\ndeps = %s\n"+
					"commands = python -m pytest\n", wheel))
			} else {
				s.expectExit(0, uv, "venv", "--offline", "--no-cache", "--python", wheelTool(t, "python"))
				s.expectExit(0, uv, "pip", "install", "--offline", "--no-cache", wheel)
			}
			note := s.witnessed(func() { s.expectExit(0, c.program, strings.Fields(c.args)...) })
			command := strings.Join(append([]string{note.Command.Program}, note.Command.Args...), " ")
			if command != s.dir+"/"+c.noted || note.Command.Dir != s.dir || note.Code.Version == 0 ||
				note.Packages == 0 || note.Interpreter != filepath.Join(s.dir, c.venv) {
				t.Errorf("%+v", note)
			}
			s.expect("passed")
		})
	}
}
