package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/server/fakeeditor"
)

func at(line, character int) fakeeditor.Position {
	return fakeeditor.Position{Line: line, Character: character}
}

func span(line, from, to int) fakeeditor.Range {
	return fakeeditor.Range{Start: at(line, from), End: at(line, to)}
}

func (s *session) insert(path string, line int, text string) {
	s.t.Helper()
	must(s.t, s.Edit(path, span(line, 0, 0), text))
	s.sync()
}

func TestDiagnosticOnTheName(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, "\ufeffclass TestA:\r\n    async def test_\U00020000é(self):\r\n        assert 0\r\n")
		p.run(fail(cart+"::test_\U00020000é[eur]", "\x1b[31massert 1 == 7\x1b[0m\n  second line"))
		s := p.start(options{Profile: editor})
		equal(t, "diagnostics", s.Diagnostics(cart), []fakeeditor.Diagnostic{{
			Range: span(1, 14, 22), Severity: fakeeditor.Error, Source: "pytest-report", Message: "test_\U00020000é[eur]: assert 1 == 7",
		}})
	})
}

func TestPublishesOnlyChanges(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource, "tests/test_b.py", "def test_b(): pass\n")
		p.run(totalFails, fail("tests/test_b.py::test_b", "assert 0"))
		s := p.start(options{Profile: editor, InitializationOptions: withoutPast})
		s.ClearHistory()
		must(t, s.Open(cart))
		s.insert(cart, 5, "    # below the failure\n")
		must(t, s.Save(cart))
		must(t, s.Close(cart))
		p.run(totalFails, fail("tests/test_b.py::test_b", "assert 0"))
		s.quiet("with nothing changed")

		p.run(totalFails, pass("tests/test_b.py::test_b"))
		s.await("the status", func(now state) bool { return now.Status.Summary.Failed == 1 })
		published := s.State().Publishes
		if len(published) != 1 || published[0].URI != s.URI("tests/test_b.py") || len(published[0].Diagnostics) != 0 {
			t.Errorf("before the status came %v", published)
		}
	})
}

// manyFailures writes files of tests that each fail in their own way.
func manyFailures(p *project, files, tests int) (records []record) {
	for f := range files {
		path := fmt.Sprintf("tests/test_%02d.py", f)
		var text strings.Builder
		for i := range tests {
			fmt.Fprintf(&text, "def test_%d(): assert 0\n", i)
			records = append(records, fail(fmt.Sprintf("%s::test_%d", path, i), fmt.Sprintf("assert %d", i)))
		}
		p.write(path, text.String())
	}
	return records
}

func TestLimits(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t)
		p.run(manyFailures(p, 27, 210)...)
		s := p.start(options{Profile: editor})
		last := func(path string) string { return s.Diagnostics(path)[len(s.Diagnostics(path))-1].Message }
		equal(t, "the first file", len(s.Diagnostics("tests/test_00.py")), 201)
		equal(t, "its last", last("tests/test_00.py"), "10 more failing tests in this file; open the file to see them")
		equal(t, "the last file", len(s.Diagnostics("tests/test_26.py")), 1)
		equal(t, "its last", last("tests/test_26.py"), "210 more failing tests in this file; open the file to see them")
		shown, counted := 0, 0
		for _, diagnostics := range s.State().Diagnostics {
			for _, d := range diagnostics {
				var n int
				if _, err := fmt.Sscanf(d.Message, "%d more", &n); err != nil {
					shown++
				}
				counted += n
			}
		}
		equal(t, "shown", shown, 5000)
		equal(t, "shown and counted", shown+counted, 27*210)
		now := s.State()
		if now.Status.At.Before(now.Publishes[len(now.Publishes)-1].At) {
			t.Error("the status came before a file's diagnostics")
		}
		var all struct {
			Failures []object `json:"failures"`
		}
		must(t, s.Call(s.ctx(), "pytestReport/failures", nil, &all))
		equal(t, "failures on request", len(all.Failures), 27*210)

		must(t, s.Open("tests/test_26.py"))
		s.sync()
		equal(t, "once opened", len(s.Diagnostics("tests/test_26.py")), 210)
		must(t, s.Close("tests/test_26.py"))
		s.sync()
		equal(t, "closed again", len(s.Diagnostics("tests/test_26.py")), 1)
	})
}

