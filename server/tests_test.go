package server_test

import (
	"fmt"
	"strings"
	"testing"
)

type testItem struct {
	ID           string         `json:"id"`
	Parent       string         `json:"parent"`
	Label        string         `json:"label"`
	URI          string         `json:"uri"`
	Test         string         `json:"test"`
	State        string         `json:"state"`
	Line         int            `json:"line"`
	Milliseconds float64        `json:"milliseconds"`
	Outdated     bool           `json:"outdated"`
	Failure      map[string]any `json:"failure"`
}

type testItems struct {
	Version int        `json:"version"`
	Whole   bool       `json:"whole"`
	Items   []testItem `json:"items"`
	Removed []string   `json:"removed"`
}

func (s *session) tests(since int) (got testItems) {
	s.t.Helper()
	must(s.t, s.Call(s.ctx(), "pytestReport/tests", object{"since": since}, &got))
	return got
}

func (all testItems) byLabel() map[string]testItem {
	items := map[string]testItem{}
	for _, item := range all.Items {
		items[item.Label] = item
	}
	return items
}

// outline has a line for each item, indented by the number of its parents that were sent before it.
func (all testItems) outline() (lines []string) {
	depth := map[string]int{}
	for _, item := range all.Items {
		depth[item.ID] = depth[item.Parent] + 1
		line := strings.Repeat("  ", depth[item.ID]-1) + item.Label
		if item.Line > 0 {
			line += fmt.Sprint(":", item.Line)
		}
		if line += " " + item.State; item.Outdated {
			line += " outdated"
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

func TestTestsAreSentWholeAndThenAsChanges(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.run(fail(total+"[eur]", "assert 1 == 7"), pass(total+"[usd]"), pass(empty))
	s := p.start(options{})
	s.settle()
	first := s.tests(0)
	equal(t, "items", first.outline(), []string{
		"tests",
		"  test_cart.py",
		"    test_total:1",
		"      test_total[eur]:1 failed",
		"      test_total[usd]:1 passed",
		"    test_empty:5 passed",
	})
	items := first.byLabel()
	equal(t, "address", items["test_cart.py"].URI, s.URI(cart))
	equal(t, "duration", items["test_empty"].Milliseconds, 250)
	contains(t, "failure", fmt.Sprint(items["test_total[eur]"].Failure["text"]), "assert 1 == 7")

	same := s.tests(first.Version)
	equal(t, "changes when there are none", same, testItems{Version: same.Version})

	must(t, s.Open(cart))
	s.insert(cart, 1, "    changed = True\n")
	equal(t, "changes after an edit", s.tests(same.Version).outline(),
		[]string{"test_total[eur]:1 failed outdated", "test_empty:6 passed"})
	equal(t, "an answer to a client that has missed one is whole", s.tests(first.Version).Whole, true)
}

func TestTestsThatAreNoLongerOnShowAreRemoved(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.write("unit.xml", p.junit(pass(empty)))
	p.write("system.xml", p.junit(pass(total)))
	s := p.start(options{})
	s.settle()
	first := s.tests(0)
	s.command("selectReport", nil, object{"report": p.path("unit.xml")})
	s.settle()
	equal(t, "removed", s.tests(first.Version).Removed, []string{first.byLabel()["test_total"].ID})
}

func TestTestsOfSeveralFoldersAreRunFromEach(t *testing.T) {
	t.Parallel()
	p := newProject(t, "app/"+cart, cartSource, "zoo/"+cart, cartSource)
	p.write("app/junit.xml", p.junit(pass(empty)))
	p.write("zoo/junit.xml", p.junit(fail(empty, "assert 0")))
	s := p.start(options{Folders: []string{p.path("app"), p.path("zoo")}})
	s.settle()
	equal(t, "items", s.tests(0).outline(), []string{
		"app", "  tests", "    test_cart.py", "      test_empty:5 passed",
		"zoo", "  tests", "    test_cart.py", "      test_empty:5 failed",
	})
	all := s.rerun(object{"items": []string{}})
	equal(t, "folders", []string{all.Cwd, all.Then[0].Cwd}, []string{p.path("app"), p.path("zoo")})
	one := s.rerun(object{"items": []string{s.tests(0).byLabel()["test_empty"].ID}})
	equal(t, "one test", append(one.Argv[1:], one.Cwd), []string{"rerun", empty, p.path("zoo")})
}
