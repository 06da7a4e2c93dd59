package reportcore

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/view"
)

func newReadingVariables(t *testing.T) *witnessed {
	p := newWitnessed(t)
	p.edit("cart.py", "STRICT = os.environ.get(\n    'STRICT')\nos.getenv('DB'), os.getenv('PORT'), os.getenv('TERM')\n")
	return p
}

// expectVariable looks for a new failure that names one variable, or none.
func expectVariable(p *witnessed, name string) {
	p.Helper()
	v := view.New(p.expect("failed", "test_a new failure no a"))
	message := v.Message(v.Notable[0], locate.Placement{})
	if name == "" && strings.Contains(message, "$") ||
		name != "" && !strings.Contains(message, "$"+name+" changed since it last passed") {
		p.Errorf("want the variable %q, got %s", name, message)
	}
}

func TestAFlipAcrossAVariableIsNoFlake(t *testing.T) {
	for _, values := range [][2]string{
		{"", "STRICT=1"}, {"STRICT=1", ""}, {"STRICT=0", "STRICT=1"}, {"STRICT=1", "STRICT="},
		{"DB=sqlite", "DB=mysql"}, {"DB=sqlite:///a.db", "DB=postgres://host/a"}, {"", "PORT=5432"}, {"TZ=UTC", "TZ=Asia/Tokyo"},
	} {
		p := newReadingVariables(t)
		for range 3 {
			p.run(values[0] + " a:passed")
			p.run(values[1] + " a:failed")
		}
		name, _, _ := strings.Cut(max(values[0], values[1]), "=")
		expectVariable(p, name)
		p.run(values[0] + " a:passed")
		p.expect("passed", "test_a fixed")
	}
}

func TestVariablesThatDifferInEveryRunHideNoFlake(t *testing.T) {
	p := newReadingVariables(t)
	p.run("STRICT=1 PORT=5001 TERM=xterm UNREAD=1 a:passed")
	p.run("STRICT=1 PORT=5002 TERM=screen UNREAD=0 a:failed")
	p.run("STRICT=1 PORT=5003 a:passed")
	p.expect("passed", "test_a flaky · 67%")
}

func TestAVariableThatAnEditBeginsToReadHasNotChanged(t *testing.T) {
	p := newWitnessed(t)
	p.run("LATER=1 a:passed")
	p.edit("cart.py", "os.getenv('LATER')\n")
	p.run("LATER=1 a:failed")
	expectVariable(p, "")
	p.run("a:passed")
	p.run("LATER=1 a:failed")
	expectVariable(p, "LATER")
}

func TestASkipWithoutTheVariableEndsNoFailure(t *testing.T) {
	p := newReadingVariables(t)
	p.run("STRICT=1 a:failed b:passed")
	p.edit("other.py", "x = 1\n")
	p.run("a:skipped b:passed")
	if s := p.load(); s.Summary.Outcome == "passed" {
		t.Error("the failure has ended")
	}
	p.run("STRICT=1 a:skipped b:passed")
	p.expect("passed")
}

func TestOnlySwitchesAreKeptAndRepeated(t *testing.T) {
	p := newReadingVariables(t)
	p.run("STRICT=1 DB=swordfish PORT=54321 UNREAD=1 a:failed")
	v := view.New(p.load())
	if got := v.Reruns(v.Notable[0])[0].Env; !slices.Equal(got, []string{"STRICT=1"}) {
		t.Errorf("the rerun sets %q", got)
	}
	files := 0
	_ = filepath.WalkDir(os.Getenv("XDG_STATE_HOME"), func(path string, entry fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		if files++; strings.Contains(string(data), "swordfish") || strings.Contains(string(data), `"54321"`) {
			t.Errorf("%s has a value", entry.Name())
		}
		return nil
	})
	if files < 5 {
		t.Error("the store was not found")
	}
}

func TestAnIgnoredDotenvIsCodeWithNoText(t *testing.T) {
	p := newWitnessed(t)
	p.edit(".gitignore", ".env\n")
	for range 2 {
		p.edit(".env", "MODE=a\n")
		p.run("a:passed")
		p.edit(".env", "MODE=swordfish\n")
		p.run("a:failed")
	}
	v := view.New(p.expect("failed", "test_a new failure no a"))
	if changes := v.Changes(v.Notable[0]); len(changes) != 1 || !strings.HasSuffix(changes[0].File, ".env") || changes[0].Line != 0 {
		t.Errorf("the changes are %+v", changes)
	}
}