func TestAnEditAmongManySameNamedFailuresSendsFewLinks(t *testing.T) {
	t.Parallel()
	const classes = 3000
	var text strings.Builder
	var records []record
	for i := range classes {
		fmt.Fprintf(&text, "class Test%d:\n    def test_same(self): assert 0\n", i)
		records = append(records, fail(cart+"::test_same", fmt.Sprintf("assert <Test%d object at 0x1>.total", i)))
	}
	p := newProject(t, cart, text.String())
	p.run(records...)
	s := p.start(options{})
	must(t, s.Open(cart))
	s.insert(cart, 0, "\n")
	links := 0
	for _, d := range s.Diagnostics(cart) {
		links += len(d.Related)
	}
	equal(t, "the first line", s.Diagnostics(cart)[0].Range.Start.Line, 2)
	if t.Log(len(s.Diagnostics(cart)), links); links > 2000 {
		t.Errorf("%d diagnostics have %d links", len(s.Diagnostics(cart)), links)
	}
}

func TestMarksFollowUnsavedEdits(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := failingProject(t)
		s := p.start(options{Profile: editor, InitializationOptions: withoutPast})
		expect := func(when, mark string) {
			t.Helper()
			s.sync()
			equal(t, when, s.marks(), []string{cart + mark})
		}
		must(t, s.Open(cart))
		s.insert(cart, 0, "import os  # \U0001F600\n\n")
		expect("after new lines", ":3: test_total: assert 1 == 7")
		s.insert(cart, 1, `"""A docstring that is still being`)
		expect("under an open docstring", ":3: test_total: assert 1 == 7")
		s.insert(cart, 2, "typed\n")
		expect("as it grows", ":4: test_total: assert 1 == 7")
		must(t, s.Edit(cart, span(2, 5, 5), `"""`))
		expect("once it is closed", ":4: test_total: assert 1 == 7")

		p.run(fail(total, "assert 1 == 8"))
		s.awaitMarks(cart + ":4: test_total: assert 1 == 8")
		must(t, s.Edit(cart, span(4, 16, 17), "1"))
		expect("after an edit of the body", ":4: test_total: assert 1 == 8 (edited since this run)")
		must(t, s.Edit(cart, span(3, 9, 14), "sum"))
		expect("after a renaming", ":1: test_total: assert 1 == 8 (not found in this file; it may have been renamed since the run)")
		must(t, s.SetText(cart, "\n"+cartSource))
		expect("after a full change", ":2: test_total: assert 1 == 8")
		must(t, s.Close(cart))
		expect("after closing unsaved", ":1: test_total: assert 1 == 8")
	})
}

func TestLinksFollowEditsInOtherFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, "from base import Shared\n\nclass TestA(Shared):\n    pass\n", "tests/base.py", "class Shared:\n    def test_x(self): assert 0\n")
	p.run(fail(cart+"::test_x", "assert 0"))
	s := p.start(options{})
	must(t, s.Open("tests/base.py"))
	s.insert("tests/base.py", 0, "\n\n")
	want := fakeeditor.Related{Location: fakeeditor.Location{URI: s.URI("tests/base.py"), Range: span(3, 8, 14)}, Message: "defined here"}
	s.await("the link to move", func(now state) bool { return slices.Contains(now.Diagnostics[s.URI(cart)][0].Related, want) })
}

func TestOldResultShowsItsAge(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.clock = clock.Now().Add(-75 * time.Hour)
	p.run(totalFails)
	equal(t, "marks", p.start(options{}).marks(), []string{totalMark + " (ran 3 days ago)"})
}
