package reportcore

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/gate"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/clock/clocktest"
)

// logProject is a project of one test, to which the pytest plugin's logs are added.
type logProject struct {
	*testing.T
	*Workspace
	dir  string
	runs int
}

func newLogProject(t *testing.T) *logProject {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	p := &logProject{T: t, dir: t.TempDir()}
	p.Workspace = Open(Config{Folders: []string{p.dir}})
	t.Cleanup(func() { _ = p.Close() })
	p.write("test_a.py", "def test_a():\n    assert 1\n")
	return p
}

func (p *logProject) write(name, text string) {
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		p.Fatal(err)
	}
	clocktest.AwaitFileClock()
}

func (p *logProject) load() *snapshot.Snapshot {
	loaded, err := p.Load(p.Context(), nil)
	if err != nil {
		p.Fatal(err)
	}
	return loaded
}

// goingOn is the exit status of a run that has not ended.
const goingOn = -1

func (p *logProject) run(outcome string, planned, exitStatus int) *snapshot.Snapshot {
	host, _ := os.Hostname()
	text := fmt.Sprintf(`{"$report_type":"SessionStart","start":%f,"host":%q,"pid":%d,"environment":"py312"}
{"$report_type":"CollectionFinish","tests":%d}
{"$report_type":"TestReport","nodeid":"test_a.py::test_a","when":"call","outcome":%q,"longrepr":"E   no"}
`, float64(clock.Now().UnixMicro())/1e6, host, os.Getpid(), planned, outcome)
	if exitStatus != goingOn {
		text += fmt.Sprintf(`{"$report_type":"SessionFinish","exitstatus":%d}`+"\n", exitStatus)
	}
	p.runs++
	clocktest.AwaitFileClock()
	p.write(fmt.Sprintf(".pytest_cache/d/report-lsp/20270102-030405-%06d-py312.jsonl", p.runs), text)
	return p.load()
}

func TestOnlyARunThatDidNotEndByItselfIsInterrupted(t *testing.T) {
	for name, c := range map[string]struct {
		outcome     string
		exitStatus  int
		interrupted bool
	}{
		"-x":                         {"failed", 1, false},
		"Ctrl-C":                     {"failed", 2, true},
		"pytest.exit with a success": {"passed", 0, true},
		"pytest.exit with a failure": {"passed", 1, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := gate.Gate{}.Apply(newLogProject(t).run(c.outcome, 2, c.exitStatus))
			if s.Summary.Interrupted != c.interrupted || len(s.Reports[0].Whole) > 0 {
				t.Errorf("%+v, whole runs %v", s.Summary, s.Reports[0].Whole)
			}
		})
	}
}

func TestABaselineDoesNotPassARunThatStoppedAtAnOldFailure(t *testing.T) {
	p := newLogProject(t)
	gate := gate.Gate{Baseline: p.run("failed", 1, 1)}
	if s := gate.Apply(p.run("failed", 2, 1)); s.Blocks(s.Notable[0]) || !s.Summary.Interrupted {
		t.Errorf("%+v %v", s.Summary, s.Differences)
	}
}

func TestAFailureKeepsItsBlameWhileItRunsAgain(t *testing.T) {
	p := newLogProject(t)
	p.run("passed", 1, 0)
	p.write("test_a.py", "def test_a():\n    assert 0\n")
	want := p.run("failed", 1, 1).Notable[0].Breakage
	if s := p.run("failed", 1, goingOn); want == nil || s.Summary.Running.Runs == 0 || s.Notable[0].Breakage == nil {
		t.Errorf("before %v, now %v", want, s.Notable[0].Breakage)
	}
}

func TestHistoryIsForgottenWhileARunGoesOn(t *testing.T) {
	p := newLogProject(t)
	p.run("passed", 1, 0)
	p.run("failed", 1, 1)
	p.Forget(Forgetting{Test: p.run("failed", 1, goingOn).Notable[0], History: true})
	if s := p.load(); len(s.Notable) != 1 || len(s.Notable[0].History) != 1 {
		t.Errorf("%+v", s.Notable[0])
	}
}

func TestBuildsKeepTheirDurations(t *testing.T) {
	p := newLogProject(t)
	p.write("2024-03-01/junit.xml", `<testsuite name="pytest"><testcase classname="test_a" name="test_a" time="9"/></testsuite>`)
	p.Survey(p.Context())
	if test := p.load().Tests[0]; test.Report.Build != "2024-03-01" || !test.Run().Timed {
		t.Errorf("build %q, run %+v", test.Report.Build, test.Run())
	}
}

func TestAFixIsJudgedWhileItsRunGoesOn(t *testing.T) {
	p := newLogProject(t)
	p.run("passed", 1, 0)
	p.write("shop.py", "broken = True\n")
	p.run("failed", 1, 1)
	p.write("shop.py", "broken = False\n")
	if s := p.run("passed", 1, goingOn); s.Summary.Running.Runs == 0 || s.Summary.Failed != 0 {
		t.Errorf("%+v", s.Summary)
	}
}
