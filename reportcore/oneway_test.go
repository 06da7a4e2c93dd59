package reportcore

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/view"
)

// These tests hold the ways into a snapshot to one answer. Their seeds are fixed, so a failure can be had again.

// sample is a made-up run of the tests of test_a.py.
type sample struct {
	start    time.Time
	names    []string
	messages []string // empty for a pass
}

const sampleTests = 16

func sampleSource() (text string) {
	for i := range sampleTests {
		text += fmt.Sprintf("def test_%d():\n    pass\n", i)
	}
	return text
}

// randomSample is now and then a subset, and now and then an outage.
func randomSample(random *rand.Rand, start time.Time) (s sample) {
	s.start = start
	subset, outage := random.IntN(4) == 0, random.IntN(4) == 0
	for i := range sampleTests {
		if subset && i > 0 && random.IntN(2) == 0 {
			continue
		}
		message := ""
		if outage && i < 12 {
			message = "ConnectionError: refused"
		} else if random.IntN(5) == 0 {
			message = fmt.Sprint("assert 1 == ", i)
		}
		s.names, s.messages = append(s.names, fmt.Sprint("test_", i)), append(s.messages, message)
	}
	return s
}

// logLines are those of the plugin's log, from this process.
func (s sample) logLines() []string {
	host, _ := os.Hostname()
	at := float64(s.start.UnixMicro()) / 1e6
	lines := []string{
		fmt.Sprintf(`{"$report_type":"SessionStart","start":%f,"host":%q,"pid":%d,"environment":"py"}`, at, host, os.Getpid()),
		fmt.Sprintf(`{"$report_type":"CollectionFinish","tests":%d}`, len(s.names)),
	}
	for i, name := range s.names {
		outcome := `"passed"`
		if s.messages[i] != "" {
			outcome = fmt.Sprintf(`"failed","longrepr":"E   %s"`, s.messages[i])
		}
		lines = append(lines, fmt.Sprintf(`{"$report_type":"TestReport","nodeid":"test_a.py::%s","when":"call","outcome":%s}`, name, outcome))
	}
	return append(lines, `{"$report_type":"SessionFinish","exitstatus":1}`)
}

func (s sample) log() string { return strings.Join(s.logLines(), "\n") + "\n" }

func (s sample) junit() string {
	text := fmt.Sprintf(`<testsuite name="pytest" timestamp=%q>`, s.start.Format(time.RFC3339Nano))
	for i, name := range s.names {
		text += fmt.Sprintf(`<testcase classname="test_a" name=%q>`, name)
		if s.messages[i] != "" {
			text += "<failure>E   " + s.messages[i] + "</failure>"
		}
		text += "</testcase>"
	}
	return text + "</testsuite>"
}

// writeAs writes a file as the sample's run did.
func (s sample) writeAs(t *testing.T, path, text string) {
	writeFile(t, path, text)
	if err := clock.SetFileTime(path, s.start.Add(time.Second)); err != nil {
		t.Fatal(err)
	}
}

// wording is what a user reads of a snapshot's tests.
func wording(s *snapshot.Snapshot) (lines []string) {
	v := view.New(s)
	for _, test := range s.Tests {
		row := v.Row(test)
		lines = append(lines, fmt.Sprintln(row.Name, row.Line, row.Status, row.InRun, row.Badge, row.Trend, row.Snippet))
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprintf("%+v", s.Summary))
}

// logged is a project whose runs are in the plugin's logs.
type logged struct {
	*testing.T
	*Workspace
	logs string
}

func newLogged(t *testing.T) *logged {
	w, write := openIn(t)
	write("test_a.py", sampleSource())
	return &logged{t, w, filepath.Join(w.config.Folders[0], "reports")}
}

func (p *logged) pathOf(s sample) string {
	return filepath.Join(p.logs, s.start.UTC().Format("log-20060102T150405.jsonl"))
}

// fresh is what a new process shows.
func (p *logged) fresh() *snapshot.Snapshot {
	if err := p.Close(); err != nil {
		p.Fatal(err)
	}
	w := Open(p.config)
	loaded := mustLoad(p.T, w)
	if err := w.Close(); err != nil {
		p.Fatal(err)
	}
	return loaded
}

