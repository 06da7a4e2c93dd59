package server_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

var someMinutes = regexp.MustCompile(`\d+ minutes ago|just now`)

// lenses returns a file's lenses, with "N" for their minutes.
func (s *session) lenses(path string) []fakeeditor.Lens {
	s.t.Helper()
	lenses, err := s.Lenses(s.ctx(), path)
	must(s.t, err)
	for i := range lenses {
		lenses[i].Command.Title = someMinutes.ReplaceAllString(lenses[i].Command.Title, "N minutes ago")
	}
	return lenses
}

func (s *session) actions(line int) (titles []string, byTitle map[string]fakeeditor.Command) {
	s.t.Helper()
	actions, err := s.Actions(s.ctx(), cart, at(line, 0))
	must(s.t, err)
	byTitle = map[string]fakeeditor.Command{}
	for _, action := range actions {
		titles, byTitle[action.Title] = append(titles, action.Title), action.Command
	}
	return titles, byTitle
}

func (s *session) hover(path string, line int) *fakeeditor.Hover {
	s.t.Helper()
	hover, err := s.Hover(s.ctx(), path, at(line, 0))
	must(s.t, err)
	return hover
}

// flakyProject has a new failure, a flaky test that passes now, and a stable one.
func flakyProject(t *testing.T) *project {
	p := newProject(t, cart, "import os\n"+cartSource+"def test_stable():\n    pass\n")
	p.watched = true
	stable := pass(cart + "::test_stable")
	p.run(pass(total), pass(empty), stable)
	p.run(pass(total), fail(empty, "assert 0"), stable)
	p.run(fail(total, "assert 1 == 7\n  the ``` whole [error](x)"), pass(empty), stable)
	return p
}

func TestLenses(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		s := flakyProject(t).start(options{Profile: editor})
		must(t, s.Open(cart))
		s.insert(cart, 1, "\n")
		var got [][3]any
		for _, lens := range s.lenses(cart) {
			name := strings.TrimPrefix(lens.Command.Command, "pytestReport.")
			got = append(got, [3]any{lens.Range.Start.Line, lens.Command.Title, name})
		}
		equal(t, "lenses", got, [][3]any{
			{0, "1 failed, 2 passed", "showSummary"},
			{2, "Copy error", "copyPlainError"},
			{2, "Open report", "openReport"},
			{2, "✗ failed · new failure · ✓✓✗ · 250 ms · N minutes ago", "showFailure"},
			{6, "flaky · 67% · ✓✗✓", "openDetails"},
		})
		equal(t, "lenses of another file", s.lenses("other.py"), nil)

		hinted := slices.ContainsFunc(s.Diagnostics(cart), func(d fakeeditor.Diagnostic) bool {
			return d.Severity == fakeeditor.Hint && d.Range.Start.Line == 6 && d.Message == "[flaky · 67%] test_empty: passed"
		})
		equal(t, "a hint in place of the lens", hinted, !hasLenses(editor))
	})
}

func TestActions(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		s := flakyProject(t).start(options{Profile: editor})
		always := []string{"Copy rerun command", "Open report", "Copy as Markdown", "Open detailed report",
			"Show test summary", "Refresh test reports"}
		failing := []string{"Show failure", "Copy rerun command", "Copy error", "Open report", "Copy as Markdown"}
		flaky := slices.Insert(slices.Clone(always), 2, "Forget this test's history")
		for line, want := range map[int][]string{0: nil, 1: failing, 2: failing, 5: flaky, 7: always} {
			titles, _ := s.actions(line)
			equal(t, "actions", titles, want)
		}
		var onSave []any
		must(t, s.Call(s.ctx(), "textDocument/codeAction", object{
			"textDocument": object{"uri": s.URI(cart)}, "range": span(1, 0, 0),
			"context": object{"only": []string{"source.fixAll"}},
		}, &onSave))
		equal(t, "fixes on save", onSave, nil)

		for _, line := range []int{1, 5} {
			titles, commands := s.actions(line)
			for _, title := range titles {
				must(t, s.Execute(s.ctx(), commands[title].Command, nil, commands[title].Arguments...))
			}
		}
		s.awaitMessage("Forgot the history of test_empty")
	})
}

func TestHover(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := flakyProject(t)
		p.write("report/output.json", strings.Replace(p.read("report/output.json"), `"duration"`,
			`"owner": ["payments"], "severity": "critical", "duration"`, 1))
		s := p.start(options{Profile: editor})
		hover := s.hover(cart, 1).Contents
		contains(t, "hover", hover.Value, "assert 1 == 7\n  the ``` whole [error](x)", "new failure", "✓✓✗",
			"payments", "critical", "report/output.json", "just now")
		if editor == fakeeditor.Eglot {
			equal(t, "kind", hover.Kind, "plaintext")
			equal(t, "has markup", strings.Contains(hover.Value, "**"), false)
		} else {
			equal(t, "kind", hover.Kind, "markdown")
			contains(t, "hover", hover.Value, "````text\nassert")
		}
		contains(t, "a flaky test's hover", s.hover(cart, 5).Contents.Value, "flipped twice on the same code")
		equal(t, "hover in the body", s.hover(cart, 2), nil)
	})
}

func TestHoverHasEveryCase(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.run(pass(total+"[gbp]"), fail(total+"[eur]", "assert 1 == 7"), fail(total+"[usd]", "KeyError: 'usd'"))
	s := p.start(options{})
	contains(t, "hover", s.hover(cart, 0).Contents.Value, "[eur]", "assert 1 == 7", "[usd]", "KeyError: 'usd'", "[gbp]")
	titles, _ := s.actions(0)
	equal(t, "actions", titles, []string{"Show failure", "Copy rerun command", "Copy error: test_total[eur]",
		"Open report", "Copy as Markdown: test_total[eur]"})
}

func TestBreakingAndFixingIsNotFlaky(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.watched = true
	p.run(pass(total))
	s := p.start(options{})
	must(t, s.Open(cart))
	for failed, result := range slices.Backward([]record{pass(total), totalFails}) {
		s.insert(cart, 6, "# an edit\n")
		must(t, s.Save(cart))
		s.settle()
		p.run(result)
		s.await("the run", func(now state) bool { return now.Status.Summary.Failed == failed })
	}
	equal(t, "lens", s.lenses(cart)[0].Command.Title, "fixed · ✓✗✓")
}
