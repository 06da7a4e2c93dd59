package code

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/result"
)

// memory is a Keeper that counts its writes.
type memory struct {
	data   []byte
	writes int
}

func (m *memory) Keep(_ string, data []byte) { m.data = data; m.writes++ }
func (m *memory) Kept(string) []byte         { return m.data }

// sample is a project on disk, with the runs that are known of it.
type sample struct {
	testing.TB
	root string
	kept memory
	runs []Session
}

// newSample takes names and contents in turn.
func newSample(t testing.TB, files ...string) *sample {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	s := &sample{TB: t, root: filepath.Join(home, "project")}
	s.write(files...)
	return s
}

func (s *sample) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sample) path(name string) string { return filepath.Join(s.root, name) }

func (s *sample) write(files ...string) {
	for i := 0; i < len(files); i += 2 {
		s.must(os.MkdirAll(filepath.Dir(s.path(files[i])), 0o700))
		s.must(os.WriteFile(s.path(files[i]), []byte(files[i+1]), 0o600))
	}
}

// instant is later than every write before it, and earlier than every write after it.
func instant() result.Instant {
	time.Sleep(time.Millisecond)
	defer time.Sleep(20 * time.Millisecond)
	return result.At(time.Now())
}

// run is a run that writes these files.
func (s *sample) run(files ...string) Session {
	return s.runDoing(func() { s.write(files...) })
}

func (s *sample) runDoing(work func()) Session {
	start := instant()
	work()
	s.runs = append(s.runs, Session{Earliest: start, Start: start, End: instant()})
	return s.runs[len(s.runs)-1]
}

// read is what a new process sees.
func (s *sample) read() *Tree {
	return NewReader(s.root, &s.kept).Read(s.Context(), s.runs, func(path string) bool { return path == s.path("unit.xml") })
}

func (s *sample) wantSame(before Version, after string) {
	s.Helper()
	if now := s.read().Version(); now != before || now == 0 {
		s.Errorf("after %s, the version is %x, want %x", after, now, before)
	}
}

func (s *sample) wantChanged(before Version, after string) {
	s.Helper()
	if now := s.read().Version(); now == before || now == 0 {
		s.Errorf("after %s, the version is %x, want a new one", after, now)
	}
}

func TestContentDecides(t *testing.T) {
	s := newSample(t, "a.py", "1", "b.py", "2")
	first := s.read().Version()
	s.write("a.py", "3")
	s.wantChanged(first, "an edit")
	s.write("a.py", "2", "b.py", "1")
	s.wantChanged(first, "a swap")
	s.write("a.py", "1", "b.py", "2")
	s.wantSame(first, "a revert")
	s.must(os.Remove(s.path("b.py")))
	s.wantChanged(first, "a deletion")
	s.write("b.py", "2")
	s.wantSame(first, "putting a file back")
	newSample(t, "b.py", "2", "a.py", "1").wantSame(first, "a copy")
}

func TestOutputsAreNotCode(t *testing.T) {
	s := newSample(t, "a.py", "1", "state.db", "old")
	first := s.read().Version()
	run := s.run("shots/1.png", "x", "state.db", "new")
	s.write("cov/index.json", "x", "page.html", "x")
	if mark := s.read().At(run); mark.Version != first || mark.LastEdit > run.Start {
		t.Errorf("the mark is %+v, want version %d and no edit in the run", mark, first)
	}
	s.runs = nil
	s.wantSame(first, "the run is no longer recent")
	s.write("shots/1.png", "x")
	s.wantSame(first, "touching an output")
	s.must(os.RemoveAll(s.path("shots")))
	s.must(os.Remove(s.path("state.db")))
	s.wantSame(first, "deleting outputs")
}
