package collate_test

import (
	"path/filepath"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
)

// copiedIn writes a report whose run was at another time than its arrival.
func (p *project) copiedIn(path string, offset time.Duration, write func()) {
	arrival := p.now
	p.now = p.now.Add(offset)
	write()
	p.must(clock.SetFileTime(filepath.Join(p.dir, path), arrival))
	p.now = arrival.Add(step)
}

func TestALaterRunsCacheIsNoEvidenceForACopiedReport(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.lastFailed(idB)
	p.now = p.now.Add(time.Minute)
	p.copiedIn("output.json", -time.Hour, func() { p.plugin(".", failX, passX) })
	p.expect("t.py:2 test_x ambiguous [2 4]", "t.py:4 test_x") // The cache's failure is of a run of its own.
}

func TestAClockThatIsAheadOutranksNoLaterRun(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.copiedIn("ci.xml", 5*time.Hour, func() { p.junit("ci.xml", "FAIL t test_a") })
	p.edit()
	p.junit("junit.xml", "PASS t test_a")
	p.expect("t.py:1 test_a passed fixed FP")
}

func TestAnOldRunFromElsewhereMakesNoTestFlaky(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.junit("junit.xml", "FAIL t test_a")
	p.load()
	p.edit()
	p.junit("junit.xml", "PASS t test_a")
	p.load()
	p.copiedIn("junit.xml", -72*time.Hour, func() { p.junit("junit.xml", "FAIL t test_a") })
	p.expect("t.py:1 test_a regressed FPF")
}

func TestAFirstStartLooksBehindAWindowOfPartialRuns(t *testing.T) {
	p := newProject(t, "t.py", two)
	p.plugin(".", "FAIL t.py test_a", "PASS t.py test_b")
	for range 100 {
		p.plugin(".", "PASS t.py test_b")
	}
	p.expect("t.py:1 test_a carried")
}
