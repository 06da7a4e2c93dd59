package blame

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
)

var root = filepath.FromSlash("/shop")

// project is written with a ? on each line that changes.
var project = map[string]string{
	"far.py":       "def far():\n    return ?\n",
	"cart.py":      "def unused():\n    return ?\n\ndef rate():\n    return ?\n\ndef total():\n    # note ?\n    return rate()\n\ndef crash():\n    a = ?\n    pass\n    b = ?\n",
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
	if want := []string{"cart.py:14", "cart.py:12", "cart.py:5", "cart.py:2", "data.csv:0", "far.py:2", "cart.py:8"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if want := "@@ -3,5 +3,5 @@\n \n def rate():\n-    return 1\n+    return 2\n \n def total():\n"; hunks[2].Diff != want {
		t.Errorf("the diff is %q", hunks[2].Diff)
	}
}

func TestALineIsCarriedThroughEdits(t *testing.T) {
	from, to := source.New("a", "a\nb\nc\nd\ne\n"), source.New("a", "new\na\nB\nc\ne\n")
	for line, want := range []int{1, 2, 3, 4, 4} {
		if got := (Lines{}).Carry(from, to, line); got != want {
			t.Errorf("line %d went to %d, want %d", line, got, want)
		}
	}
}

func BenchmarkRankTenThousandFailures(b *testing.B) {
	difference, failure := shop()
	failures := slices.Repeat([]Failure{failure}, 10_000)
	for b.Loop() {
		difference.Rank(failures, lookup)
	}
}
