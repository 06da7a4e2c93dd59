package collate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const twoClasses = `class TestA:
    def test_x(self): pass
class TestB:
    def test_x(self): pass
def test_y(): pass
`

const (
	passX = "PASS t.py test_x"
	failX = "FAIL t.py test_x assert 0"
	idA   = "t.py::TestA::test_x"
	idB   = "t.py::TestB::test_x"
)

func TestEvidenceForAClass(t *testing.T) {
	const likelyA, likelyB, onB = "t.py:2 test_x ambiguous [2 4]", "t.py:4 test_x ambiguous [2 4]", "t.py:4 test_x"
	for name, c := range map[string]struct {
		more            string // source
		cache, run, see []string
	}{
		"run order alone":       {"", nil, []string{passX, failX}, []string{likelyA}},
		"one ran":               {"", nil, []string{failX}, []string{likelyA}},
		"the cache":             {"", []string{idB}, []string{failX, passX}, []string{onB}},
		"a gone id in it":       {"", []string{"t.py::TestOld::test_x", idB}, []string{failX}, []string{onB}},
		"an older failure":      {"", []string{idA, idB}, []string{failX}, []string{likelyA}},
		"another run's cache":   {"", []string{idA}, []string{passX, failX, "FAIL t.py test_y"}, []string{likelyA, "t.py:5 test_y"}},
		"both, with one error":  {"", []string{idA, idB}, []string{failX, failX}, []string{"t.py:2 test_x", onB}},
		"both, with two errors": {"", []string{idA, idB}, []string{failX, failX + "1"}, []string{likelyA, likelyB}},
		"self":                  {"", nil, []string{"FAIL t.py test_x where 1 = <t.TestB object at 0x7f>.n"}, []string{onB}},
		"unittest's self":       {"", nil, []string{"FAIL t.py test_x <t.TestB testMethod=test_x>"}, []string{onB}},
		"a qualified name":      {"", nil, []string{"FAIL t.py test_x TypeError: TestB.test_x() takes 0"}, []string{onB}},
		"a longer name":         {"", nil, []string{"FAIL t.py test_x TestB.test_xy MyTestB.test_x"}, []string{likelyA}},
		"a frame":               {"", nil, []string{"ERROR t.py test_x file /ci/t.py, line 4\nE       fixture 'db' not found"}, []string{onB}},
		"another's instance":    {"b = TestB()", nil, []string{"FAIL t.py test_x <t.TestB object at 0x7f>"}, []string{likelyA}},
		"a base's name": {
			"class TestC(TestB): pass", nil, []string{"FAIL t.py test_x TestB.test_x.<locals>.Oops"}, []string{"t.py:2 test_x ambiguous [2 4 6]"},
		},
		"a library's test": {"class TestC(lib.Base): pass", nil, []string{passX, passX, failX}, []string{"t.py:2 test_x ambiguous [2 4 6]"}},
		"a library's test, cached": {
			"class TestC(lib.Base): pass", []string{"t.py::TestC::test_x"}, []string{failX}, []string{"t.py:6 test_x"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "t.py", twoClasses+c.more)
			if c.cache != nil {
				p.lastFailed(c.cache...)
			}
			p.plugin(".", c.run...)
			p.expect(c.see...)
		})
	}
}

func TestALongFileInOrderConfirmsTheCache(t *testing.T) {
	var between string
	var others []string
	for i := range 8 {
		between, others = between+fmt.Sprintf("def test_%d(): pass\n", i), append(others, fmt.Sprint("PASS t.py test_", i))
	}
	const a, b = "class TestA:\n def test_x(s): pass\n", "class TestB:\n def test_x(s): pass\n"
	first, second := []string{failX}, []string{failX + "1"}
	for name, c := range map[string]struct {
		source   string
		run, see []string
	}{
		"apart":       {a + between + b, slices.Concat(first, others, second), []string{"t.py:2 test_x", "t.py:12 test_x"}},
		"too few ran": {a + between + b, slices.Concat(first, others[1:], second), []string{"t.py:2 test_x ambiguous [2 12]", "t.py:12 test_x ambiguous [2 12]"}},
		"shuffled": {
			a + between + b, slices.Concat(first, others[1:], second, others[:1]), []string{"t.py:2 test_x ambiguous [2 12]", "t.py:12 test_x ambiguous [2 12]"},
		},
		"side by side, which --failed-first can swap": {
			a + b + between, slices.Concat(first, second, others), []string{"t.py:2 test_x ambiguous [2 4]", "t.py:4 test_x ambiguous [2 4]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "t.py", c.source)
			p.lastFailed(idA, idB)
			p.plugin(".", c.run...)
			p.expect(c.see...)
		})
	}
}

