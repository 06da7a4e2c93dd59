package server_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/server/fakeeditor"
)

type opened struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}

// here names the test on a line of cart.
func (s *session) here(line int) object {
	return object{"uri": s.URI(cart), "line": line}
}

func (s *session) awaitShown(count int) fakeeditor.ShownDocument {
	s.t.Helper()
	s.await("a document", func(now state) bool { return len(now.Shown) >= count })
	return s.State().Shown[count-1]
}

func TestCommandsWithNothingToActOn(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		s := newProject(t, cart, cartSource).start(options{Profile: editor})
		const needsTest = "This command needs a test"
		for _, c := range [][2]string{
			{"copyError", needsTest}, {"copyPlainError", needsTest}, {"copyMarkdown", needsTest},
			{"copyRerunCommand", needsTest},
			{"jumpToTest", needsTest}, {"forget", needsTest}, {"selectReport", "No test report was found"},
			{"showSummary", "summary.md"}, {"openDetails", "details.html"}, {"openReport", "details.html"},
		} {
			s.ClearHistory()
			s.command(c[0], nil)
			s.awaitMessage(c[1])
		}
		s.command("refresh", nil, []any{}) // Lua's empty table
		s.command("copyError", nil, object{"test": "stale"})
		s.awaitMessage("That test is not in the current results.")
		s.command("copyError", nil, s.here(0))
		s.awaitMessage("No report has a test at this line.")
		s.command("selectReport", nil, object{"report": "[x](command:y)"})
		s.awaitMessage("No report is at [x] (command:y).")
	})
}

func TestCopy(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource)
		p.clock = clock.Now() // A report that is written long after its run is a download, which no rerun replaces.
		p.run(fail(total+"[it's]", "\x1b[31massert 1 == 7\x1b[0m\x1b[201~"), fail(empty, ""))
		clipboardWasGiven := p.clipboard()
		s := p.start(options{Profile: editor})
		s.hover(cart, 0)
		rerun := `pytest --html-report=report 'tests/test_cart.py::test_total[it'\''s]'`
		if onWindows {
			rerun = `pytest '--html-report=report' 'tests/test_cart.py::test_total[it''s]'`
		}
		var copied []string
		for _, c := range [][2]string{
			{"copyError", "\x1b[31massert 1 == 7\x1b[0m"},
			{"copyPlainError", "assert 1 == 7"},
			{"copyRerunCommand", rerun},
			{"copyMarkdown", "```text\nassert 1 == 7\n```\n"},
		} {
			s.ClearHistory()
			var text, own string
			s.command(c[0], &own, object{"client": true})
			s.command(c[0], &text)
			s.awaitMessage("to the clipboard.")
			if text != own || text != c[1] && (c[0] != "copyMarkdown" || !strings.Contains(text, c[1])) {
				t.Errorf("%s gave %q, and %q to a client", c[0], text, own)
			}
			copied = append(copied, text)
		}
		s.actions(5)
		var nothing *string
		s.command("copyError", &nothing)
		equal(t, "with no message", nothing, nil)
		s.awaitMessage("No message was recorded for test_empty, so nothing was copied.")
		clipboardWasGiven(copied)
	})
}

func TestOpenReport(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := failingProject(t)
		s := p.start(options{Profile: editor})
		var file opened
		s.command("openReport", &file, s.here(0))
		s.awaitMessage("details.html")
		equal(t, "messages", len(besidesHeadlines(s.State().Messages)), 1)
		s.awaitMessage("Opened " + file.Path)
		equal(t, "kind", file.Kind, "details")
		contains(t, "page", p.read(file.Path), "test_total")

		html := p.path("report/pytest_html_report.html")
		p.write(html, "<html>")
		s.await("the late HTML", func(now state) bool { return now.Status.Reports[0].HTML == html })
		for i, arguments := range [][]any{
			nil, {s.here(0)}, {object{"test": "stale"}}, {object{"report": "report/output.json"}},
		} {
			s.command("openReport", &file, arguments...)
			equal(t, "result", file, opened{html, "html"})
			equal(t, "shown", s.awaitShown(i+2), fakeeditor.ShownDocument{URI: s.URI(html), External: true, TakeFocus: true})
		}
		s.command("openReport", nil, object{"client": true})
		s.settle()
		equal(t, "shown for a client", len(s.State().Shown), 5)

		s.ClearHistory()
		p.rotate("report")
		s.settle()
		p.run(pass(total))
		s.settle()
		for _, status := range s.State().Statuses {
			equal(t, "the HTML through the next run", status.Reports[0].HTML, html)
		}
	})
}

