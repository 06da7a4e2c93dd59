package server_test

import (
	"os"
	"regexp"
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

func TestPassingLinesGoStaleWithTheCode(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource, "shop.py", "price = 1\n")
	p.watched = true
	p.run(pass(total))
	s := p.start(options{})
	isStale := func() bool {
		var got struct {
			Lines []int `json:"lines"`
			Stale bool  `json:"stale"`
		}
		s.settle()
		must(t, s.Call(s.ctx(), "pytestReport/passing", object{"uri": s.URI(cart)}, &got))
		equal(t, "lines", got.Lines, []int{0})
		return got.Stale
	}
	equal(t, "stale after the run", isStale(), false)
	p.write("shop.py", "price = 2\n")
	s.eventually("the marks to go stale", isStale)
	p.write("shop.py", "price = 1\n")
	s.eventually("a revert to bring them back", func() bool { return !isStale() })
}

var headline = regexp.MustCompile(`^Tests: (\d|no tests)`)

// besidesHeadlines drops what an editor with no lenses is told of each run.
func besidesHeadlines(messages []fakeeditor.Message) []fakeeditor.Message {
	return slices.DeleteFunc(slices.Clone(messages), func(m fakeeditor.Message) bool { return headline.MatchString(m.Text) })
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
		told := slices.DeleteFunc(slices.Clone(s.State().Messages), func(m fakeeditor.Message) bool { return !headline.MatchString(m.Text) })
		if hasLenses(editor) {
			equal(t, "headlines", len(told), 0)
		} else if equal(t, "headlines", len(told), 1); len(told) == 1 {
			contains(t, "headline", told[0].Text, "Tests: 1 failed")
		}
	})
}

func TestTheLineThatRaised(t *testing.T) {
	t.Parallel()
	const trace = `<failure message="KeyError: 'tea'">E       KeyError: 'tea'` + "\n\nshop.py:2: KeyError</failure>"
	report := func(names ...string) (xml string) {
		for _, name := range names {
			xml += `<testcase classname="test_a" name="` + name + `">` + trace + `</testcase>`
		}
		return `<testsuite name="pytest">` + xml + `</testsuite>`
	}
	p := newProject(t, "shop.py", "def price():\n    return {}['tea']\n", "test_a.py", "def test_a(n):\n    price()\n")
	p.write("junit.xml", report("test_a[1]"))
	s := p.start(options{})
	s.awaitMarks("shop.py:2: test_a[1] fails here: KeyError: 'tea'", "test_a.py:1: test_a[1]: KeyError: 'tea'")
	equal(t, "severity", s.Diagnostics("shop.py")[0].Severity, fakeeditor.Hint)

	p.write("junit.xml", report("test_a[1]", "test_a[2]", "test_a[3]"))
	s.settle()
	equal(t, "marks on a shared cause", len(s.Diagnostics("shop.py")), 1)
	contains(t, "hover", s.hover("shop.py", 1).Contents.Value, "KeyError: 'tea'", "test_a[1]", "test_a[3]")
	actions, err := s.Actions(s.ctx(), "shop.py", at(1, 0))
	must(t, err)
	equal(t, "action", actions[0].Title, "List the 3 tests that fail here")
}
