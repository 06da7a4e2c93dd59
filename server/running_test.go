package server_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/server/fakeeditor"
)

const (
	runLog      = ".pytest_cache/d/report-lsp/20270102-030405-000006-py312.jsonl"
	loggedEnd   = `{"$report_type":"SessionFinish","exitstatus":1}` + "\n"
	loggedTotal = `{"$report_type":"TestReport","nodeid":"` + total + `","when":"call","outcome":"failed",` +
		`"longrepr":"E   assert 1 == 7","comparison":{"left":"1","right":"7"}}` + "\n"
)

// loggedStart begins the log of a run whose process is alive, as it is the test's own.
func loggedStart() string {
	host, _ := os.Hostname()
	return fmt.Sprintf(`{"$report_type":"SessionStart","start":%.6f,"host":%q,"pid":%d}`+"\n", float64(clock.Now().UnixMicro())/1e6, host, os.Getpid())
}

func TestNoHeadlineUntilTheRunEnds(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.run(pass(total))
	s := p.start(options{Profile: fakeeditor.Helix})
	headlines := func() []fakeeditor.Message {
		s.settle()
		return slices.DeleteFunc(slices.Clone(s.State().Messages), func(m fakeeditor.Message) bool {
			return !headline.MatchString(m.Text) && !strings.Contains(m.Text, "running")
		})
	}
	s.settle()
	log := loggedStart() + loggedTotal
	p.write(runLog, log)
	s.settle()
	s.await("the running failure", func(now state) bool { return now.Status.State == "running" && now.Status.Summary.Failed == 1 })
	equal(t, "headlines during the run", headlines(), nil)

	p.write(runLog, log+loggedEnd)
	s.awaitMessage("Tests: 1 failed")
	equal(t, "headlines after it", len(headlines()), 1)
}

func TestAnOpenPageSaysThatARunHasBegun(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.run(pass(total))
	s := p.start(options{})
	var page struct {
		Path string `json:"path"`
	}
	s.command("openDetails", &page, object{"client": true})
	contains(t, "page", p.read(page.Path), "All tests passed")
	p.write(runLog, loggedStart()+loggedTotal)
	s.settle()
	s.eventually("the page to say so", func() bool { return strings.Contains(p.read(page.Path), "A run is going on") })
}

func TestShowFailureGivesBothSidesWhenTheyAreKnown(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.write(runLog, loggedStart()+loggedTotal+loggedEnd)
	sides := func(p *project) []any {
		var got object
		s := p.start(options{})
		s.command("showFailure", &got, object{"uri": s.URI(cart), "line": 0, "client": true})
		equal(t, "kind", got["kind"], "failure")
		return []any{got["expected"], got["actual"]}
	}
	equal(t, "from a report log", sides(p), []any{"7", "1"})
	equal(t, "from output.json", sides(failingProject(t)), []any{nil, nil})
}

func TestARunThatBeginsDoesNotMakeOldResultsMatchTheCode(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.watched = true
	p.run(pass(total))
	s := p.start(options{Profile: fakeeditor.Helix})
	s.settle()
	p.write(cart, cartSource+"\n\nlimit = 1\n")
	s.settle()
	s.awaitMessage("code changed since")
	p.write(runLog, loggedStart()+loggedTotal)
	s.settle()
	s.await("the run", func(now state) bool { return now.Status.State == "running" })
	equal(t, "says that they match", slices.ContainsFunc(s.State().Messages, func(m fakeeditor.Message) bool { return strings.Contains(m.Text, "match") }), false)
}

func TestARunningFailureShowsInAFileThatIsOpenThroughALink(t *testing.T) {
	t.Parallel()
	const linked = "link/test_cart.py"
	p := newProject(t, cart, cartSource, "tests/test_first.py", "def test_first():\n    pass\n")
	must(t, os.Symlink(p.path("tests"), p.path("link")))
	p.write(runLog, loggedStart()+strings.Replace(loggedTotal, total, "tests/test_first.py::test_first", 1))
	s := p.start(options{})
	s.await("the run", func(now state) bool { return now.Status.State == "running" })
	must(t, s.Open(linked))
	s.settle()
	log, err := os.OpenFile(p.path(runLog), os.O_APPEND|os.O_WRONLY, 0)
	must(t, err)
	_, err = log.WriteString(loggedTotal)
	must(t, errors.Join(err, log.Close()))
	s.await("the second failure", func(now state) bool { return now.Status.Summary.Failed == 2 })
	equal(t, "marks in the open file", len(s.Diagnostics(linked)) > 0, true)
}
