//go:build e2e

package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/fakeeditor"
)

const (
	ciBuilds = 20
	ciShards = 4
	// Each build deals the tests to the shards afresh.
	ciConftest = `import os, random

def pytest_collection_modifyitems(items):
    random.Random(os.environ["BUILD"]).shuffle(items)
    items[:] = items[int(os.environ["SHARD"]) - 1 :: 4]
`
	ciTests = `import os
import pytest

BUILD, PYTHON, CHANGE = int(os.environ["BUILD"]), os.environ["PYTHON"], os.environ["CHANGE"]

def test_flaky():
    unlucky = (BUILD, PYTHON) in [(3, "py311"), (6, "py312"), (9, "py311"), (13, "py312"), (17, "py311")]
    answered = not unlucky and CHANGE != "flake"
    assert answered

def test_one_version():
    assert PYTHON == "py311" and CHANGE != "spread" or CHANGE == "fix"

def test_fixed_long_ago():
    assert BUILD > 10

def test_steady():
    assert CHANGE != "break"

@pytest.mark.parametrize("n", range(8))
def test_many(n):
    pass

if CHANGE == "add":
    globals()["test_added"] = lambda: 1 / 0
`
)

// pipeline writes builds of one project with real pytest.
type pipeline struct {
	*testing.T
	project string
	pytest  *warmPytest
}

func (p pipeline) build(folder string, number int, change string) {
	for _, python := range []string{"py311", "py312"} {
		for shard := 1; shard <= ciShards; shard++ {
			env := map[string]string{"BUILD": fmt.Sprint(number), "PYTHON": python, "SHARD": fmt.Sprint(shard), "CHANGE": change}
			report := filepath.Join(folder, fmt.Sprintf("junit-%s-shard-%d", python, shard), "junit.xml")
			p.pytest.run(p.project, env, []string{"-p", "no:cacheprovider", "--junitxml", report})
		}
	}
}

// command runs the program in the project, with its state in a folder.
func (p pipeline) command(state string, args ...string) (output string, exit int) {
	command := exec.CommandContext(p.Context(), binary, args...)
	command.Dir, command.Env = p.project, append(os.Environ(), "XDG_STATE_HOME="+state)
	var problems bytes.Buffer
	command.Stderr = &problems
	out, _ := command.Output()
	if slices.Contains(args, "json") {
		problems.Reset()
	}
	return string(out) + problems.String(), command.ProcessState.ExitCode()
}

// rows words each test that a command lists.
func (p pipeline) rows(state string, word func(view.Row) string, args ...string) (rows []string, exit int) {
	output, exit := p.command(state, append(args, "--format", "json")...)
	var document struct{ Tests []view.Row }
	must(p.T, json.Unmarshal([]byte(output), &document))
	for _, row := range document.Tests {
		if text := word(row); text != "" {
			rows = append(rows, row.Name+" "+text)
		}
	}
	slices.Sort(rows)
	return rows, exit
}

func zipFolder(t *testing.T, folder, to string) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	must(t, archive.AddFS(os.DirFS(folder)))
	must(t, archive.Close())
	must(t, os.MkdirAll(filepath.Dir(to), 0o755))
	must(t, os.WriteFile(to, data.Bytes(), 0o644))
}

