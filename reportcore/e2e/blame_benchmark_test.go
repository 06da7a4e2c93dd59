//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var blamePython = flag.String("blame", "", "rank bugs in four real packages with this Python, which has the plugin")

// TestBlameBenchmark makes the figures in docs/dev/blame.md. The ranking must not be tuned on the last two packages.
func TestBlameBenchmark(t *testing.T) {
	if *blamePython == "" {
		t.Skip("takes minutes and needs a package index: pass -blame PYTHON, of version 3.12 or later")
	}
	for _, p := range []struct{ name, version, source, tests string }{
		{"toolz", "1.0.0", "toolz", "toolz"},
		{"sqlparse", "0.5.3", "sqlparse", "tests"},
		{"voluptuous", "0.15.2", "voluptuous", "voluptuous/tests/tests.py"},
		{"mistune", "3.0.2", "src/mistune", "tests"},
	} {
		t.Run(p.name, func(t *testing.T) {
			dir, release := download(t, p.name, p.version)
			trials := filepath.Join(t.TempDir(), "trials.jsonl")
			script := func(name string, args ...string) []byte {
				start := []string{"-B", "../../testdata/blame/" + name, filepath.Join(dir, release), trials, p.source, p.tests}
				command := exec.CommandContext(t.Context(), *blamePython, append(start, args...)...)
				command.Stderr = os.Stderr
				out, err := command.Output()
				must(t, err)
				return out
			}
			script("trials.py", "30")
			var totals map[string]map[string]int
			must(t, json.Unmarshal(script("benchmark.py", binary, tempDir(t)), &totals))
			t.Log(totals)
			if got := totals["one bug, record"]; got["cleared"] > 0 || 100*got["first"] <= 70*got["trials"] {
				t.Error("a bug was cleared, or too few are first")
			}
		})
	}
}
