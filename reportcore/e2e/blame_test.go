//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/fakeeditor"
)

const (
	goodCart = "def tax():\n    return 1  # qzjxkvwpy\n\n\ndef total():\n    return 7\n"
	cartTest = "from cart import total\n\n\ndef test_total():\n    assert total() == 7\n"
)

func TestAnEditIsBlamedEverywhere(t *testing.T) {
	dir, state := tempDir(t), t.TempDir()
	env := "XDG_STATE_HOME=" + state
	write := func(name, text string) { must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	run := func() { pytest(t, dir, []string{"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1"}, "--junitxml=junit.xml") }
	command := func(args ...string) []byte {
		cli := exec.CommandContext(t.Context(), binary, args...)
		cli.Dir, cli.Env = dir, append(os.Environ(), env)
		out, err := cli.Output()
		must(t, err)
		return out
	}
	wantLines := func(lines ...int) {
		t.Helper()
		var want []view.Change
		for _, line := range lines {
			want = append(want, view.Change{File: "cart.py", Line: line})
		}
		if got := status(t, dir, env)[0].Changes; got == nil || !slices.Equal(got, want) {
			t.Fatalf("the changes are %v, want %v", got, want)
		}
	}
	write("cart.py", goodCart)
	write("test_cart.py", cartTest)
	run()
	wantLines()
	editor := serve(t, dir, env)
	awaitStale := func(stale bool) {
		t.Helper()
		must(t, editor.Await(patient(t), func(s fakeeditor.State) bool { return s.Status.Summary.Stale == stale }))
	}
	broken := strings.NewReplacer("return 1", "return 2", "return 7", "return 7 / 0").Replace(goodCart)
	for _, text := range []string{broken, goodCart, broken} {
		write("cart.py", text)
		awaitStale(text == broken)
	}
	run()
	awaitStale(false)
	must(t, editor.Await(patient(t), func(s fakeeditor.State) bool { return s.Status.State == "results" }))
	var marked []int
	for _, mark := range editor.Diagnostics("cart.py") {
		if mark.Message == "1 test began to fail after this change" {
			marked = append(marked, mark.Range.Start.Line)
		}
	}
	if !slices.Equal(marked, []int{5}) {
		t.Errorf("the marked lines are %v, want only the one on the traceback", marked)
	}
	at := fakeeditor.Position{Line: 5}
	hover, err := editor.Hover(t.Context(), "cart.py", at)
	must(t, err)
	actions, err := editor.Actions(t.Context(), "cart.py", at)
	must(t, err)
	lenses, err := editor.Lenses(t.Context(), "test_cart.py")
	must(t, err)
	shown, err := json.Marshal([]any{hover, actions, lenses, editor.Diagnostics("test_cart.py")})
	must(t, err)
	for _, want := range []string{"-    return 7", "Go to test_total", "since cart.py changed", "changed since the test last passed"} {
		if !bytes.Contains(shown, []byte(want)) {
			t.Errorf("%q is not in %s", want, shown)
		}
	}
	shutDown(t, editor)

	wantLines(6, 2)
	write("cart.py", "import os\n"+broken)
	write("test_cart.py", strings.Replace(cartTest, "7", "8", 1))
	wantLines(7, 3)
	if out := command("status", "--format", "json"); !bytes.Contains(out, []byte(`"stale": true`)) || !bytes.Contains(out, []byte("edited since this run")) {
		t.Errorf("a new process does not know of the edits:\n%s", out)
	}

	holdsText := func(pattern string) bool {
		files, _ := filepath.Glob(pattern)
		return slices.ContainsFunc(files, func(file string) bool {
			data, _ := os.ReadFile(file)
			return bytes.Contains(data, []byte("qzjxkvwpy"))
		})
	}
	exports, stored := t.TempDir(), filepath.Join(state, "*", "projects", "*")
	command("export", "-o", filepath.Join(exports, "tests.html"))
	command("export", "-o", filepath.Join(exports, "tests.md"))
	if holdsText(filepath.Join(exports, "*")) || !holdsText(stored) {
		t.Error("the text should be in the store, and in no export")
	}
	if command("forget"); holdsText(stored) {
		t.Error("forget left the text")
	}

	write("pyproject.toml", "[tool.pytest-report-lsp.history]\nkeepSource = false\n")
	write("cart.py", strings.Replace(goodCart, "return 7", "return 8", 1))
	run()
	wantLines()
	write("cart.py", goodCart)
	run()
	if wantLines(0); holdsText(stored) {
		t.Error("text was kept against the setting")
	}
}

func TestALineNumberIsDoubtedOnceItsFileIsEditedAndNoTextIsKept(t *testing.T) {
	dir, env := tempDir(t), "XDG_STATE_HOME="+t.TempDir()
	write := func(name, text string) { must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	wantDoubt := func(when string, want bool) {
		t.Helper()
		cli := exec.CommandContext(t.Context(), binary, "status", "--format", "json")
		cli.Dir, cli.Env = dir, append(os.Environ(), env)
		out, err := cli.Output()
		if must(t, err); bytes.Contains(out, []byte("its line may be out of date")) != want {
			t.Errorf("%s, the note should be there: %t\n%s", when, want, out)
		}
	}
	// pytest reports a file that cannot be collected by a line, as there is no test to name.
	const broken = "import os\n\nrate = 1 / 0\n"
	write("pyproject.toml", "[tool.pytest-report-lsp.history]\nkeepSource = false\n")
	write("test_cart.py", broken)
	pytest(t, dir, []string{"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1"}, "--junitxml=junit.xml")
	wantDoubt("after the run", false)
	write("cart.py", goodCart)
	wantDoubt("after an edit of another file", false)
	write("test_cart.py", "import sys\n"+broken)
	wantDoubt("after an edit of its file", true)
	write("test_cart.py", broken)
	must(t, os.Remove(filepath.Join(dir, "cart.py")))
	wantDoubt("once the edits are undone", false)
}
