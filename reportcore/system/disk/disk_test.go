package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestBothWaysToReadTextAgree(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "a"), strings.Repeat("né 😀\r\n", 1<<14)
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(want)
	var reader TextReader
	for _, c := range [][2]string{{want, want}, {"\ufeff" + want, want}, {wide, want}, {"x", "x"}, {"", ""}} {
		if err := Replace(path, []byte(c[0])); err != nil {
			t.Fatal(err)
		}
		streamed, err := reader.Read(path, MaxReport)
		if err != nil || string(streamed) != c[1] || string(Text([]byte(c[0]))) != c[1] {
			t.Errorf("%.12q: got %.12q, %v", c[0], streamed, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	if err := os.WriteFile(path, []byte("four"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Read(path, 3); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a large file gave %v", err)
	}
	if _, _, err := Read(dir, 3); !errors.Is(err, errNotRegular) {
		t.Errorf("a folder gave %v", err)
	}
}

func TestWithin(t *testing.T) {
	for path, want := range map[string]bool{"/a/b": true, "/a/b/c": true, "/a/bc": false, "/a": false} {
		if got := Within(filepath.FromSlash("/a/b"), filepath.FromSlash(path)); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestAnOpenFileCanBeArchivedAndRemoved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "output.json")
	if err := Replace(path, []byte("{}")); err != nil {
		t.Fatal(err)
	}
	file, _, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := errors.Join(os.Rename(path, path+".old"), os.Remove(path+".old")); err != nil {
		t.Error(err)
	}
}
