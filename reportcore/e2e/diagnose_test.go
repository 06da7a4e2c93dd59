//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/system/process"
	"pytest-report-lsp/server/fakeeditor"
)

// patientProject is a git checkout with a history and a temporary folder of its own.
type patientProject struct {
	t                *testing.T
	dir, state, temp string
	python           string
	env              []string
}

func newPatient(t *testing.T, venv string, files ...string) *patientProject {
	t.Parallel()
	p := &patientProject{t: t, dir: tempDir(t), state: tempDir(t), temp: tempDir(t)}
	p.python = filepath.Join(venv, "bin", "python")
	p.env = append(fakeeditor.PrivateEnv(p.state), "TMPDIR="+p.temp, "PYTEST_REPORT_LSP_BINARY="+binary,
		"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "PYTEST_PLUGINS=pytest_report_lsp.plugin", "PYTHONPATH="+pluginFolder())
	writeFiles(t, p.dir, append(files, "pytest.ini", "[pytest]\n")...)
	for _, args := range []string{"init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm start"} {
		expectExit(t, p.command("git", strings.Fields(args)...), 0)
	}
	return p
}

func (p *patientProject) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(p.t.Context(), program, args...)
	command.Dir, command.Env = p.dir, append(os.Environ(), p.env...)
	return command
}

func (p *patientProject) files(folder string, wanted func(path string) bool) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && wanted(path) {
			data, _ := os.ReadFile(path)
			files[path] = string(data)
		}
		return nil
	})
	return files
}

// pytest returns once the witness has noted the run.
func (p *patientProject) pytest(status int, args ...string) {
	p.t.Helper()
	p.witnessed(p.command(p.python, append([]string{"-B", "-m", "pytest"}, args...)...), status)
}

func (p *patientProject) witnessed(command *exec.Cmd, status int) {
	p.t.Helper()
	notes := func() int { return len(notesIn(p.t, p.state)) }
	before := notes()
	expectExit(p.t, command, status)
	await(p.t, "the witness", func() bool { return notes() > before })
}

// untouched returns a check that the checkout, its reports and its history are still as they are now.
func (p *patientProject) untouched() func() {
	all := func(string) bool { return true }
	history := func() (trends []string) {
		for _, row := range status(p.t, p.dir, p.env...) {
			trends = append(trends, row.Name+row.Status+row.Trend)
		}
		return trends
	}
	files, trends := p.files(p.dir, all), history()
	return func() {
		p.t.Helper()
		if !maps.Equal(files, p.files(p.dir, all)) || !slices.Equal(trends, history()) {
			p.t.Error("the project or its history has changed")
		}
		if left, _ := filepath.Glob(filepath.Join(p.temp, "pytest-report-lsp*")); len(left) > 0 {
			p.t.Errorf("%q is left", left)
		}
	}
}

type diagnosis struct {
	witness.Finding
	Notes   []string
	Command string
}

// diagnose expects a finding, spelt as its kind and then its changes, tests and packages.
func (p *patientProject) diagnose(test, want string) (found diagnosis) {
	p.t.Helper()
	defer p.untouched()()
	command := p.command(binary, "diagnose", test, "--format=json")
	command.Stderr = os.Stderr
	out, _ := command.Output()
	must(p.t, json.Unmarshal(out, &found))
	got := append([]string{string(found.Kind)}, found.Tests...)
	for _, change := range found.Changes {
		got = append(got, fmt.Sprintf("%s:%d", change.File, change.Line))
	}
	for _, change := range found.PackageChanges {
		got = append(got, change.Name, change.From, change.To)
	}
	if strings.Join(got, " ") != want || command.ProcessState.Success() == (want == "unknown") {
		p.t.Fatalf("want %s, got %v and %s", want, command.ProcessState, out)
	}
	return found
}

const (
	prices     = "def net():\n    return 10\n\n\ndef tax():\n    return 2\n\n\ndef name():\n    return 'cart'\n"
	pricesTest = "import shop\n\n\ndef test_total():\n    assert shop.net() + shop.tax() <= 13\n"
)

