package reportcore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/gate"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/clock/clocktest"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

const threeTests = "def test_a(): pass\ndef test_b(): pass\ndef test_c(): pass\n"

// logOf is a log of this process, with results such as "a passed".
func logOf(environment string, exitStatus int, results ...string) string {
	host, _ := os.Hostname()
	text := fmt.Sprintf(`{"$report_type":"SessionStart","start":%f,"host":%q,"pid":%d,"environment":%q}`+"\n",
		float64(clock.Now().UnixMicro())/1e6, host, os.Getpid(), environment)
	for _, each := range results {
		name, outcome, _ := strings.Cut(each, " ")
		for _, phase := range [][2]string{{"call", outcome}, {"teardown", "passed"}} {
			text += fmt.Sprintf(`{"$report_type":"TestReport","nodeid":"test_a.py::test_%s","when":%q,"outcome":%q}`+"\n", name, phase[0], phase[1])
		}
	}
	if exitStatus != goingOn {
		text += fmt.Sprintf(`{"$report_type":"SessionFinish","exitstatus":%d}`+"\n", exitStatus)
	}
	return text
}

func (p *logProject) runIn(environment string, exitStatus int, results ...string) *snapshot.Snapshot {
	p.runs++
	text := logOf(environment, exitStatus, slices.DeleteFunc(slices.Clone(results), func(s string) bool { return s == "-k" })...)
	if slices.Contains(results, "-k") {
		text = strings.Replace(text, `"start"`, `"subset":true,"start"`, 1)
	}
	clocktest.AwaitFileClock()
	p.write(fmt.Sprintf(".pytest_cache/d/report-lsp/20270102-030405-%06d-%s.jsonl", p.runs, environment), text)
	return p.load()
}

func TestAPassKeepsItsMarkThroughPartialRuns(t *testing.T) {
	p := newLogProject(t)
	expect := func(s *snapshot.Snapshot, want string) {
		t.Helper()
		if got := fmt.Sprint(view.New(s).PassingLines(filepath.Join(s.Folders[0].Path, "test_a.py"))); got != want {
			t.Errorf("the lines and the stale ones are %s, want %s", got, want)
		}
	}
	p.write("test_a.py", threeTests)
	p.runIn("py312", 1, "a passed", "b failed", "c passed")
	expect(p.runIn("py312", 1, "-k", "b failed"), "[0 2] []")
	p.write("shop.py", "price = 1\n")
	expect(p.runIn("py312", 0, "-k", "b passed"), "[0 1 2] [0 2]")
	p.runIn("py312", 1, "-k", "a failed", "c skipped")
	expect(p.runIn("py312", 0, "-k", "b passed"), "[1] []")
}

func TestAPluginRunKeepsItsLabelAndItsIDs(t *testing.T) {
	p := newLogProject(t)
	var ids []string
	for _, exitStatus := range []int{goingOn, 1, 1, goingOn} {
		s := p.runIn("py312", exitStatus, "a failed")
		if got, want := s.Notable[0].Report.Label, filepath.Base(p.dir)+"/py312"; got != want {
			t.Errorf("the label is %q, want %q", got, want)
		}
		ids = append(ids, tree.Build(view.New(s), tree.Options{}).Nodes(nil, 0)[0].Children[0].ID)
	}
	if len(slices.Compact(ids)) != 1 {
		t.Errorf("the test has the IDs %q", ids)
	}
}

func TestARunHidesOnlyTheInterruptionThatItReplaces(t *testing.T) {
	for environment, want := range map[string]bool{"py311": false, "py312": true} {
		p := newLogProject(t)
		p.runIn("py311", 2, "a passed")
		if s := p.runIn(environment, goingOn, "a passed"); s.Summary.Running.Runs == 0 || s.Summary.Interrupted != want {
			t.Errorf("during a run in %s: %+v", environment, s.Summary)
		}
	}
}

func TestThePassesSoFarAreCounted(t *testing.T) {
	p := newLogProject(t)
	p.write("test_a.py", threeTests)
	p.runIn("py312", 0, "a passed", "b skipped")
	if s := p.runIn("py312", goingOn, "a passed", "b passed", "c passed").Summary; s.Total != 3 || s.Passed != 3 || s.Skipped != 0 {
		t.Errorf("%+v", s)
	}
}

func TestAGrowingLogInABuildIsLive(t *testing.T) {
	p := newLogProject(t)
	p.write("2024-03-01/log.jsonl", logOf("py312", 0, "a passed"))
	p.Survey(p.Context())
	p.load()
	growing := logOf("py312", goingOn, "a failed")
	p.write("2024-03-02/log.jsonl", growing)
	p.Survey(p.Context())
	if s := p.load(); s.Summary.Running.Runs != 1 || s.Summary.Interrupted || s.Summary.Failed != 1 || len(s.Problems) > 0 {
		t.Errorf("%+v %q", s.Summary, s.Problems)
	}
	p.write("2024-03-02/log.jsonl", growing+`{"$report_type":"SessionFinish","exitstatus":1}`+"\n")
	if s := p.load(); s.Summary.Running.Runs > 0 || s.Summary.Interrupted || s.Notable[0].Report.Build != "2024-03-02" || s.Notable[0].History.Letters(9) != "PF" {
		t.Errorf("after its end: %+v, %+v", s.Summary, s.Notable[0])
	}
}

func TestARunThatLacksManyOfTheBaselinesTestsIsCutShort(t *testing.T) {
	junit := func(passes ...string) string {
		text := `<testsuite name="pytest">`
		for _, name := range passes {
			text += fmt.Sprintf(`<testcase classname="test_a" name="test_%s"/>`, name)
		}
		return text + `<testcase classname="test_a" name="test_a"><failure message="no"/></testcase></testsuite>`
	}
	for name, c := range map[string]struct {
		source      string
		before, now []string
		cutShort    bool
	}{
		"every test ran":         {threeTests, []string{"b", "c"}, []string{"b", "c"}, false},
		"-x":                     {threeTests, []string{"b", "c"}, nil, true},
		"-x near the end":        {threeTests, strings.Fields("b[0] b[1] b[2] b[3] b[4] b[5] b[6] b[7] b[8] c"), strings.Fields("b[0] b[1] b[2] b[3] b[4] b[5] b[6] b[7] b[8]"), true},
		"-x among parameters":    {threeTests, []string{"a[1]", "a[2]"}, nil, true},
		"-x with no checkout":    {"", []string{"b", "c"}, nil, true},
		"the tests were deleted": {threeTests, []string{"d", "e"}, nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newLogProject(t)
			if p.write("test_a.py", c.source); c.source == "" {
				_ = os.Remove(filepath.Join(p.dir, "test_a.py"))
			}
			p.write("junit.xml", junit(c.before...))
			gate := gate.Gate{Baseline: p.load()}
			p.write("junit.xml", junit(c.now...))
			if s := gate.Apply(p.load()); slices.ContainsFunc(s.Notable, s.Blocks) || s.Summary.Interrupted != c.cutShort {
				t.Errorf("%+v %q", s.Summary, s.Problems)
			}
		})
	}
}
