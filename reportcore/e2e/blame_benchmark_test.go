//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

var blameBugs = flag.String("blame", "", "rank this many bugs in each of four real packages, which pip downloads")

// TestBlameBenchmark makes the figures in docs/changes.md. The ranking must not be tuned on the last package.
func TestBlameBenchmark(t *testing.T) {
	if *blameBugs == "" {
		t.Skip("takes minutes and needs a package index: pass -blame 40")
	}
	for _, p := range []struct{ name, version, tests string }{
		{"toolz", "1.0.0", "toolz"},
		{"h11", "0.14.0", "h11 --ignore=h11/tests/test_against_stdlib_http.py"}, // A bug makes that file hang.
		{"sqlparse", "0.5.3", "tests"},
		{"voluptuous", "0.15.2", "voluptuous/tests/tests.py"},
	} {
		t.Run(p.name, func(t *testing.T) {
			dir, release := download(t, p.name, p.version)
			trials := filepath.Join(t.TempDir(), "trials.jsonl")
			benchmark := func(step string, args ...string) []byte {
				args = append([]string{"-B", "../../testdata/blame/benchmark.py", step, filepath.Join(dir, release), trials}, args...)
				command := exec.CommandContext(t.Context(), "python", args...)
				command.Stderr = os.Stderr
				out, err := command.Output()
				must(t, err)
				return out
			}
			for _, kind := range []string{"bug", "slip"} {
				benchmark("record", p.name, p.tests, *blameBugs, kind)
				first, all := countFirst(t, benchmark("rank", binary))
				if t.Logf("%s: first for %d of %d %ss", release, first, all, kind); all == 0 || kind == "bug" && 100*first < 70*all {
					t.Error("too few are first")
				}
			}
		})
	}
}

// countFirst goes by each trial's first failing test. Every failing test must list the culprit.
func countFirst(t *testing.T, trials []byte) (first, all int) {
	t.Helper()
	for line := range bytes.Lines(trials) {
		var trial struct{ Ranks []int } // for each failing test; 0 where the culprit is not listed
		if must(t, json.Unmarshal(line, &trial)); slices.Contains(trial.Ranks, 0) {
			t.Errorf("the culprit is not in changes: %s", line)
		}
		if all++; trial.Ranks[0] == 1 {
			first++
		}
	}
	return first, all
}
