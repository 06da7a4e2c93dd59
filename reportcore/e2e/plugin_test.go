//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/view"
)

// plainPytests lists the environments of .ci/plugin-tools, the oldest pytest first.
func plainPytests(t *testing.T) []string {
	venvs := filepath.SplitList(os.Getenv("PLUGIN_VENVS"))
	if len(venvs) == 0 {
		t.Fatal("PLUGIN_VENVS is not set: source .ci/plugin-tools")
	}
	return venvs
}

func fromNewestPytest(t *testing.T, program string) string {
	venvs := plainPytests(t)
	return filepath.Join(venvs[len(venvs)-1], "bin", program)
}

// withPlugin is a command whose pytest loads the plugin, and can import from some more folders.
func withPlugin(t *testing.T, dir string, folders []string, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), program, args...)
	path := strings.Join(append(folders, pluginFolder(), fixtures), string(os.PathListSeparator))
	command.Dir, command.Env = dir, append(os.Environ(), "PYTHONPATH="+path, "PYTEST_PLUGINS=pytest_report_lsp.plugin", "PYTHONDONTWRITEBYTECODE=1")
	return command
}

func expectExit(t *testing.T, command *exec.Cmd, want int) string {
	t.Helper()
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != want {
		t.Fatalf("%q ended with %v, want %d\n%s", command.Args, err, want, out[max(0, len(out)-4000):])
	}
	return string(out)
}

func TestOracleWithPlugin(t *testing.T) {
	t.Parallel()
	const withoutBDD = " --ignore=tests/test_bdd.py"
	commands := map[string]string{
		"plain":            "pytest -p no:randomly",
		"shuffled":         "pytest -p randomly --randomly-seed=1 --tb=short",
		"xdist":            "pytest -p no:randomly -n 2 --color=yes --junitxml=junit.xml --html-report=report",
		"reruns":           "pytest -p no:randomly --reruns 1 --tb=native -o cache_dir=moved",
		"tox":              fromNewestPytest(t, "tox") + " -e one",
		"pytest-reportlog": fromNewestPytest(t, "pytest") + " -p no:cacheprovider --report-log=log.jsonl" + withoutBDD,
	}
	for _, venv := range plainPytests(t) {
		commands[filepath.Base(venv)] = filepath.Join(venv, "bin", "pytest") + withoutBDD
	}
	for name, line := range commands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top, truthFile, words := unpack(t, "project.txtar"), filepath.Join(t.TempDir(), "truth"), strings.Fields(line)
			workspace := filepath.Join(top, "services")
			rootdir := filepath.Join(workspace, "shop")
			switch name {
			case "tox":
				writeFiles(t, rootdir, "tox.ini", "[testenv:one]\nskip_install = true\npass_env = *\nallowlist_externals = pytest\ncommands = pytest -p no:randomly\n")
			case "reruns":
				config, err := os.ReadFile(filepath.Join(rootdir, "pytest.ini"))
				must(t, err)
				writeFiles(t, rootdir, "pytest.ini", string(config)+"cache_dir = moved\n")
			case "pytest7": // It collects nothing else once a conftest.py has failed.
				must(t, os.RemoveAll(filepath.Join(rootdir, "tests/bad_folder")))
			}
			command := withPlugin(t, rootdir, []string{filepath.Join(top, "elsewhere")}, words[0], words[1:]...)
			command.Env = append(command.Env, "TRUTH="+truthFile)
			expectExit(t, command, 1)
			pairs := compare(t, load(t, workspace), readTruths(t, truthFile))
			if len(pairs) < 100 {
				t.Errorf("only %d failures", len(pairs))
			}
			for _, p := range pairs {
				if p.Placement != locate.Exact && !noLine(p) {
					t.Errorf("not exact: %v", p)
				}
			}
			checkSnippets(t, pairs)
		})
	}
}

// writeFiles takes each file's name, then its text.
func writeFiles(t *testing.T, dir string, namesAndTexts ...string) {
	for file := range slices.Chunk(namesAndTexts, 2) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file[0])), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o644))
	}
}

