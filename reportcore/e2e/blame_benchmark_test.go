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

var blameBugs = flag.String("blame", "", "rank this many bugs in each of three real packages, which pip downloads")

// TestBlameBenchmark makes the figures in docs/changes.md. The ranking must not be tuned on the last package.
func TestBlameBenchmark(t *testing.T) {
	if *blameBugs == "" {
		t.Skip("takes minutes and needs a package index: pass -blame 40")
	}
	for _, p := range []struct{ name, version, tests string }{
		{"toolz", "1.0.0", "toolz"},
		{"h11", "0.14.0", "h11 --ignore=h11/tests/test_against_stdlib_http.py"}, // A bug makes that file hang.,
		{"sqlparse", "0.5.3", "tests"},
	} {
		t.Run(p.name, func(t *testing.T) {
			dir, release := download(t, p.name, p.version)
			command := exec.CommandContext(t.Context(), "python", "../../testdata/blame/benchmark.py", binary, filepath.Join(dir, release), p.name, p.tests, *blameBugs)
			command.Stderr = os.Stderr
			out, err := command.Output()
			must(t, err)
			bugs, first := 0, 0
			for line := range bytes.Lines(out) {
				var bug struct{ Ranks []int } // for each failing test; 0 where the bug is not listed
				if must(t, json.Unmarshal(line, &bug)); slices.Contains(bug.Ranks, 0) {
					t.Errorf("the bug is not in changes: %s", line)
				}
				if bugs++; bug.Ranks[0] == 1 {
					first++
				}
			}
			if t.Logf("%s: first for %d of %d bugs", release, first, bugs); bugs == 0 || 100*first < 70*bugs {
				t.Error("too few are first")
			}
		})
	}
}
