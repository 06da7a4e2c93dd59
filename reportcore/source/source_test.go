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