func TestALaterRunsCacheIsNoEvidence(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.plugin(".", passX, failX)
	p.lastFailed(idA)
	p.expect("t.py:2 test_x ambiguous [2 4]")
}

func TestEvidenceOutlivesTheCache(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.lastFailed(idB)
	p.plugin(".", failX, passX)
	p.load()
	p.must(os.RemoveAll(filepath.Join(p.dir, ".pytest_cache")))
	p.expect("t.py:4 test_x")
}

func TestShuffledClassesKeepTheirOwnHistories(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	for _, run := range [][]string{{passX, failX}, {failX, passX}, {passX, failX}} {
		p.lastFailed(idB)
		p.plugin(".", run...)
		p.load()
	}
	p.expect("t.py:4 test_x broken FFF")
}

func TestClassesThatCannotBeToldApartGetNoVerdict(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.plugin(".", passX, failX)
	p.plugin(".", failX, passX)
	p.plugin(".", passX, failX)
	p.expect("t.py:2 test_x ambiguous [2 4]")
}

func TestClassesWhoseHistoriesAgreeShareAVerdict(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.plugin(".", passX, passX)
	p.plugin(".", failX, failX+"1")
	p.expect("t.py:2 test_x ambiguous [2 4] regressed PF", "t.py:4 test_x ambiguous [2 4] regressed PF")
}

func TestRunsOfOneClassLeaveTheOthersFailure(t *testing.T) {
	for name, first := range map[string][]string{"after a full run": {failX, passX}, "after its own": {failX}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "t.py", twoClasses)
			p.lastFailed(idA)
			p.plugin(".", first...)
			for range 60 {
				p.load()
				p.lastFailed(idA)
				p.plugin(".", passX)
			}
			p.expect("t.py:2 test_x carried")
			if message := p.load().Notable[0].Message; message != "assert 0" {
				t.Errorf("message %q", message)
			}
			p.lastFailed()
			p.plugin(".", passX)
			p.expect("t.py:2 test_x passed fixed FP")
		})
	}
}

func TestAnUnseenFailureSurvivesAPassInAnotherClass(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.plugin(".", passX, passX)
	p.plugin(".", failX)
	p.plugin(".", failX)
	p.lastFailed(idA)
	p.plugin(".", passX)
	p.expect("t.py:2 test_x ambiguous [2 4] carried")
	if message := p.load().Notable[0].Message; message != "assert 0" {
		t.Errorf("message %q", message)
	}
	p.lastFailed()
	p.plugin(".", passX)
	p.expect()
}

func TestANewlyFailingClassIsNotTakenForTheOldFailure(t *testing.T) {
	p := newProject(t, "t.py", twoClasses)
	p.lastFailed(idA)
	p.plugin(".", failX, passX)
	p.load()
	p.lastFailed(idA, idB)
	p.plugin(".", failX)
	p.expect("t.py:4 test_x regressed PF", "t.py:2 test_x carried")
}

func TestAClassThatOnlyConfigurationCollects(t *testing.T) {
	p := newProject(t, "t.py", "class TestA:\n def test_x(s): pass\nclass Suite:\n def test_x(s): pass\n")
	p.lastFailed("t.py::Suite::test_x")
	p.plugin(".", passX, failX)
	p.expect("t.py:4 test_x")
}

func TestACacheThatConfigurationMoved(t *testing.T) {
	p := newProject(t, "t.py", twoClasses, "pytest.ini", "[pytest]\ncache_dir = build/cache", "build/cache/v/cache/lastfailed", `{"`+idB+`": true}`)
	p.sameRun()
	p.plugin(".", failX, passX)
	p.expect("t.py:4 test_x")
}
