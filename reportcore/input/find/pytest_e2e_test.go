//go:build e2e

package find

import (
	"errors"
	"os/exec"
	"slices"
	"testing"
)

// The configuration alone leads to whatever real pytest wrote.
func TestRealPytestWritesWhereWeLook(t *testing.T) {
	for name, text := range map[string]string{
		"pytest.ini":     "[pytest]\naddopts =\n  --html-report 'o p/%Y-%b%z/r_%H%M.html'\n\n# note\n  --junit-xml=x/%Y.xml\nreport_junit = x/%j_%f.xml\ncache_dir = c",
		"pyproject.toml": "[tool.pytest]\naddopts = ['--report-profile=ci']\n[tool.pytest-html-reporter.profiles.ci]\npath = 'a/b'\njunit = 'x/j.xml'",
		"setup.cfg":      "[tool:pytest]\nhtml_report = a.html.d/r.html",
	} {
		t.Run(name, func(t *testing.T) {
			p := project{t, t.TempDir()}
			p.write(files{name: text, "test_a.py": "def test_a(): assert 0", "index.html": ""})
			pytest := exec.CommandContext(t.Context(), "pytest", "-p", "no:randomly", "--title=Ours")
			pytest.Dir = p.root
			out, err := pytest.CombinedOutput()
			if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
				t.Fatalf("%v\n%s", err, out)
			}
			found, written := p.beforeWalk(), p.short(Walk(t.Context(), p.root).Reports...)
			p.expect(slices.Sorted(slices.Values(p.candidates(found))), slices.Sorted(slices.Values(written))...)
			page := HTML(found.Candidates[0].Path)
			if page == "" || page == p.path("index.html") || !found.Candidates[0].Named || len(found.CacheRoots) != 1 {
				t.Errorf("page %q, %+v", page, found)
			}
		})
	}
}