func TestDiagnoseShowsAnEditInTheEditorWhileItHolds(t *testing.T) {
	p := newPatient(t, plainPytests(t)[0], "shop.py", prices, "test_shop.py", pricesTest)
	elsewhere := filepath.Join(tempDir(t), "junit.xml")
	p.pytest(0, "--junitxml="+elsewhere)
	edited := strings.NewReplacer("10", "11", "2", "3", "cart", "bag").Replace(prices)
	writeFiles(t, p.dir, "shop.py", edited)
	p.pytest(1, "--junitxml="+elsewhere)
	must(t, os.Remove(elsewhere))
	editor := serve(t, p.dir, p.env...)
	p.diagnose("test_total", "edit shop.py:2 shop.py:6")
	if _, err := os.Stat(elsewhere); err == nil {
		t.Error("an experiment wrote the user's report")
	}
	leads := func(want bool) {
		t.Helper()
		must(t, editor.Await(patient(t), func(state fakeeditor.State) bool {
			shown := fmt.Sprint(state.Diagnostics)
			return strings.Contains(shown, "[broken by shop.py:2, shop.py:6] test_total") == want
		}))
	}
	leads(true)
	if out := expectExit(t, p.command(binary, "explain", "test_total"), 0); !strings.Contains(out, "Diagnosed: ") {
		t.Error(out)
	}
	writeFiles(t, p.dir, "shop.py", prices)
	leads(false)
	writeFiles(t, p.dir, "shop.py", edited)
	leads(true)
	expectExit(t, p.command(binary, "forget"), 0)
	leads(false)
}

func TestDiagnoseWithOnlyAJUnitFile(t *testing.T) {
	p := newPatient(t, plainPytests(t)[2], "shop.py", prices, "test_shop.py", pricesTest)
	p.env = append(p.env, "PYTEST_PLUGINS=", "VIRTUAL_ENV="+plainPytests(t)[2])
	for exit, text := range []string{prices, strings.Replace(prices, "10", "20", 1)} {
		writeFiles(t, p.dir, "shop.py", text)
		expectExit(t, p.command(p.python, "-B", "-m", "pytest", "--junitxml=junit.xml"), exit)
		status(t, p.dir, p.env...)
	}
	editor := serve(t, p.dir, p.env...)
	expectExit(t, p.command(binary, "diagnose", "test_total"), 0)
	must(t, editor.Await(patient(t), func(state fakeeditor.State) bool {
		return strings.Contains(fmt.Sprint(state.Diagnostics), "[broken by shop.py:2] test_total")
	}))
}

func TestDiagnoseEditsOfEveryKindOfFile(t *testing.T) {
	files := []string{
		"shop.py", prices, "limit.json", "13\n", "rules/old.py", "",
		"conftest.py", "import pytest\n\n\n@pytest.fixture\ndef extra():\n    return 0\n",
		"test_shop.py", "import os\n\nimport shop\n\n\ndef test_total(extra):\n" +
			"    assert shop.net() + extra < int(open('limit.json').read())\n" +
			"    assert os.listdir('rules') == ['old.py']\n",
	}
	for want, edit := range map[string][2]string{
		"conftest.py:6":  {"conftest.py", strings.Replace(files[7], "0", "5", 1)},
		"test_shop.py:7": {"test_shop.py", strings.Replace(files[9], "<", ">", 1)},
		"limit.json:1":   {"limit.json", "3\n"},
		"rules/new.py:1": {"rules/new.py", "x = 1\n"},
		"rules/old.py:0": {"rules/old.py"},
		"shop.py:2":      {"shop.py", strings.Replace(prices, "10", "(", 1)},
	} {
		t.Run(want, func(t *testing.T) {
			p := newPatient(t, plainPytests(t)[1], files...)
			p.pytest(0)
			writeFiles(t, p.dir, "shop.py", strings.Replace(prices, "cart", "bag", 1), edit[0], edit[1])
			if edit[1] == "" {
				must(t, os.Remove(filepath.Join(p.dir, edit[0])))
			}
			if edit[0] == "shop.py" {
				p.pytest(2)
				p.diagnose("(collection error)", "edit "+want)
			} else {
				p.pytest(1)
				p.diagnose("test_total", "edit "+want)
			}
		})
	}
}

// withSite gives a project a folder of packages, in which .pth files count.
func (p *patientProject) withSite(files ...string) string {
	site := filepath.Join(tempDir(p.t), "site-packages")
	writeFiles(p.t, site, append(files, "sitecustomize.py", fmt.Sprintf("import site\nsite.addsitedir(%q)\n", site))...)
	p.env = append(p.env, "PYTHONPATH="+pluginFolder()+":"+site)
	return site
}

