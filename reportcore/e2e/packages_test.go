//go:build e2e

package e2e

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/source/locate"
)

var packages = flag.Bool("packages", false, "compare placement on real packages, which pip downloads")

// TestRealPackages makes the figures in docs/dev/placement.md.
func TestRealPackages(t *testing.T) {
	if !*packages {
		t.Skip("takes minutes and needs a package index: pass -packages")
	}
	for _, p := range []struct{ name, version, args string }{
		{"toolz", "1.0.0", "--doctest-modules toolz"},
		{"more-itertools", "10.5.0", "--doctest-modules tests more_itertools"},
		{"networkx", "3.4.2", "networkx"},
	} {
		t.Run(p.name, func(t *testing.T) {
			dir, release := download(t, p.name, p.version)
			for _, mode := range []string{"same", "10", "10 -p randomly --randomly-seed=1"} {
				force, shuffle, _ := strings.Cut(mode, " ")
				rootdir := filepath.Join(dir, release)
				for _, old := range []string{"report", ".pytest_cache"} {
					must(t, os.RemoveAll(filepath.Join(rootdir, old)))
				}
				env := []string{"FORCE=" + force, "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "PYTHONPATH=" + fixtures + string(os.PathListSeparator) + rootdir}
				truths := pytest(t, rootdir, env, strings.Fields("-p truth -p reporter --tb=short --html-report=report --junitxml="+xmlReport+" "+shuffle+" "+p.args)...)
				for _, report := range []string{jsonReport, xmlReport} {
					alone(t, rootdir, report, func(t *testing.T) {
						pairs, kinds := compare(t, status(t, dir, "XDG_STATE_HOME="+t.TempDir()), truths), map[locate.Kind]int{}
						for _, p := range pairs {
							if kinds[p.Placement]++; p.Placement != locate.Exact && kinds[p.Placement] <= 5 {
								t.Log(p)
							}
						}
						share := 100 * float64(kinds[locate.Exact]) / float64(len(pairs))
						t.Logf("%s, FORCE=%s: %d tests, %d failures, %.2f%% exact, %v", release, mode, len(truths), len(pairs), share, kinds)
						// Tests of one name that fail in different ways are ambiguous in a report without classes.
						if len(pairs) == 0 || share < 99 && (force == "same" || report == xmlReport) {
							t.Error("too few are exact")
						}
					})
				}
			}
		})
	}
}

// download unpacks a source distribution into the only folder of dir.
func download(t *testing.T, name, version string) (dir, release string) {
	archives, dir, release := t.TempDir(), tempDir(t), name+"-"+version
	for _, args := range [][]string{
		{"python", "-m", "pip", "download", "-q", "--no-deps", "--no-binary", name, "-d", archives, name + "==" + version},
		{"tar", "-xzf", filepath.Join(archives, release+".tar.gz"), "-C", dir},
	} {
		if out, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%q: %v\n%s", args, err, out)
		}
	}
	return dir, release
}
