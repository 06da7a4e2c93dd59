//go:build e2e && unix

// These tests run real pytests with the plugin, and read its logs as the server does.
package pytest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/result"
)

type project struct {
	*testing.T
	venv, dir, cwd string
	env            []string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachPytest runs a test on a fresh project with each environment that .ci/plugin-tools made.
func eachPytest(t *testing.T, test func(*project)) {
	t.Parallel()
	venvs := filepath.SplitList(os.Getenv("PLUGIN_VENVS"))
	if len(venvs) == 0 {
		t.Fatal("PLUGIN_VENVS is not set: source .ci/plugin-tools")
	}
	for _, venv := range venvs {
		t.Run(filepath.Base(venv), func(t *testing.T) {
			t.Parallel()
			p := &project{T: t, venv: venv, dir: t.TempDir()}
			if err := txtar.Write(must(txtar.ParseFile("testdata/project.txtar")), p.dir); err != nil {
				t.Fatal(err)
			}
			test(p)
		})
	}
}

// pytest returns the output of a run, which must end with the status given.
func (p *project) pytest(status int, arguments string) string {
	p.Helper()
	command := exec.Command(filepath.Join(p.venv, "bin", "pytest"), strings.Fields(arguments)...)
	command.Dir = filepath.Join(p.dir, p.cwd)
	command.Env = append(p.env, "PYTHONPATH="+must(os.Getwd()), "PYTEST_ADDOPTS=-p pytest_report_lsp.plugin")
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status {
		p.Fatalf("pytest %s ended with %d, want %d\n%s", arguments, got, status, output)
	}
	return string(output)
}

func (p *project) logs() []string {
	return must(filepath.Glob(filepath.Join(p.dir, ".pytest_cache/d/report-lsp/*.jsonl")))
}

func read(path string) *result.Run { return must(format.Read(must(os.ReadFile(path)))) }

// record runs pytest, and reads the one log that it added.
func (p *project) record(status int, arguments string) *result.Run {
	p.Helper()
	before := len(p.logs())
	output := p.pytest(status, arguments)
	if len(p.logs()) != before+1 {
		p.Fatalf("pytest %s left %v\n%s", arguments, p.logs(), output)
	}
	return read(p.logs()[before])
}

func (p *project) expect(run *result.Run, want map[string]string) {
	p.Helper()
	got := map[string]string{}
	for _, c := range run.Cases {
		got[c.Name] += c.Status.String() + strings.Repeat("+", int(c.Retries))
	}
	if diff := cmp.Diff(want, got); diff != "" || run.Problems != nil {
		p.Error(diff, run.Problems)
	}
}

func named(run *result.Run, name string) result.Case {
	for _, c := range run.Cases {
		if result.Function(c.Name) == name {
			return c
		}
	}
	panic("no case is named " + name)
}

var everything = map[string]string{
	"test_pass": "passed", "test_setup": "error", "test_teardown": "error", "test_both": "failed",
	"test_chain": "failed", `test_sides[a::"b"]`: "failed", "test_caught": "failed", "test_skip": "skipped",
	"test_xfail": "xfailed", "test_xpass": "xpassed", "test_strict": "failed", "test_third_try": "passed++",
	"test_never": "failed++", "test_subtests": "failed", result.CollectionError: "error",
	result.ModuleSkipped: "skipped",
}

func TestEveryOutcome(t *testing.T) {
	eachPytest(t, func(p *project) {
		for log, options := range map[string]string{"log.jsonl": "", "log.jsonl.gz": "-n2"} {
			run := p.record(1, "--continue-on-collection-errors --report-log="+log+" "+options)
			p.expect(run, everything)
			p.expect(read(filepath.Join(p.dir, log)), everything)
			if run.Rootdir != p.dir || run.Planned != 14 || run.Subset || run.Unfinished || run.Interrupted ||
				run.Process == 0 || run.Host == "" || run.Elapsed <= 0 || run.Starting != "" || run.Failure != "" ||
				len(run.Ends) != len(run.Cases) || slices.Min(run.Ends) <= 0 || slices.Max(run.Ends) > run.Elapsed ||
				slices.Contains(run.Workers, "gw1") != (options != "") {
				p.Errorf("%s: %+v", options, run)
			}
			sides := named(run, "test_sides").Extra
			if sides.Class != "TestA::TestInner" || !strings.HasSuffix(sides.Actual, "same\nleft") ||
				!strings.HasSuffix(sides.Expected, "same\nright") ||
				!strings.Contains(sides.Output, "printed") || !strings.Contains(sides.Output, "logged") {
				p.Errorf("%s: %+v", options, sides)
			}
			first, why := named(run, "test_both").Extra.Headline, named(run, "test_skip").Message
			if !strings.Contains(first, "in the call") || why != "not now" {
				p.Error(first, why)
			}
			both, parts := named(run, "test_both").Message, named(run, "test_subtests").Message
			if named(run, "test_caught").Extra.Actual != "" || !strings.Contains(both, "in the call") ||
				!strings.Contains(both, "OSError: in teardown") ||
				!strings.Contains(parts, "part 0") || !strings.Contains(parts, "part 1") {
				p.Errorf("%s: %+v", options, run.Cases)
			}
		}
		must(os.Stat(filepath.Join(p.dir, ".pytest_cache/.gitignore")))
		if mode := must(os.Stat(p.logs()[0])).Mode(); mode != 0o600 {
			p.Error(mode)
		}
	})
}

func TestTracebacksAreAsPytestPrintsThem(t *testing.T) {
	eachPytest(t, func(p *project) {
		for _, style := range []string{"auto", "long -l", "short -l", "native"} {
			run := p.record(1, "tests/test_a.py::test_chain --junitxml=out.xml --tb="+style)
			diff := cmp.Diff(read(filepath.Join(p.dir, "out.xml")).Cases[0].Message, run.Cases[0].Message)
			if diff != "" || !run.Subset {
				p.Error(style, run.Subset, diff)
			}
		}
	})
}

func TestRunsThatEndBadly(t *testing.T) {
	eachPytest(t, func(p *project) {
		const ends = "ends/test_ends.py::test_first ends/test_ends.py::test_"
		p.expect(p.record(1, ends+"sees_failure"),
			map[string]string{"test_first": "failed", "test_sees_failure": "passed"})
		p.expect(p.record(1, ends+"kill -n1 --max-worker-restart=0"),
			map[string]string{"test_first": "failed", "test_kill": "failed"})
		killed, stopped := p.record(-1, ends+"kill"), p.record(2, ends+"interrupt")
		p.expect(killed, map[string]string{"test_first": "failed"})
		p.expect(stopped, map[string]string{"test_first": "failed"})
		if !killed.Unfinished || !killed.Interrupted || stopped.Unfinished || !stopped.Interrupted ||
			killed.Starting != "ends/test_ends.py::test_kill" {
			p.Errorf("%+v\n%+v", killed, stopped)
		}
		for arguments, status := range map[string]int{" -x": 1, " -x -n1": 2} {
			const three = "tests/test_a.py::test_never tests/test_a.py::test_setup tests/test_a.py::test_pass"
			if run := p.record(status, three+arguments); run.Interrupted || status == 1 && !run.StoppedAtFailure {
				p.Errorf("%s: %+v", arguments, run)
			}
		}
		c := p.record(4, "bad").Cases[0]
		if c.Suite != "bad/conftest.py" || c.Name != result.CollectionError ||
			!strings.Contains(c.Message, "conftest.py:2: in <module>\n    import no_such_module\nE   ModuleNotFoundError") {
			p.Errorf("%+v", c)
		}
	})
}

func TestWhatIsNotRecorded(t *testing.T) {
	eachPytest(t, func(p *project) {
		const test = " tests/test_a.py::test_pass"
		p.pytest(0, "--collect-only"+test)
		p.pytest(0, "--setup-only"+test)
		p.pytest(0, "-p no:cacheprovider"+test)
		p.pytest(4, "no_such_file.py")
		p.pytest(5, "-k nothing"+test)
		p.env = []string{"PYTEST_REPORT_LSP_OFF=1"}
		p.pytest(0, test)
		p.env = nil
		// Not even root can make a folder under a file.
		output := p.pytest(0, "-o cache_dir=pytest.ini/cache"+test)
		if strings.Contains(output, "report-lsp/") || len(p.logs()) > 0 {
			p.Error(output, p.logs())
		}
		p.expect(p.record(0, "-p pytester ends/test_nested.py"),
			map[string]string{"test_nested": "passed", "test_child": "passed"})
	})
}

func TestLogsAreAtTheRootdirAndBounded(t *testing.T) {
	eachPytest(t, func(p *project) {
		p.cwd, p.env = "tests", []string{"TOX_ENV_DIR=" + p.TempDir(), "TOX_ENV_NAME=py3/lowest"}
		run := p.record(0, "test_a.py::test_pass")
		if run.Environment != "py3/lowest" || !strings.HasSuffix(p.logs()[0], "-py3_lowest.jsonl") {
			p.Error(run.Environment, p.logs())
		}
		folder := filepath.Dir(p.logs()[0])
		for i := range 60 {
			_ = must(os.Create(filepath.Join(folder, fmt.Sprintf("20000101-0000%02d.jsonl", i)))).Close()
		}
		p.pytest(0, "test_a.py::test_pass")
		if logs := p.logs(); len(logs) != 50 || filepath.Base(logs[0]) != "20000101-000012.jsonl" {
			p.Error(logs)
		}
	})
}

func TestWhyARunEnded(t *testing.T) {
	type ending struct {
		Failure             string
		Interrupted, Subset bool
	}
	eachPytest(t, func(p *project) {
		p.dir = filepath.Join(p.dir, "endings")
		for _, c := range []struct {
			how, arguments string
			status         int
			want           ending
		}{
			{"exit", "", 2, ending{"pytest.exit: no database", true, false}},
			{"configure", "", 2, ending{"pytest.exit: no licence", true, true}},
			{"interrupt", "", 2, ending{"", true, false}},
			{"internal", "", 3, ending{"OSError: a hook broke", true, false}},
			{"late", "", 1, ending{"pytest exited with status 1, though no test failed", false, false}},
			{"shard", "-n1", 0, ending{"", false, true}},
			{"", "-k one", 0, ending{"", false, true}},
			{"", "test_two.py", 0, ending{}},
		} {
			p.env = []string{"HOW=" + c.how}
			run := p.record(c.status, c.arguments)
			if diff := cmp.Diff(c.want, ending{run.Failure, run.Interrupted, run.Subset}); diff != "" {
				p.Error(c.how, c.arguments, diff)
			}
		}
	})
}

func TestComparisonsAndMessagesAreBounded(t *testing.T) {
	eachPytest(t, func(p *project) {
		run := p.record(1, "sides --no-summary")
		p.expect(run, map[string]string{
			"test_caught": "passed", "test_expected": "xfailed", "test_nothing_was_asked": "passed",
			"test_cleared": "failed", "test_vast": "failed", "test_long": "failed", "test_many_lines": "failed",
		})
		cleared, vast := named(run, "test_cleared").Extra.Actual, named(run, "test_vast").Extra.Actual
		if cleared != "[{'id': 1}, Watched()]" || !strings.HasPrefix(vast, "[1,\n") {
			p.Errorf("%q and %.100q", cleared, vast)
		}
		for _, name := range []string{"test_long", "test_many_lines"} {
			if text := named(run, name).Extra.Headline; !strings.Contains(text, "first") || !strings.HasSuffix(text, "last") {
				p.Errorf("%s: %.100q", name, text)
			}
		}
		if size := must(os.Stat(p.logs()[0])).Size(); size > 500_000 {
			p.Errorf("the log has %d bytes", size)
		}
	})
}

func TestFilesOutsideTheRootdir(t *testing.T) {
	eachPytest(t, func(p *project) {
		p.dir, p.cwd = filepath.Join(p.dir, "config"), ".."
		const options = "-c config/pytest.ini --import-mode=importlib "
		var got []string
		run := p.record(1, options+"--continue-on-collection-errors twins/one twins/two")
		for _, c := range run.Cases {
			got = append(got, fmt.Sprint(c.Suite, " ", c.Status))
		}
		want := []string{
			"../twins/two/test_syntax.py error", "../twins/one/test_same.py failed", "../twins/two/test_same.py passed",
		}
		if diff := cmp.Diff(want, got); diff != "" || run.Interrupted {
			p.Error(diff, run.Interrupted)
		}
		// A syntax error is a failure, though pytest calls it an interruption.
		if run := p.record(2, options+"twins/two"); run.Interrupted || !run.Subset || len(run.Cases) != 1 {
			p.Errorf("%+v", run)
		}
	})
}

func TestTheProjectsOwnerOwnsTheLog(t *testing.T) {
	eachPytest(t, func(p *project) {
		owner := os.Getuid()
		if owner == 0 {
			owner = 4321
			must(0, os.Chown(p.dir, owner, owner))
		}
		p.record(0, "tests/test_a.py::test_pass")
		for path := p.logs()[0]; path != p.dir; path = filepath.Dir(path) {
			if got := must(os.Stat(path)).Sys().(*syscall.Stat_t).Uid; int(got) != owner {
				p.Errorf("%s belongs to %d", path, got)
			}
		}
	})
}
