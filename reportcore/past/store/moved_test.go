package store

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"pytest-report-lsp/reportcore/result"
)

// folders are projects side by side, with one state folder.
type folders struct {
	*testing.T
	top, state string
}

func newFolders(t *testing.T) folders { return folders{t, t.TempDir(), t.TempDir()} }

func (f folders) path(name string) string { return filepath.Join(f.top, name) }

func (f folders) open(name string) *Store { return Open(f.state, f.path(name)) }

func (f folders) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folders) run(name string, id uint64) {
	f.must(os.MkdirAll(f.path(name), 0o700))
	add(f, f.open(name), record(id, f.path(name+"/junit.xml"), "swordfish"))
}

func (f folders) move(from, to string) { f.must(os.Rename(f.path(from), f.path(to))) }

func (f folders) expect(name string, want ...uint64) {
	f.Helper()
	var ids []uint64
	contents, _ := f.open(name).Read(50)
	for _, h := range contents.Headers {
		ids = append(ids, h.ID)
		equal(f, "the report", h.Report, f.path(name+"/junit.xml"))
	}
	equal(f, "the records of "+name, ids, want)
}

func TestAMovedProjectKeepsItsHistory(t *testing.T) {
	f := newFolders(t)
	f.run("a", 1)
	f.move("a", "b")
	f.run("b", 2)
	f.move("b", "c")
	f.expect("c", 1, 2)
	f.expect("a")
	s := f.open("c")
	equal(t, "the first spelling", s.FirstSpelling(f.path("c/x")), f.path("a/x"))
	for _, name := range []string{"a/x", "c/x", "c", "cc/x"} {
		equal(t, "the path", s.CurrentSpelling(s.FirstSpelling(f.path(name))), f.path(name))
	}
	write(t, s, Change{RemoveBefore: map[string]result.Instant{f.path("c/junit.xml"): 2}})
	f.move("c", "a")
	f.expect("a", 2)
}

func TestProjectsThatSwapPlacesKeepTheirOwn(t *testing.T) {
	f := newFolders(t)
	f.run("a", 1)
	f.run("b", 2)
	f.move("a", "between")
	f.move("b", "a")
	f.move("between", "b")
	f.expect("a", 2)
	f.expect("b", 1)
}

func TestAnotherFolderTakesNoHistory(t *testing.T) {
	f := newFolders(t)
	f.run("a", 1)
	f.must(os.CopyFS(f.path("copy"), os.DirFS(f.path("a"))))
	f.expect("copy")
	f.must(os.Remove(f.path("a")))
	f.must(os.Mkdir(f.path("new"), 0o700)) // Many file systems give it the same inode.
	f.expect("new")
	f.must(os.Mkdir(f.path("a"), 0o700))
	f.expect("a", 1)
}

func TestEraseAllLeavesNoText(t *testing.T) {
	f := newFolders(t)
	f.run("a", 1)
	s := f.open("a")
	s.Keep("source/1", []byte("swordfish"))
	s.EraseAll()
	equal(t, "the kept names", len(s.KeptNames("")), 0)
	flush(t, s)
	data, err := os.ReadFile(s.path)
	f.must(err)
	equal(t, "text is left", bytes.Contains(data, []byte("swordfish")), false)
	f.expect("a")
	f.run("a", 1)
	f.expect("a", 1)
	equal(t, "the problems", len(f.open("a").Problems()), 0)
}