func TestDiagnoseRunsTheOldCodeHoweverItIsInstalled(t *testing.T) {
	const finder = "import sys, importlib.util as u\nclass Finder:\n    def find_spec(name, *_):\n" +
		"        return u.spec_from_file_location(name, %q) if name == 'shop' else None\nsys.meta_path.append(Finder)\n"
	for _, install := range []string{"path", "finder", "copy"} {
		t.Run(install, func(t *testing.T) {
			p := newPatient(t, plainPytests(t)[2], "src/shop.py", prices, "test_shop.py", pricesTest)
			source, broken := filepath.Join(p.dir, "src", "shop.py"), strings.Replace(prices, "10", "20", 1)
			site := p.withSite(map[string][]string{
				"path":   {"shop.pth", filepath.Dir(source)},
				"finder": {"shop.pth", "import shop_editable", "shop_editable.py", fmt.Sprintf(finder, source)},
				"copy":   {"shop.py", prices},
			}[install]...)
			p.pytest(0)
			want := "edit src/shop.py:2"
			if writeFiles(t, p.dir, "src/shop.py", broken); install == "copy" {
				writeFiles(t, site, "shop.py", broken)
				want = "unknown"
			}
			p.pytest(1)
			p.diagnose("test_total", want)
		})
	}
}

func TestDiagnoseNamesAnUpgradedPackage(t *testing.T) {
	p := newPatient(t, plainPytests(t)[2], "test_shop.py", pricesTest, "other.py", "")
	site := p.withSite("shop.py", prices, "shop-1.0.dist-info/METADATA", "Name: shop\n")
	p.pytest(0)
	must(t, os.Rename(filepath.Join(site, "shop-1.0.dist-info"), filepath.Join(site, "shop-2.0.dist-info")))
	writeFiles(t, site, "shop.py", strings.Replace(prices, "10", "200", 1))
	writeFiles(t, p.dir, "other.py", "x = 1\n")
	p.pytest(1)
	p.diagnose("test_total", "not-the-code shop 1.0 2.0")
}

func TestDiagnoseDoesNotTakeAFaultOfTheCopyForTheCause(t *testing.T) {
	test := "import os\n" + strings.Replace(pricesTest, "assert", "assert os.path.exists('.git')\n    assert", 1)
	p := newPatient(t, plainPytests(t)[2], "shop.py", prices, "test_shop.py", test)
	p.pytest(0)
	writeFiles(t, p.dir, "shop.py", strings.Replace(prices, "10", "20", 1))
	p.pytest(1)
	p.diagnose("test_total", "unknown")
}

func TestDiagnoseOrder(t *testing.T) {
	const tests = "import os\n\n\ndef test_one():\n    %s\n\n\ndef test_two():\n    pass\n\n\n" +
		"def test_three():\n    %s\n"
	const set, other = "os.environ['A'] = '1'", "os.environ['B'] = '1'"
	for name, c := range map[string]struct{ one, three, late, check, args, want string }{
		"a file left behind": {"open('left', 'w').close()", "pass", "", "not os.path.exists('left')", "",
			"test_a.py::test_one"},
		"two": {set, other, "", "not ('A' in os.environ and 'B' in os.environ)", "",
			"test_a.py::test_one test_a.py::test_three"},
		"import": {"pass", "pass", set, "'A' not in os.environ", "", "test_z.py"},
		"xdist":  {"pass", set, "", "'A' not in os.environ", "-p xdist.plugin -n1", "test_a.py::test_three"},
		"needs":  {set, "pass", "", "'A' in os.environ", "", "test_a.py::test_one"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPatient(t, os.Getenv("RECORDING_VENV"), "test_a.py", fmt.Sprintf(tests, c.one, c.three),
				"test_m.py", "import os\n\n\ndef test_victim():\n    assert "+c.check+"\n",
				"test_z.py", "import os\n"+c.late+"\ndef test_late():\n    pass\n")
			status := 1
			if name == "needs" {
				p.pytest(0)
				p.pytest(1, "test_m.py")
				status = 0
			} else {
				p.pytest(1, strings.Fields(c.args)...)
				_ = os.Remove(filepath.Join(p.dir, "left"))
			}
			found := p.diagnose("test_victim", "order "+c.want)
			expectExit(t, p.command(binary, "rerun", "test_victim"), 1)
			_ = os.Remove(filepath.Join(p.dir, "left"))
			expectExit(t, p.command("sh", "-c", found.Command), status)
		})
	}
}

