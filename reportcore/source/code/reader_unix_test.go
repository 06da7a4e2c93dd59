//go:build unix

package code

import (
	"os"
	"syscall"
	"testing"
)

func TestMovesAreNoticed(t *testing.T) {
	for from, to := range map[string]string{"a.py.bak": "a.py", "../outside": "lib"} {
		s := newSample(t, "a.py", "1", "a.py.bak", "2", "../outside/deep/b.py", "3")
		run := s.run()
		s.must(os.Rename(s.path(from), s.path(to)))
		if mark := s.read().At(run); mark.Version != 0 {
			t.Errorf("%s was moved after the run, which has %+v", from, mark)
		}
	}
}

func TestLinksAndPipesAreNotOpened(t *testing.T) {
	s := newSample(t, "a.py", "1", "../outside/b.py", "1")
	s.must(os.Symlink("../outside", s.path("folder")))
	s.must(os.Symlink("../outside/b.py", s.path("b.py")))
	before := s.read().Version()
	s.write("../outside/b.py", "2")
	s.must(syscall.Mkfifo(s.path("pipe.py"), 0o600))
	s.must(syscall.Mkfifo(s.path(".gitignore"), 0o600))
	s.wantSame(before, "changes behind links")
	s.must(os.Remove(s.path("b.py")))
	s.must(os.Symlink("a.py", s.path("b.py")))
	s.wantChanged(before, "a link's new target")
}
