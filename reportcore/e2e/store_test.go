//go:build e2e

package e2e

import (
	"encoding/json"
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

	"pytest-report-lsp/server/fakeeditor"
)

// recorded returns the start of every build in each of a store's files, read as docs/store.md describes them.
func recorded(t *testing.T, state string) (files [][]time.Time) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(state, "pytest-report-lsp", "reports", "*.json"))
	for _, path := range paths {
		var file struct {
			History struct{ Builds []struct{ Start int64 } }
		}
		data, err := os.ReadFile(path)
		must(t, errors.Join(err, json.Unmarshal(data, &file)))
		var starts []time.Time
		for _, build := range file.History.Builds {
			starts = append(starts, time.UnixMicro(build.Start))
		}
		files = append(files, starts)
	}
	return files
}

// poll waits for work of which only the disk gives a sign.
func poll(t *testing.T, what string, done func() bool) {
	t.Helper()
	for ctx := patient(t); !done(); time.Sleep(time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// awaitRecorded waits until that many reports have a run from this time or later.
func awaitRecorded(t *testing.T, state string, reports int, since time.Time) {
	t.Helper()
	poll(t, "the run to be recorded", func() bool {
		return len(slices.DeleteFunc(recorded(t, state), func(starts []time.Time) bool { return starts[len(starts)-1].Before(since) })) == reports
	})
}

// ledger is a project whose XML report is replaced by run after run.
type ledger struct {
	*testing.T
	dir, state string
	tests      int
	first      time.Time
}

func newLedger(t *testing.T, tests int) ledger {
	l := ledger{t, tempDir(t), t.TempDir(), tests, time.Now().Add(-time.Hour).Truncate(time.Second)}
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

// expect fails unless the store holds these runs, once each.
func (l ledger) expect(runs int) {
	l.Helper()
	var want []time.Time
	for run := range runs {
		want = append(want, l.start(run))
	}
	if got := recorded(l.T, l.state); len(got) != 1 || !slices.EqualFunc(got[0], want, time.Time.Equal) {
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
	partial := func() []string {
		paths, _ := filepath.Glob(filepath.Join(l.state, "pytest-report-lsp", "reports", "*.partial"))
		return paths
	}
	l.write(0)
	must(t, l.command().Run())
	// A write is over in a millisecond, so not every attempt catches one.
	for run := 1; run < 50 && len(partial()) < 3; run++ {
		l.write(run)
		before, command, ended := len(partial()), l.command(), make(chan error, 1)
		must(t, command.Start())
		go func() { ended <- command.Wait() }()
		for len(ended) == 0 && len(partial()) == before {
			time.Sleep(10 * time.Microsecond)
		}
		_ = command.Process.Kill()
		if <-ended; len(partial()) > before {
			l.expect(run)
		}
		// The lock ended with its holder, and the run is still in the report.
		must(t, l.command().Run())
		l.expect(run + 1)
	}
	if len(partial()) == 0 {
		t.Error("no write was interrupted")
	}
}
