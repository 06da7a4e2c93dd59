package python_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/source/locate"
)

var testFile = filepath.FromSlash("/p/t.py")

// finderOn has t.py with this text, beside a module of mixins.
func finderOn(text string) *lang.Finder {
	files := map[string]*source.File{testFile: source.New(testFile, text)}
	for name, text := range map[string]string{
		"/p/base.py":   "class Mixin:\n    def test_m(self): pass\ndef test_i(): pass\nclass TestShared(Mixin): pass\n",
		"/p/guide.txt": "Text\n>>> 1\n",
	} {
		files[filepath.FromSlash(name)] = source.New(filepath.FromSlash(name), text)
	}
	return lang.NewFinder(func(path string) *source.File { return files[path] })
}

// spell gives the kind, each marked line with its marked text, and where the real def is.
func spell(p locate.Placement) string {
	text := string(p.Kind)
	for _, site := range p.Sites {
		text += fmt.Sprintf(" %d:%s", site.Line+1, site.File.Line(site.Line)[site.Start:site.End])
	}
	if p.Real.File != nil {
		text += fmt.Sprintf(" -> %s:%d", filepath.Base(p.Real.File.Path), p.Real.Line+1)
	}
	return text
}

// A test is a name, after "Class::" or "::" when the report gives the class.
var placements = []struct{ source, test, want string }{
	{"def test_ab(): pass\n@mark\nasync def test_a(): pass", "test_a[x::y[1]]", "exact 3:test_a"},
	{"'''\ndef test_a(): pass\n'''\n# def test_a():\ndef test_a[T](): pass", "test_a", "exact 5:test_a"},
	{"def test_a(): pass\ndef test_a(): pass", "test_a", "exact 2:test_a"},
	{"def test_a(): pass\ntest_a = wrap(test_a)", "test_a", "exact 1:test_a"},
	{"if x:\n def test_a(): pass\nelse:\n def test_a(): pass", "test_a", "ambiguous 2:test_a 4:test_a"},
	{"class Testµ:\n def test_ﬁ(self): pass", "Testμ::test_fi", "exact 2:test_ﬁ"},
	{"class TestA:\n def test_a(s): pass\n class TestB:\n  def test_a(s): pass", "TestA::TestB::test_a",
		"exact 4:test_a"},
	{"class TestA:\n def test_a(s): pass\ndef test_a(): pass", "test_a", "ambiguous 2:test_a 3:test_a"},
	{"class TestA:\n def test_a(s): pass\ndef test_a(): pass", "::test_a", "exact 3:test_a"},
	{"class Helper:\n def test_a(s): pass\ndef f():\n def test_a(): pass\ndef test_a(): pass",
		"test_a", "exact 5:test_a"},
	{"class Helper:\n def test_a(s): pass", "test_a", "exact 2:test_a"},
	{"def f():\n def test_a(): pass", "test_a", "exact 2:test_a"},
	{"class TestA:\n __test__ = False\n def test_a(s): pass\nclass B(unittest.TestCase):\n def test_a(s): pass",
		"test_a", "exact 5:test_a"},
	{"import base\nclass TestA(base.Mixin): pass", "test_m", "exact 2:TestA -> base.py:2"},
	{"from base import Mixin\nclass TestA(Mixin):\n test_m = None\nclass TestB(Mixin): pass",
		"test_m", "exact 4:TestB -> base.py:2"},
	{"from .base import (\n test_i as test_a,\n)", "test_a", "exact 2:test_a -> base.py:3"},
	{"from base import TestShared", "test_m", "exact 1:TestShared -> base.py:2"},
	{"from base import *", "TestShared::test_m", "exact 1:* -> base.py:2"},
	{"class TestA(lib.Base): pass", "TestA::test_a", "exact 1:TestA"},
	{"class TestA(TestB): pass\nclass TestB(TestA): pass", "test_a", "file 1:class TestA(TestB): pass"},
	{"class A:\n @property\n def f(s):\n  '>>> 1'\n @f.setter\n def f(s): pass", "p.t.A.f", "exact 3:f"},
	{"def f(): pass\nf.__doc__ = g.__doc__", "t.f", "exact 1:f"},
	{"'>>> 1'\ndef f(): pass", "p.t", "exact 1:'>>> 1'"},
	{"import x\nscenarios('a.feature')", "test_adding", "exact 2:scenarios"},
	{"class TestA:\n @expand([1])\n def test_a(s): pass", "test_a_0_one", "ambiguous 3:test_a"},
	{"import x\nclass TestA: pass", "TestA::" + result.CollectionError, "exact 2:TestA"},
	{"import x", result.CollectionError, "file 1:import x"},
	{"import x\nclass TestA:\n def test_b(s): pass", "TestA::test_a", "file 1:import x"},
	{"", "test_a", "file 1:"},
	{strings.Repeat("if x:\n node = node.parent\n", 30) + "Root = node.kind\ndef test_a(): pass",
		"test_a", "exact 62:test_a"},
}

