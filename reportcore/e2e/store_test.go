//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/server/fakeeditor"
)

// ledger is a project whose XML report is replaced by run after run.
type ledger struct {
	*testing.T
	dir, state string
	tests      int
	first      time.Time
	freshIDs   bool // no two runs share a parameter id
}

func newLedger(t *testing.T, tests int) ledger {
	l := ledger{t, tempDir(t), t.TempDir(), tests, time.Now().Add(-time.Hour).Truncate(time.Second), false}
	must(t, os.WriteFile(filepath.Join(l.dir, "test_a.py"), []byte("def test_a(n): pass\n"), 0o600))
	return l
}

func (l ledger) env() string             { return "XDG_STATE_HOME=" + l.state }
func (l ledger) start(run int) time.Time { return l.first.Add(time.Duration(run) * time.Second) }

// write puts a run in place whole. Its first case fails in odd runs.
func (l ledger) write(run int) {
	var text strings.Builder
	fmt.Fprintf(&text, `<testsuites><testsuite name="pytest" timestamp="%s">`, l.start(run).Format(time.RFC3339))
	for i := range l.tests {
		failure := ""
		if i == 0 && run%2 == 1 {
			failure = `<failure message="assert 0">assert 0</failure>`
		}
		if l.freshIDs {
			i += run * l.tests
		}
		fmt.Fprintf(&text, `<testcase classname="test_a" name="test_a[%d]">%s</testcase>`, i, failure)
	}
	next := filepath.Join(l.dir, "next")
	must(l.T, os.WriteFile(next, []byte(text.String()+"</testsuite></testsuites>"), 0o600))
	must(l.T, os.Rename(next, filepath.Join(l.dir, "junit.xml")))
}

func (l ledger) command() *exec.Cmd {
	command := exec.CommandContext(l.Context(), binary, "status", l.dir)
	command.Env = append(os.Environ(), l.env())
	return command
}

// recorded returns the start of every run in the store, which must be undamaged.
func (l ledger) recorded() (starts []time.Time) {
	l.Helper()
	kept := store.Open(filepath.Join(l.state, "pytest-report-lsp"), l.dir)
	contents, _ := kept.Read(1000)
	if must(l.T, kept.Flush(time.Minute)); len(kept.Problems()) > 0 {
		l.Fatalf("the store has problems: %q", kept.Problems())
	}
	for _, header := range contents.Headers {
		starts = append(starts, header.Start.Time())
	}
	return starts
}

// expect fails unless the store holds these runs, in order and once each.
func (l ledger) expect(runs int) {
	l.Helper()
	var want []time.Time
	for run := range runs {
		want = append(want, l.start(run))
	}
	if got := l.recorded(); !slices.EqualFunc(got, want, time.Time.Equal) {
		l.Fatalf("the store holds %v, want %d runs", got, runs)
	}
}

// Each server sees only some runs, so what it saves always lacks the others'.
func TestServersAndCommandLineRecordAtOnce(t *testing.T) {
	t.Parallel()
	const runs = 45
	l := newLedger(t, 2000)
	l.write(0)
	must(t, os.WriteFile(filepath.Join(l.dir, "pytest-report-lsp.toml"), []byte("autoRefresh = false"), 0o600))
	servers := []*fakeeditor.Editor{serve(t, l.dir, l.env()), serve(t, l.dir, l.env())}
	random := rand.New(rand.NewPCG(1, 0))
	for run := 1; run < runs; run++ {
		// The number of tests tells which run a server shows.
		l.tests++
		l.write(run)
		var group sync.WaitGroup
		who := 1 + random.IntN(7)
		for i, server := range servers {
			if who>>i&1 == 1 {
				group.Go(func() {
					if err := errors.Join(
						server.Execute(patient(t), "pytestReport.refresh", nil),
						server.Await(patient(t), func(s fakeeditor.State) bool { return s.Loaded() && s.Status.Summary.Total == l.tests }),
					); err != nil {
						t.Error(err)
					}
				})
			}
		}
		if who >= 4 {
			must(t, l.command().Run())
		}
		group.Wait()
	}
	for _, server := range servers {
		shutDown(t, server)
	}
	l.expect(runs)
	if row := status(t, l.dir, l.env())[0]; row.Verdict != "flaky" || row.Trend != "FPFPFPFPFPFP" {
		t.Errorf("%+v", row)
	}
}

func TestKillInTheMiddleOfAWrite(t *testing.T) {
	t.Parallel()
	l := newLedger(t, 40_000)
	// SQLite keeps a journal for as long as a write is under way.
	writing := func() bool {
		paths, _ := filepath.Glob(filepath.Join(l.state, "pytest-report-lsp", "projects", "*.db-journal"))
		return len(paths) > 0
	}
	l.write(0)
	must(t, l.command().Run())
	interrupted := 0
	// A write is over in a few milliseconds, so not every attempt catches one.
	for run := 1; run < 50 && interrupted < 3; run++ {
		l.write(run)
		command, ended := l.command(), make(chan error, 1)
		must(t, command.Start())
		go func() { ended <- command.Wait() }()
		for len(ended) == 0 && !writing() {
			// Nothing announces another process's write, so this polls.
			time.Sleep(10 * time.Microsecond)
		}
		_ = command.Process.Kill()
		if <-ended; writing() {
			interrupted++
		}
		// The lock ended with its holder, and the run is still in the report.
		must(t, l.command().Run())
		l.expect(run + 1)
	}
	if interrupted == 0 {
		t.Error("no write was interrupted")
	}
}