func TestTheLiveViewEqualsAFreshLoadAtEveryPrefix(t *testing.T) {
	for seed := range uint64(6) {
		random, p := rand.New(rand.NewPCG(seed, 1)), newLogged(t)
		for earlier := random.IntN(5); earlier > 0; earlier-- {
			s := randomSample(random, clock.Now().Add(-time.Duration(earlier)*time.Minute))
			s.writeAs(t, p.pathOf(s), s.log())
			mustLoad(t, p.Workspace)
		}
		s := randomSample(random, clock.Now())
		text, running := s.log(), 0
		for end := len(s.logLines()[0]) + 1; ; end = min(end+1+random.IntN(400), len(text)) {
			writeFile(t, p.pathOf(s), text[:end])
			live := mustLoad(t, p.Workspace)
			if diff := cmp.Diff(wording(p.fresh()), wording(live)); diff != "" {
				t.Fatalf("seed %d, after %d bytes, -fresh +live:\n%s", seed, end, diff)
			}
			if running += live.Summary.Running.Runs; end == len(text) {
				break
			}
		}
		if running == 0 {
			t.Errorf("seed %d: the run was never seen going on", seed)
		}
	}
}

func TestAnOutageReadsTheSameDuringItsRunAndAfter(t *testing.T) {
	p := newLogged(t)
	run := func(minutesAgo int, failing int, message string) (s sample) {
		s.start = clock.Now().Add(-time.Duration(minutesAgo) * time.Minute)
		for i := range sampleTests {
			s.names, s.messages = append(s.names, fmt.Sprint("test_", i)), append(s.messages, "")
			if i < failing {
				s.messages[i] = message
			}
		}
		return s
	}
	for _, s := range []sample{run(3, 1, "assert 1 == 2"), run(2, 0, "")} {
		s.writeAs(t, p.pathOf(s), s.log())
	}
	outage := run(0, 12, "ConnectionError: refused")
	lines := outage.logLines()
	for _, count := range []int{len(lines) - 1, len(lines)} {
		writeFile(t, p.pathOf(outage), strings.Join(lines[:count], "\n")+"\n")
		loaded := mustLoad(t, p.Workspace)
		if badge := view.Badge(loaded.Notable[0]); badge != "new failure" || loaded.Summary.Running.Runs != len(lines)-count {
			t.Errorf("after %d of %d lines, %s reads %q", count, len(lines), loaded.Notable[0].Name, badge)
		}
	}
}

func TestAFolderIsTheSameExploredAsOpened(t *testing.T) {
	for seed := range uint64(12) {
		random, e := rand.New(rand.NewPCG(seed, 2)), newExplorable(t, "")
		e.write("test_a.py", sampleSource())
		builds := []string{""}
		if seed%2 == 1 {
			builds = []string{"2024-03-01", "2024-03-02", "2024-03-03"}
		}
		start := clock.Now().Add(-time.Hour)
		for _, build := range builds {
			for _, environment := range []string{"py311", "py312"}[:1+seed/2%2] {
				start = start.Add(time.Minute)
				s, folder := randomSample(random, start), filepath.Join(e.root, "reports", build, environment)
				// One run can write both files.
				files := 1 + seed/4
				if files&1 != 0 {
					s.writeAs(t, filepath.Join(folder, "junit.xml"), s.junit())
				}
				if files&2 != 0 {
					s.writeAs(t, filepath.Join(folder, "log.jsonl"), strings.Replace(s.log(), `"py"`, strconv.Quote(environment), 1))
				}
			}
		}
		explored, restored := e.explore().Explored, e.restart().Explored
		t.Setenv("XDG_CONFIG_HOME", t.TempDir())
		w := Open(Config{Folders: []string{e.root}})
		w.Survey(t.Context())
		opened := mustLoad(t, w)
		// Only a project has code.
		opened.Summary.Stale, opened.Summary.Outdated = false, 0
		opened.Decide()
		for _, other := range []*snapshot.Snapshot{explored, restored} {
			if diff := cmp.Diff(wording(opened), wording(other)); diff != "" || len(opened.Tests) == 0 {
				t.Errorf("seed %d, -opened +explored:\n%s", seed, diff)
			}
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
