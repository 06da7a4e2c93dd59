package blame

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

var root = filepath.FromSlash("/shop")

// project is written with a ? on each line that changes.
var project = map[string]string{
	"far.py": "def far():\n    return ?\n",
	"cart.py": "def unused():\n    return ?\n\ndef rate():\n    return ?\n\n" +
		"def total():\n    # note ?\n    return rate()\n\ndef crash():\n    a = ?\n    pass\n    b = ?\n",
	"test_cart.py": "from cart import total\n\ndef test_sum():\n    assert total() == 1\n",
}

func file(name, value string) *source.File {
	return source.New(filepath.Join(root, name), strings.ReplaceAll(project[name], "?", value))
}

func lookup(path string) *source.File {
	if path == filepath.Join(root, "test_cart.py") {
		return file("test_cart.py", "")
	}
	return nil
}

func shop() (*Difference, Failure) {
	edits := []Edit{{Path: filepath.Join(root, "data.csv")}}
	for _, name := range []string{"far.py", "cart.py"} {
		edits = append(edits, Edit{filepath.Join(root, name), file(name, "1"), file(name, "2")})
	}
	frames := []locate.Anchor{{Origin: file("cart.py", "2"), Line: 13}}
	return Between(root, edits), Failure{File: filepath.Join(root, "test_cart.py"), Name: "test_sum", Frames: frames}
}

func TestTheTracebackComesBeforeNamesAndNamesBeforeImports(t *testing.T) {
	difference, failure := shop()
	hunks := difference.Rank([]Failure{failure}, lookup)[0].Hunks
	var got []string
	for _, hunk := range hunks {
		got = append(got, fmt.Sprint(filepath.Base(hunk.Path), ":", hunk.End))
	}
	if want := []string{"cart.py:14", "cart.py:12", "cart.py:5", "cart.py:2", "far.py:2", "data.csv:0",
		"cart.py:8"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	diff := "@@ -3,5 +3,5 @@\n \n def rate():\n-    return 1\n+    return 2\n \n def total():\n"
	if hunks[2].Diff != diff {
		t.Errorf("the diff is %q", hunks[2].Diff)
	}
}

const goodCart = "def tax():\n    return 1\n\ndef label():\n    return 'to pay'\n"

// likeliest ranks an edit of cart.py for tests that each call some of its functions, and
// returns each test's first line.
func likeliest(after, message string, calls ...string) (lines []int) {
	cart, tests, text := filepath.Join(root, "cart.py"), filepath.Join(root, "test_cart.py"), "import cart\n"
	var failures []Failure
	for i, call := range calls {
		text += fmt.Sprintf("def test_%d():\n    assert %s\n", i, call)
		failures = append(failures, Failure{File: tests, Name: fmt.Sprint("test_", i), Message: message})
	}
	files := map[string]*source.File{tests: source.New(tests, text)}
	difference := Between(root, []Edit{{cart, source.New(cart, goodCart), source.New(cart, after)}})
	for _, breakage := range difference.Rank(failures, func(path string) *source.File { return files[path] }) {
		lines = append(lines, breakage.Hunks[0].First+1)
	}
	return lines
}

func TestWhatDecidesBetweenTwoNamedHunks(t *testing.T) {
	both, reworded := strings.NewReplacer("1", "2", "'to pay'", "None").Replace(goodCart),
		strings.NewReplacer("1", "int(1)", "to pay", "now due").Replace(goodCart)
	for name, c := range map[string]struct{ got, want []int }{
		"the other failures":      {likeliest(both, "", "tax() + label()", "label()"), []int{5, 5}},
		"a failure's own names":   {likeliest(both, "", "tax()", "label()", "label()", "label()"), []int{2, 5, 5, 5}},
		"the kind of edit":        {likeliest(reworded, "", "tax() + label()"), []int{2}},
		"a string in the message": {likeliest(reworded, "got now due", "tax() + label()"), []int{5}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

// BenchmarkRankTenThousandFailures has 100 test files, and 100 hunks in 20 changed files of 1,000 lines.
func BenchmarkRankTenThousandFailures(b *testing.B) {
	var edits []Edit
	for i := range 20 {
		path, text := filepath.Join(root, fmt.Sprintf("m%d.py", i)), ""
		for j := range 500 {
			text += fmt.Sprintf("def f%d_%d(x):\n    return f%d_%d(x) + %d\n", i, j, (i+1)%20, j, j%100)
		}
		edits = append(edits, Edit{path, source.New(path, text),
			source.New(path, strings.ReplaceAll(text, "+ 0", "- 1"))})
	}
	files := map[string]*source.File{}
	var failures []Failure
	for i := range 100 {
		path, text := filepath.Join(root, fmt.Sprintf("test_%d.py", i)), "from m0 import *\n"
		for j := range 100 {
			text += fmt.Sprintf("def test_%d():\n    assert f0_%d(1)\n", j, j)
			failures = append(failures, Failure{File: path, Name: fmt.Sprint("test_", j), Message: "assert 0"})
		}
		files[path] = source.New(path, text)
	}
	for b.Loop() {
		Between(root, edits).Rank(failures, func(path string) *source.File { return files[path] })
	}
}