func target(test string) (locate.Target, string) {
	target := locate.Target{File: testFile, Language: python.Name}
	if end := strings.LastIndex(result.Function(test), "::"); end >= 0 {
		target.Class, target.Certainty, test = test[:end], locate.Named, test[end+2:]
	}
	return target, test
}

func TestPlace(t *testing.T) {
	for _, c := range placements {
		for _, ending := range []string{"\n", "\r\n"} {
			if got := spell(finderOn(strings.ReplaceAll(c.source, "\n", ending)).Place(target(c.test))); got != c.want {
				t.Errorf("%s in %q: got %q, want %q", c.test, c.source, got, c.want)
			}
		}
	}
}

func TestPlaceOutsidePython(t *testing.T) {
	finder := finderOn("")
	guide := finder.File(filepath.FromSlash("/p/guide.txt"))
	for want, placement := range map[string]locate.Placement{
		"exact 1:Text": finder.Place(locate.Target{File: guide.Path, Language: python.Name}, "guide.txt"),
		"exact 2:>>> 1": finder.Place(locate.Target{File: guide.Path,
			Clues: &locate.Clues{At: &locate.Anchor{Origin: guide, Line: 1}}}, "Suite::check"),
		"ambiguous 2:>>> 1": finder.Place(locate.Target{File: guide.Path,
			Clues: &locate.Clues{At: &locate.Anchor{Origin: guide, Line: 1}, Rivals: []string{testFile}}}, "check"),
		"file 1:Text": finder.Place(locate.Target{File: guide.Path}, "check"),
		"none":        finder.Place(locate.Target{File: "gone.py", Language: python.Name}, "test_a"),
	} {
		if got := spell(placement); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATracebackPicksBetweenConditionalDefs(t *testing.T) {
	finder := finderOn("if x:\n def test_a():\n  pass\nelse:\n def test_a():\n  assert 0")
	test := locate.Target{File: testFile, Language: python.Name,
		Clues: &locate.Clues{Frames: []locate.Anchor{{Origin: finder.File(testFile), Line: 5}}}}
	if got := spell(finder.Place(test, "test_a")); got != "exact 5:test_a" {
		t.Error(got)
	}
}

func TestEditsMoveMarksAndAreNoticed(t *testing.T) {
	const a, b = "def test_a():\n    assert 0\n", "def test_b():\n    assert 0\n"
	origin := source.New(testFile, a+b)
	for _, c := range []struct {
		now    string
		line   int // of test_b's assertion, or -1
		edited bool
	}{
		{"\n\n" + a + b, 5, false},
		{b + a, 1, false},
		{strings.ReplaceAll(a+b, "\n", "\r\n"), 3, false},
		{a + "def test_b():\n    x = 1\n    assert 0\n", 4, true},
		{a + "def test_b():\n    assert 1\n", -1, true},
	} {
		finder := finderOn(c.now)
		site, found := finder.Follow(locate.Anchor{Origin: origin, Line: 3})
		edited := finder.Place(locate.Target{File: testFile, Language: python.Name,
			Clues: &locate.Clues{Origin: origin}}, "test_b").Edited
		if found != (c.line >= 0) || found && site.Line != c.line || edited != c.edited {
			t.Errorf("%q: line %d, found %v, edited %v", c.now, site.Line, found, edited)
		}
	}
}

func TestARepeatedLineIsFollowedThroughAnEditAboveIt(t *testing.T) {
	origin := source.New(testFile, "def test_a():\n    check()\n    step()\n    check()\n")
	finder := finderOn("def test_a():\n    a = 1\n    b = 2\n    check()\n    step()\n    check()\n")
	if site, found := finder.Follow(locate.Anchor{Origin: origin, Line: 3}); !found || site.Line != 5 {
		t.Errorf("line %d, found %v", site.Line, found)
	}
}

func TestQuotedTextDecidesAnAnchor(t *testing.T) {
	file := source.New(testFile, "a = 1\nb = 2\nc = 3")
	for frame, want := range map[locate.Frame]int{{Line: 2}: 1, {Line: 1, Text: "c = 3"}: 2,
		{Line: 1, Text: "another file's"}: -1, {Line: 9}: -1} {
		if anchor, found := locate.NewAnchor(file, frame); found != (want >= 0) || found && anchor.Line != want {
			t.Errorf("%+v: line %d, found %v", frame, anchor.Line, found)
		}
	}
}

func TestARepeatedLineIsAnchoredAtItsNearest(t *testing.T) {
	file := source.New(testFile, "x\na\nb\nc\n  x\nd")
	for line, want := range []int{0, 0, 4, 4, 4, 4, 4} {
		if anchor, _ := locate.NewAnchor(file, locate.Frame{Line: line + 1, Text: "x"}); anchor.Line != want {
			t.Errorf("line %d went to %d, want %d", line, anchor.Line, want)
		}
	}
}

func FuzzPlace(f *testing.F) {
	for _, c := range placements {
		f.Add(c.source, "\n"+c.source, c.test, 1)
	}
	f.Fuzz(func(t *testing.T, before, now, test string, line int) {
		finder, origin := finderOn(now), source.New(testFile, before)
		which, name := target(test)
		which.SharedName, which.Clues = line%4 > 1, &locate.Clues{Origin: origin, Generated: line < 0}
		var sites []locate.Site
		if anchor, found := locate.NewAnchor(origin, locate.Frame{Line: line}); found {
			site, _ := finder.Follow(anchor)
			which.Clues.Frames, sites = []locate.Anchor{anchor}, append(sites, site)
		}
		placement := finder.Place(which, name)
		if python.In(finder.Sources).FunctionAt(origin, line); len(placement.Sites) == 0 ||
			placement.Kind == locate.Exact && len(placement.Sites) > 1 {
			t.Fatalf("%+v", placement)
		}
		for _, site := range append(sites, placement.Sites...) {
			if site.File.Path != testFile || site.Start < 0 || site.Start > site.End ||
				site.End > len(site.File.Line(site.Line)) {
				t.Fatalf("%+v is not on its line", site)
			}
		}
	})
}

func TestConfigurationIsLookedForOnlyWithinTheProject(t *testing.T) {
	project := filepath.Join(t.TempDir(), "project")
	file := source.New(filepath.Join(project, "tests", "test_a.py"), "def test_a(): pass\n")
	asked := 0
	finder := lang.NewFinder(func(path string) *source.File {
		if asked++; !strings.HasPrefix(path, project) {
			t.Errorf("%s is outside the project", path)
		}
		return nil
	}, project)
	if _, targets := (python.Language{}).TestsAt(finder.Sources, file, 0); len(targets) != 1 || asked == 0 {
		t.Errorf("found %v after %d lookups", targets, asked)
	}
}

func TestNamesAreDecodedWhoeverOutlinesAFileFirst(t *testing.T) {
	finder := finderOn("# coding: latin-1\ndef test_caf\xe9(): pass")
	lang.Outline(finder.File(testFile), filepath.Dir(testFile))
	if got := spell(finder.Place(target("test_café"))); got != "exact 2:test_caf\xe9" {
		t.Errorf("got %q", got)
	}
}
