//go:build unix

package server_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

func TestFailureDocument(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.run(fail(total+"[eur]", "assert 1 == 7"), fail(total+"[usd]", "KeyError: 'usd'"), pass(empty))
	s := p.start(options{})
	var file struct {
		Path string `json:"path"`
		Kind string `json:"kind"`
	}
	s.command("showFailure", &file, object{"uri": s.URI(cart), "line": 1, "client": true})
	equal(t, "kind", file.Kind, "failure")
	text, err := os.ReadFile(file.Path)
	must(t, err)
	contains(t, "document", string(text), "[eur]", "assert 1 == 7", "[usd]", "KeyError: 'usd'")

	p.run(pass(empty))
	s.await("the failures to be carried", func(now state) bool { return now.Status.Summary.Carried == 2 })
	for range 2 {
		s.command("forget", nil, s.here(0))
		s.settle()
	}
	s.await("the document to lose the errors", func(state) bool {
		text, _ = os.ReadFile(file.Path)
		return !strings.Contains(string(text), "1 == 7") && !strings.Contains(string(text), "KeyError")
	})
}

func TestPassingLines(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.run(pass(total+"[gbp]"), fail(total+"[eur]", "assert 1 == 7"), pass(empty))
	s := p.start(options{})
	must(t, s.Open(cart))
	s.insert(cart, 0, "\n")
	var got struct {
		Lines []int `json:"lines"`
	}
	must(t, s.Call(s.ctx(), "pytestReport/passing", object{"uri": s.URI(cart)}, &got))
	equal(t, "lines", got.Lines, []int{5})
}

func TestHeadlineOnceForEachNewRun(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource)
		p.watched = true
		p.run(pass(total))
		s := p.start(options{Profile: editor})
		s.settle()
		p.run(totalFails)
		s.await("the run", func(now state) bool { return now.Status.Summary.Failed == 1 })
		s.settle()
		told := slices.DeleteFunc(s.State().Messages, func(m fakeeditor.Message) bool { return !strings.Contains(m.Text, "1 test") })
		if hasLenses(editor) {
			equal(t, "headlines", len(told), 0)
		} else if equal(t, "headlines", len(told), 1); len(told) == 1 {
			contains(t, "headline", told[0].Text, "Tests: 1 failed")
		}
	})
}