func TestPagesAreRewritten(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := failingProject(t)
		s := p.start(options{Profile: editor})
		var summary, details opened
		s.command("showSummary", &summary)
		equal(t, "shown", s.awaitShown(1), fakeeditor.ShownDocument{URI: s.URI(summary.Path), TakeFocus: true})
		contains(t, "summary", p.read(summary.Path), "[`tests/test_cart.py:1`][1]", "assert 1 == 7", "50% pass rate",
			"\n\n[1]: <../../../../work/tests/test_cart.py#L1>\n")
		s.command("openDetails", &details, object{"client": true})
		p.run(pass(total), fail(empty, "the next failure"))
		for _, page := range []opened{summary, details} {
			equal(t, "in the user's cache", strings.HasPrefix(page.Path, p.home), true)
			s.await("the new "+page.Kind, func(now state) bool {
				return slices.ContainsFunc(now.Notifications, func(n fakeeditor.Notification) bool {
					return n.Method == "pytestReport/page" &&
						strings.Contains(string(n.Params), filepath.Base(page.Path))
				}) && strings.Contains(p.read(page.Path), "the next failure")
			})
		}
	})
}

func TestJump(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart,
			"class TestA:\n    def test_x(self): pass\nclass TestB:\n    def test_x(self): pass\n"+cartSource)
		p.run(fail(cart+"::test_x", "assert 0"), totalFails)
		second := func(prompt fakeeditor.Message) string { return prompt.Actions[1].Title }
		s := p.start(options{Profile: editor, Choose: second})
		var places []fakeeditor.Location
		s.command("jumpToTest", &places, s.here(5))
		equal(t, "places", places, []fakeeditor.Location{{URI: s.URI(cart), Range: span(4, 4, 14)}})
		equal(t, "shown", s.awaitShown(1),
			fakeeditor.ShownDocument{URI: s.URI(cart), TakeFocus: true, Selection: new(span(4, 4, 14))})

		s.command("jumpToTest", &places, s.here(1))
		equal(t, "candidates", len(places), 2)
		if hasLenses(editor) {
			equal(t, "the one chosen", s.awaitShown(2).Selection.Start.Line, 3)
		} else {
			equal(t, "the first", s.awaitShown(2).Selection.Start.Line, 1)
			s.awaitMessage("ambiguous")
		}
	})
}

func TestSelectReport(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource)
		p.run(totalFails)
		p.write("build/junit.xml", p.junit(fail(empty, "assert 0")))
		second := func(prompt fakeeditor.Message) string { return prompt.Actions[1].Title }
		s := p.start(options{Profile: editor, Choose: second})
		const emptyMark = cart + ":5: test_empty: assert 0"
		s.awaitMarks(totalMark, emptyMark)
		s.command("selectReport", nil)
		s.awaitMarks(totalMark)
		s.awaitMessage("Showing: report/output.json")
		s.command("selectReport", nil, object{"report": p.path("build/junit.xml")})
		s.awaitMarks(emptyMark)
		s.await("the status", func(now state) bool { return now.Status.Reports[1].Selected && now.Status.Summary.Total == 1 })
		s.command("selectReport", nil, object{"report": ""})
		s.awaitMarks(totalMark, emptyMark)
	})
}

func TestForget(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource)
		p.run(totalFails, pass(empty))
		p.run(fail(empty, "assert 0"))
		s := p.start(options{Profile: editor})
		equal(t, "the carried failure", s.Diagnostics(cart)[0].Severity, fakeeditor.Warning)
		s.command("forget", nil, s.here(4))
		s.awaitMessage("test_empty has no carried failure")
		s.hover(cart, 0)
		s.command("forget", nil)
		s.awaitMarks(cart + ":5: [new failure] test_empty: assert 0")
		// What is forgotten just before the editor quits stays forgotten.
		s.command("forget", nil, object{"report": "report/output.json"})
		_, err := s.Shutdown(s.ctx())
		must(t, err)
		equal(t, "after a restart", p.start(options{Profile: editor}).marks(), []string{cart + ":5: test_empty: assert 0"})
	})
}