func expectFailures(t *testing.T, rows []view.Row, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		if failing(row) {
			got = append(got, fmt.Sprintf("%s:%d %s", row.File, row.Line, row.Placement))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the failures are %q, want %q", got, want)
	}
}

func TestSubtestsAndADeadWorker(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	writeFiles(t, dir, "pytest.ini", "[pytest]\n", "test_a.py", `import os
def test_parts(subtests):
    for i in range(3):
        with subtests.test(i=i):
            assert i != 1
def test_dies():
    os._exit(1)
def test_passes():
    pass
`)
	expectExit(t, withPlugin(t, dir, nil, fromNewestPytest(t, "pytest"), "-n", "1"), 1)
	expectExit(t, withPlugin(t, dir, nil, fromNewestPytest(t, "pytest"), "-k", "passes"), 0)
	expectFailures(t, load(t, dir), "test_a.py:2 exact", "test_a.py:6 exact")
}

func TestBrokenConftest(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	writeFiles(t, dir, "pytest.ini", "[pytest]\n", "test_a.py", "def test_a(): pass\n", "conftest.py", "import os\nimport no_such_module\n")
	expectExit(t, withPlugin(t, dir, nil, fromNewestPytest(t, "pytest")), 4)
	expectFailures(t, load(t, dir), "conftest.py:2 exact")
	writeFiles(t, dir, "conftest.py", "import os\n")
	expectExit(t, withPlugin(t, dir, nil, fromNewestPytest(t, "pytest")), 0)
	expectFailures(t, load(t, dir))
}

func TestLogEndsFailureInLeftoverJUnit(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	writeFiles(t, dir, "pytest.ini", "[pytest]\n", "test_a.py", "import os\ndef test_a(): assert 'PASS' in os.environ\n",
		"pytest-report-lsp.toml", "[history]\nmaxBuilds = 2\n")
	expectExit(t, withPlugin(t, dir, nil, fromNewestPytest(t, "pytest"), "--junitxml=junit.xml"), 1)
	expectFailures(t, load(t, dir), "test_a.py:2 exact")
	for range 3 {
		command := withPlugin(t, dir, nil, fromNewestPytest(t, "pytest"))
		command.Env = append(command.Env, "PASS=1")
		expectExit(t, command, 0)
		expectFailures(t, load(t, dir))
	}
}

func TestCacheThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	writeFiles(t, dir, "pytest.ini", "[pytest]\n", "test_a.py", "def test_a(): assert 0\n")
	must(t, os.Mkdir(filepath.Join(dir, ".pytest_cache"), 0o555))
	command := withPlugin(t, dir, nil, fromNewestPytest(t, "pytest"), "--junitxml=junit.xml")
	if os.Getuid() == 0 {
		// Root can write anywhere, and another user may be unable to read where the tools are.
		packages, err := filepath.Glob(filepath.Join(plainPytests(t)[0], "lib/*/site-packages"))
		must(t, err)
		tools := filepath.Join(filepath.Dir(dir), "tools")
		must(t, os.CopyFS(tools, os.DirFS(packages[0])))
		must(t, os.CopyFS(tools, os.DirFS(pluginFolder())))
		must(t, os.Chmod(filepath.Dir(dir), 0o755))
		must(t, os.Chmod(dir, 0o777))
		const nobody = 65534
		command = withPlugin(t, dir, []string{tools}, "env", "PATH=/usr/local/bin:/usr/bin", "python3", "-m", "pytest", "--junitxml=junit.xml")
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	if out := expectExit(t, command, 1); !strings.Contains(out, "1 failed") || strings.Contains(out, "report-lsp") {
		t.Error(out)
	}
	if written, _ := os.ReadDir(filepath.Join(dir, ".pytest_cache")); len(written) > 0 {
		t.Errorf("the cache was written: %v", written)
	}
	expectFailures(t, load(t, dir), "test_a.py:1 exact")
}
