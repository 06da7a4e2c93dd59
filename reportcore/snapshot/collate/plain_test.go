package collate_test

import (
	"path/filepath"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
)

const twoTests = "def test_a():\n    pass\ndef test_b():\n    pass\ndef test_c():\n    pass\n"

func TestFailuresInAFileThatCanBeCollectedAgainAreShown(t *testing.T) {
	p := newProject(t, "t.py", twoTests)
	p.junit("junit.xml", "PASS t test_a", "PASS t test_b", "PASS t test_c")
	p.collected = []string{"t.py::test_a", "t.py::test_b", "t.py::test_c"}
	for _, listed := range [][]string{{"t.py"}, {"t.py::test_a", "t.py::test_b"}} {
		p.write("unrelated.txt", "") // Time passes.
		p.write("unrelated.txt", "")
		p.lastFailed(listed...)
		p.load()
	}
	p.expect("t.py:1 test_a regressed PF", "t.py:3 test_b regressed PF")
}

func TestAGreenPlainRunUnderXdistEndsAFailure(t *testing.T) {
	for emptied, want := range map[bool][]string{false: {"t.py:1 test_a passed fixed FP"}, true: {"t.py:1 test_a"}} {
		p := newProject(t, "t.py", twoTests)
		// xdist's controller collects nothing, so it notes no node id.
		cache := func(listed string) {
			p.write(".pytest_cache/v/cache/lastfailed", listed, ".pytest_cache/v/cache/nodeids", "[]")
		}
		made := p.now
		cache(`{"t.py::test_a": true}`)
		p.sameRun()
		p.junit("junit.xml", "FAIL t test_a no", "PASS t test_b")
		p.load()
		if p.now = p.now.Add(time.Minute); emptied {
			made = p.now
		}
		cache("{}")
		p.must(clock.SetFileTime(filepath.Join(p.dir, ".pytest_cache/v"), made))
		p.expect(want...)
	}
}