func TestBuildsFromCI(t *testing.T) {
	t.Parallel()
	p, top := pipeline{t, tempDir(t), startWarmPytest(t)}, tempDir(t)
	for name, text := range map[string]string{"conftest.py": ciConftest, "test_shop.py": ciTests, "pytest.ini": ""} {
		must(t, os.WriteFile(filepath.Join(p.project, name), []byte(text), 0o644))
	}
	folders, zips := filepath.Join(top, "folders"), filepath.Join(top, "zips")
	var names []string
	for number := 1; number <= ciBuilds; number++ {
		// The names are commits, in no order, so only the runs' dates can order the builds.
		names = append(names, fmt.Sprintf("%02dabc%02d", number*7%ciBuilds, number))
		p.build(filepath.Join(folders, names[number-1]), number, "")
	}
	badge := func(row view.Row) string { return row.Badge }
	failure := func(row view.Row) string {
		if failing(row) {
			return row.Badge
		}
		return ""
	}
	wantFailures := []string{"test_one_version fails only in py312"}

	// The zips arrive newest first, as GitHub lists them, and are looked at on the way. Every other one holds a zip for each artifact.
	zipState := t.TempDir()
	for i, name := range slices.Backward(names) {
		from := filepath.Join(folders, name)
		if i%2 == 0 {
			artifacts, err := os.ReadDir(from)
			must(t, err)
			from = t.TempDir()
			for _, artifact := range artifacts {
				zipFolder(t, filepath.Join(folders, name, artifact.Name()), filepath.Join(from, artifact.Name()+".zip"))
			}
		}
		if zipFolder(t, from, filepath.Join(zips, name+".zip")); i%7 == 5 {
			p.command(zipState, "flaky", "--builds", zips)
		}
	}
	for builds, state := range map[string]string{folders: t.TempDir(), zips: zipState} {
		if got, _ := p.rows(state, badge, "flaky", "--builds", builds); !slices.Equal(got, []string{"test_flaky likely flaky · 88%"}) {
			t.Errorf("%s: flaky lists %q", builds, got)
		}
		if got, exit := p.rows(state, failure, "status", "--exit-code", "--builds", builds); !slices.Equal(got, wantFailures) || exit != 1 {
			t.Errorf("%s: status lists %q, and exits with %d", builds, got, exit)
		}
		page := filepath.Join(top, "page.md")
		p.command(state, "export", "-o", page, "--builds", builds)
		if text, _ := os.ReadFile(page); !bytes.Contains(text, []byte("Tests: 12 · failed: 1 · passed: 11")) || !bytes.Contains(text, []byte("fails only in py312")) {
			t.Errorf("%s: the export is\n%s", builds, text)
		}
	}
	if output, _ := p.command(t.TempDir(), "flaky", "--report", folders); !strings.Contains(output, "--builds") {
		t.Errorf("flaky does not name the flag:\n%s", output)
	}

	t.Run("editor", func(t *testing.T) {
		must(t, os.CopyFS(filepath.Join(p.project, "ci"), os.DirFS(zips)))
		settings := filepath.Join(p.project, "pyproject.toml")
		must(t, os.WriteFile(settings, []byte("[tool.pytest-report-lsp]\nbuilds = ['ci']\n"), 0o644))
		defer os.Remove(settings)
		editor := serve(t, p.project, "XDG_STATE_HOME="+t.TempDir())
		errorsAre := func(want ...string) {
			t.Helper()
			var got []string
			if err := editor.Await(patient(t), func(s fakeeditor.State) bool {
				got = nil
				for _, d := range s.Diagnostics[fakeeditor.URI(filepath.Join(p.project, "test_shop.py"))] {
					if d.Severity == fakeeditor.Error {
						got = append(got, d.Message)
					}
				}
				return slices.EqualFunc(got, want, strings.Contains)
			}); err != nil {
				t.Fatalf("the errors are %q, want %q", got, want)
			}
		}
		errorsAre("[fails only in py312] test_one_version")
		p.build(filepath.Join(top, "fix"), ciBuilds+1, "fix")
		zipFolder(t, filepath.Join(top, "fix"), filepath.Join(p.project, "ci", "00fixed.zip"))
		errorsAre()
		shutDown(t, editor)
	})

	shard := filepath.Join("junit-py311-shard-2", "junit.xml")
	const old = "test_one_version still-failing"
	for _, c := range []struct {
		change        string
		damage        func(report string) error
		want          []string
		exit, allowed int // without and with --allow-flaky
	}{
		{"", nil, []string{old}, 0, 0},
		{"break", nil, []string{old, "test_steady new-failure"}, 1, 1},
		{"spread", nil, []string{"test_one_version new-failure"}, 1, 1},
		{"fix", nil, []string{"test_one_version fixed"}, 0, 0},
		{"add", nil, []string{"test_added new-test", old}, 1, 1},
		{"flake", nil, []string{"test_flaky new-failure", old}, 1, 0},
		{"", os.Remove, []string{old}, 2, 2},
		{"", func(report string) error { return os.Truncate(report, 200) }, []string{old}, 2, 2},
		{"", func(report string) error { return os.Truncate(report, 0) }, []string{old}, 2, 2},
	} {
		change, baseline, state := filepath.Join(folders, "change"), filepath.Join(zips, names[ciBuilds-1]+".zip"), t.TempDir()
		if p.build(change, ciBuilds+1, c.change); c.damage != nil {
			must(t, c.damage(filepath.Join(change, shard)))
		}
		// The change is read as the newest of the builds, and then as reports beside them.
		for _, reading := range [][]string{{"--builds", folders}, {"--report", change, "--builds", zips}} {
			args := append([]string{"status", "--exit-code", "--baseline", baseline}, reading...)
			got, exit := p.rows(state, func(row view.Row) string { return string(row.Difference) }, args...)
			output, allowed := p.command(state, append(args, "--allow-flaky", "--format", "markdown")...)
			verdict := []string{"# No new failure", "# Failed: 1 new failure", "# Incomplete"}[allowed]
			if c.change == "fix" {
				verdict = "# Passed"
			}
			if !slices.Equal(got, c.want) || exit != c.exit || allowed != c.allowed || !strings.HasPrefix(output, verdict) {
				t.Errorf("%q with %q: the changes are %q, and the exits %d and %d\n%s", c.change, reading, got, exit, allowed, output)
			}
		}
	}
}
