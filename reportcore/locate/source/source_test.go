package source

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestLinesEndAsInPython(t *testing.T) {
	file := New("t.py", "a\r\nb\rc\f\nd")
	var lines []string
	for i := range file.Lines() {
		if lines = append(lines, file.Line(i)); file.LineAt(file.Start(i)) != i {
			t.Errorf("line %d starts at %d", i, file.Start(i))
		}
	}
	if !slices.Equal(lines, []string{"a", "b", "c\f", "d"}) {
		t.Errorf("%q", lines)
	}
}

func TestAnOpenDocstringHidesNoTests(t *testing.T) {
	const rest = "    pass\ndef test_b():\n    \"\"\"Done.\"\"\"\ndef test_c(): pass\n"
	buffer := NewBuffer("t.py", "def test_a():\n"+rest)
	frozen := buffer.Frozen()
	frozen("")
	for _, typed := range []string{`"`, `""`, `"""`, `"""Half`, `'''`, `r"""Half`, `"""Half""`, `"""Whole."""`} {
		text := "def test_a():\n    " + typed + "\n" + rest
		buffer.Set(text)
		var lines []int
		for _, node := range buffer.Frozen()("").Outline().Nodes {
			lines = append(lines, node.Line)
		}
		if !slices.Equal(lines, []int{0, 3, 5}) || buffer.Current().Text != text {
			t.Errorf("after %s the defs are on %v", typed, lines)
		}
	}
	if frozen("").Text != "def test_a():\n"+rest {
		t.Error("a frozen text has changed")
	}
}

func TestAFrozenCacheNeverChanges(t *testing.T) {
	path, cache := filepath.Join(t.TempDir(), "t.py"), NewCache()
	frozen := cache.Frozen()
	for _, text := range []string{"first", "second"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := frozen.Get(path).Text; got != "first" || !cache.Holds(path) {
			t.Errorf("frozen text %q, held %v", got, cache.Holds(path))
		}
		cache.Revalidate()
	}
	if newer, differs := frozen.Newer(path); !differs || newer.Text != "second" || frozen.Get(path).Text != "first" || cache.Get(path).Text != "second" {
		t.Errorf("newer %v, frozen %q, live %q", newer, frozen.Get(path).Text, cache.Get(path).Text)
	}
}

func TestTheCacheChangesOnlyWithTheText(t *testing.T) {
	path, cache := filepath.Join(t.TempDir(), "t.py"), NewCache()
	if cache.Get(path) != nil {
		t.Fatal("a missing file was read")
	}
	for _, step := range []struct {
		written, text string
		generation    int
	}{{"a", "a", 1}, {"\ufeffa", "a", 1}, {"b", "b", 2}, {"c", "c", 3}} {
		if err := os.WriteFile(path, []byte(step.written), 0o600); err != nil {
			t.Fatal(err)
		}
		if generation := cache.Revalidate(); generation != step.generation || cache.Get(path).Text != step.text {
			t.Errorf("%+v: generation %d, text %q", step, generation, cache.Get(path).Text)
		}
	}
}