func TestARerunKeepsTheOrderThatWasDiagnosed(t *testing.T) {
	const seeded = "import os\n\n\ndef pytest_cmdline_main(config):\n" +
		"    config.option.randomly_seed = int(os.environ.get('SEED', 0))\n"
	const workers = "PYTEST_XDIST_AUTO_NUM_WORKERS="
	pytest, err := exec.LookPath("pytest")
	must(t, err)
	// The first run is unlucky. By themselves, the later ones would part the two tests or swap them.
	for name, c := range map[string]struct{ addopts, args, unlucky, lucky string }{
		"shuffled":               {"", "-p randomly", "SEED=2", "SEED=1"},
		"shuffled, in addopts":   {"-p randomly --randomly-seed=1", "", "SEED=2", "SEED=1"},
		"in workers":             {"", "-p xdist -n auto", workers + "1", workers + "2"},
		"in workers, in addopts": {"-p xdist.plugin -n auto", "", workers + "1", workers + "2"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPatient(t, filepath.Dir(filepath.Dir(pytest)), "conftest.py", seeded,
				"test_a.py", "import os\n\n\ndef test_one():\n    os.environ['A'] = '1'\n",
				"test_m.py", "import os\n\n\ndef test_victim():\n    assert 'A' not in os.environ\n")
			writeFiles(t, p.dir, "pytest.ini", "[pytest]\naddopts = "+c.addopts+"\n")
			p.env = append(p.env, c.unlucky)
			p.pytest(1, strings.Fields(c.args)...)
			found := p.diagnose("test_victim", "order test_a.py::test_one")
			p.env = append(p.env, c.lucky)
			expectExit(t, p.command("sh", "-c", "pytest -p no:cacheprovider "+c.args), 0)
			for range 2 { // A rerun in a series of its own would have lost the finding.
				p.witnessed(p.command(binary, "rerun", "test_victim"), 1)
			}
			expectExit(t, p.command("sh", "-c", found.Command), 1)
		})
	}
}

func TestDiagnoseChance(t *testing.T) {
	// The tally is outside the project, so every third run fails, whatever the code.
	tally := filepath.Join(tempDir(t), "tally")
	p := newPatient(t, plainPytests(t)[2], "other.py", "", "test_luck.py", fmt.Sprintf("def test_luck():\n"+
		"    with open(%q, 'a') as f:\n        f.write('x')\n        assert f.tell() %% 3 != 2\n", tally))
	p.pytest(0)
	writeFiles(t, p.dir, "other.py", "x = 1\n")
	p.pytest(1)
	if found := p.diagnose("test_luck", "random"); found.Runs != 20 || found.Failures != 7 {
		t.Errorf("%d of %d", found.Failures, found.Runs)
	}
}

func TestDiagnoseLeavesNothingWhenItIsEnded(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newPatient(t, plainPytests(t)[2], "test_slow.py", "import os, subprocess\n\n\ndef test_slow():\n"+
				"    assert 'CHILD' in os.environ\n"+
				"    subprocess.run(['sh', '-c', 'echo $$ > $CHILD; exec sleep 100'])\n")
			p.pytest(1)
			defer p.untouched()()
			file, child := filepath.Join(tempDir(t), "child"), 0
			command := p.command(binary, "diagnose", "test_slow")
			command.Env = append(command.Env, "CHILD="+file)
			must(t, command.Start())
			await(p.t, "the test", func() bool {
				text, _ := os.ReadFile(file)
				child, _ = strconv.Atoi(strings.TrimSpace(string(text)))
				return child > 0
			})
			must(t, command.Process.Signal(signal))
			if _ = command.Wait(); signal == syscall.SIGINT && command.ProcessState.ExitCode() != 130 {
				t.Error(command.ProcessState)
			}
			await(p.t, "the end of the test's child, and of the copy", func() bool {
				left, _ := filepath.Glob(filepath.Join(p.temp, "pytest-report-lsp*"))
				return !process.Alive(child, time.Now()) && len(left) == 0
			})
		})
	}
}

func TestDiagnoseRefusesOtherRunnersAndSweepsOldCopies(t *testing.T) {
	p := newPatient(t, "", "go.mod", "module shop\n",
		"shop_test.go", "package shop\n\nfunc TestTotal(t *testing.T) {}\n",
		"junit.xml", `<testsuite><testcase classname="shop" name="TestTotal"><failure/></testcase></testsuite>`)
	left := filepath.Join(p.temp, "pytest-report-lsp-diagnose-1-1-1") // No process of today began in 1970.
	writeFiles(t, left, "copy/shop.py", "")
	out := expectExit(t, p.command(binary, "diagnose", "TestTotal"), 2)
	if _, err := os.Stat(left); err == nil || !strings.Contains(out, "only for tests that pytest") {
		t.Error(err, out)
	}
}
