package blame

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/past/ran"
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

func TestTheTracebackComesBeforeNames(t *testing.T) {
	difference, failure := shop()
	hunks := difference.Rank([]Failure{failure}, nil, lookup)[0].Hunks
	var got []string
	for _, hunk := range hunks {
		got = append(got, fmt.Sprint(filepath.Base(hunk.Path), ":", hunk.End))
	}
	if want := []string{"cart.py:14", "cart.py:12", "cart.py:5", "data.csv:0", "far.py:2", "cart.py:2",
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
func likeliest(after string, calls ...string) (lines []int) {
	cart, tests, text := filepath.Join(root, "cart.py"), filepath.Join(root, "test_cart.py"), "import cart\n"
	var failures []Failure
	for i, call := range calls {
		text += fmt.Sprintf("def test_%d():\n    assert %s\n", i, call)
		failures = append(failures, Failure{File: tests, Name: fmt.Sprint("test_", i)})
	}
	files := map[string]*source.File{tests: source.New(tests, text)}
	difference := Between(root, []Edit{{cart, source.New(cart, goodCart), source.New(cart, after)}})
	for _, breakage := range difference.Rank(failures, nil, func(path string) *source.File { return files[path] }) {
		lines = append(lines, breakage.Hunks[0].First+1)
	}
	return lines
}

func TestEachFailureGoesByItsOwnNames(t *testing.T) {
	both := strings.NewReplacer("1", "2", "'to pay'", "None").Replace(goodCart)
	if got := likeliest(both, "tax()", "label()"); !slices.Equal(got, []int{2, 5}) {
		t.Errorf("got %v", got)
	}
}

// ranOnly is a test that ran just these functions.
func ranOnly(functions ...string) Trace {
	return func(_ *Hunk, function string) (ran.Answer, bool) {
		if function == "" {
			return ran.Unknown, false
		} else if slices.Contains(functions, function) {
			return ran.Yes, false
		}
		return ran.No, false
	}
}

func TestWhatSpeaksAgainstAHunk(t *testing.T) {
	const before = "RATE = 1\n\ndef a(x=2):\n    # why\n\n    return 3\n\ndef b():\n    return 4\n"
	cart := filepath.Join(root, "cart.py")
	for name, c := range map[string]struct {
		edits   string // old and new, in turn
		failure Failure
		passes  []Trace
		want    string // the lines, with a minus if cleared
		because Evidence
	}{
		"one was not run":  {"3 5 4 6", Failure{Trace: ranOnly("b")}, nil, "9 -6", Ran},
		"passes ran one":   {"3 5 4 6", Failure{Trace: ranOnly("a", "b")}, []Trace{ranOnly("a")}, "9 6", Ran},
		"a tie":            {"3 5 4 6", Failure{Trace: ranOnly("a", "b")}, nil, "6 9", NoEvidence},
		"no record":        {"3 5 4 6", Failure{}, nil, "6 9", NoEvidence},
		"none was run":     {"3 5", Failure{Trace: ranOnly()}, nil, "-6", NoEvidence},
		"a constant":       {"1 5 4 6", Failure{Trace: ranOnly()}, nil, "1 -9", NoEvidence},
		"a default":        {"2 5", Failure{Trace: ranOnly()}, nil, "3", OnlyChange},
		"a new generator":  {"4 (yield)", Failure{Trace: ranOnly()}, nil, "9", OnlyChange},
		"beside a comment": {"why how 4 6", Failure{}, nil, "9 4", OnlyChange},
		"only a comment":   {"why how", Failure{Trace: ranOnly("a")}, nil, "4", NoEvidence},
		"new packages":     {"4 6", Failure{OtherChanges: true}, nil, "9", NoEvidence},
		"run with those":   {"4 6", Failure{OtherChanges: true, Trace: ranOnly("b")}, nil, "9", Ran},
		"a later edit":     {"4 6", Failure{Late: true, Trace: ranOnly("b")}, nil, "9", NoEvidence},
	} {
		after := strings.NewReplacer(strings.Fields(c.edits)...).Replace(before)
		difference := Between(root, []Edit{{cart, source.New(cart, before), source.New(cart, after)}})
		b := difference.Rank([]Failure{c.failure}, c.passes, lookup)[0]
		var lines []string
		for i, hunk := range b.Hunks {
			if lines = append(lines, fmt.Sprint(hunk.End)); b.IsCleared(i) {
				lines[i] = "-" + lines[i]
			}
		}
		if got := strings.Join(lines, " "); got != c.want || b.Evidence != c.because {
			t.Errorf("%s: got %s because of %v, want %s because of %v", name, got, b.Evidence, c.want, c.because)
		}
	}
}

func TestEachOfManyEditsInAFileIsAHunk(t *testing.T) {
	var before, after string
	for i := range 400 {
		before, after = before+fmt.Sprintf("a%d = 1\nf(%d)\n", i, i), after+fmt.Sprintf("a%d = 2\nf(%d)\n", i, i)
	}
	if got := len(Edit{"a", source.New("a", before), source.New("a", after)}.hunks()); got != 400 {
		t.Errorf("there are %d hunks", got)
	}
}

func TestWhatIsOnlyAComment(t *testing.T) {
	for edit, want := range map[[2]string]bool{
		{"a = f(1,2)", "a = f(1, 2)  # why"}:             true,
		{`"""Adds."""`, `"""Sums."""`}:                   true,
		{"/* one\n two */", "/* one\n three */"}:         true,
		{"if a:\n  f()\n  g()", "if a:\n  f()\ng()"}:     false,
		{"x = '# a'", "x = '#'"}:                         false,
		{"f(\n" + `"""a""")`, "f(\n" + `"""b""")`}:       false,
		{`"""` + "\n>>> a\n1\n", `"""` + "\n>>> a\n2\n"}: false,
	} {
		if got := (Edit{"a", source.New("a", edit[0]), source.New("a", edit[1])}).hunks()[0].Comment; got != want {
			t.Errorf("%q: got %t", edit, got)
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
		Between(root, edits).Rank(failures, nil, func(path string) *source.File { return files[path] })
	}
}
