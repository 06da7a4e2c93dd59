package server_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

func TestHistoryReturnsWhenItIsTurnedOnAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.write("junit.xml", p.junit(totalFails))
	s := p.start(options{})
	p.write("junit.xml", p.junit(totalFails))
	broken := cart + ":1: [broken · 0/2] test_total: assert 1 == 7"
	s.awaitMarks(broken)
	for _, enabled := range []bool{false, true} {
		must(t, s.Configure(object{"pytestReport": object{"history": object{"enabled": enabled}}}))
		s.awaitMarks(map[bool]string{false: totalMark, true: broken}[enabled])
	}
}

func TestReportFolderComesLateAndIsRemade(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource, "pytest.ini", "[pytest]\naddopts = --junitxml=out/deep/junit.xml\n")
		s := p.start(options{Profile: editor, InitializationOptions: withoutPast})
		for _, n := range []string{"1", "2", "3"} {
			p.remove("report")
			p.remove("out")
			p.run(fail(total, "assert "+n))
			p.write("out/deep/junit.xml", p.junit(fail(empty, "assert "+n)))
			s.awaitMarks(cart+":1: test_total: assert "+n, cart+":5: test_empty: assert "+n)
		}
		equal(t, "messages", besidesHeadlines(s.State().Messages), nil)
	})
}

func TestReportInAnUnusualPlace(t *testing.T) {
	t.Parallel()
	for hint, give := range map[string]func(*project, *session) error{
		"open":    func(_ *project, s *session) error { return s.Open(cart) },
		"refresh": func(_ *project, s *session) error { return s.Execute(s.ctx(), "pytestReport.refresh", nil) },
		"event":   func(_ *project, s *session) error { return s.WatchedFile("a/b/c/results.xml", fakeeditor.Created) },
		"save": func(_ *project, s *session) error {
			return s.Notify("textDocument/didSave", object{"textDocument": object{"uri": s.URI(cart)}})
		},
		"the end of a run": func(p *project, _ *session) error {
			cache := p.path(".pytest_cache/v/cache")
			return errors.Join(os.MkdirAll(cache, 0o755), os.WriteFile(cache+"/nodeids", []byte("[]"), 0o644))
		},
	} {
		t.Run(hint, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, cart, cartSource, "a/b/c/keep", "")
			s := p.start(options{})
			p.write("a/b/c/results.xml", p.junit(totalFails))
			must(t, give(p, s))
			s.awaitMarks(totalMark)
		})
	}
}

// rewrites are the ways to lead to a report, for JSON and for XML.
func rewrites(t *testing.T, test func(t *testing.T, p *project, path string, content func(...record) string, o options)) {
	t.Parallel()
	for _, path := range []string{"out/output.json", "out/junit.xml"} {
		for i, setting := range []string{"", path, "out", "out/*" + path[strings.Index(path, "."):]} {
			t.Run(path+" as "+setting, func(t *testing.T) {
				t.Parallel()
				p := newProject(t, cart, cartSource)
				content, settings := p.report, object{"history.enabled": false}
				if strings.HasSuffix(path, ".xml") {
					content = p.junit
				}
				if setting != "" {
					settings["reports"] = setting
				}
				p.write(path, content(totalFails))
				test(t, p, path, content, options{Profile: fakeeditor.Profiles[i], InitializationOptions: settings})
			})
		}
	}
}

func TestRewritingChangesNothingUntilItEnds(t *testing.T) {
	rewrites(t, func(t *testing.T, p *project, path string, content func(...record) string, o options) {
		s := p.start(o)
		s.awaitMarks(totalMark)
		s.ClearHistory()
		p.remove("out")
		s.quiet("with the folder gone")
		next := content(fail(total, "assert 2"))
		for _, size := range []int{0, 5, 50, len(next) - 20, len(next) - 1} {
			p.write(path, next[:size])
			s.quiet("with " + next[:size])
		}
		p.write(path, next)
		s.awaitMarks(cart + ":1: test_total: assert 2")
		equal(t, "publications", len(s.State().Publishes), 1)
		for _, status := range s.State().Statuses {
			equal(t, "status", status.Text, "1 failing")
		}
	})
}

func TestBrokenReportGetsOneMessage(t *testing.T) {
	rewrites(t, func(t *testing.T, p *project, path string, content func(...record) string, o options) {
		s := p.start(o)
		next := content(pass(total))
		p.write(path, next[:len(next)-30])
		contains(t, "message", s.awaitMessage(p.path(path)), "showing its last good results")
		s.awaitMarks(totalMark + " (last good result: the report cannot be read now)")
		equal(t, "messages", len(s.State().Messages), 1)
		s.ClearHistory()
		p.write(path, next[:len(next)-25])
		s.quiet("when the writer goes on")
		p.write(path, next)
		s.awaitMarks()
	})
}

// The deleted report is the clock: once it has been cleared, the gap has outlasted every grace.
func TestDeletionClearsButRotationNeverDoes(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource)
		p.run(totalFails)
		p.write("junit.xml", p.junit(fail(empty, "assert 0")))
		o := options{Profile: editor}
		if !hasLenses(editor) {
			o.InitializationOptions = object{"reports": []string{"report/output.json", "junit.xml"}}
		}
		s := p.start(o)
		s.ClearHistory()
		p.rotate("report")
		s.quiet("in the gap")
		p.remove("junit.xml")
		s.awaitMarks(totalMark)
		s.settle()
		equal(t, "publications", len(s.State().Publishes), 1)
		equal(t, "a message only for the configured path", len(s.State().Messages) == 1, !hasLenses(editor))
		p.run(totalFails)
		s.awaitMarks(cart + ":1: [broken · 0/2] test_total: assert 1 == 7")
	})
}

func TestOtherFilesCauseNoMessage(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource, "output.json", `{"content": "a page"}`, "web/output.json", "[1, 2", "reports/output.json", "",
			"pom.xml", "<project/>", "report/archive/output_1.json", `{"content": {"suites": {"0": `, "report/archive/output_2.json", "\x00\x01")
		p.run(pass(total))
		p.run(totalFails)
		s := p.start(options{Profile: editor})
		equal(t, "marks", s.marks(), []string{cart + ":1: [new failure] test_total: assert 1 == 7"})
		equal(t, "messages", besidesHeadlines(s.State().Messages), nil)
		contains(t, "tooltip", s.State().Status.Tooltip, "2 builds tracked · 2 archives unreadable")
		s.ClearHistory()
		p.write("output.json", `{"other": `)
		s.quiet("as an unrelated file is written")
		var summary opened
		s.command("showSummary", &summary, object{"client": true})
		contains(t, "summary", p.read(summary.Path), "output_1.json", "output_2.json")
	})
}

func TestRunWithNoTestsReplacesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.write("junit.xml", p.junit(totalFails))
	s := p.start(options{})
	s.ClearHistory()
	p.write("junit.xml", p.junit())
	s.quiet("after a run with no tests")
	_, err := s.Shutdown(s.ctx())
	must(t, err)
	equal(t, "after a restart", p.start(options{}).marks(), []string{totalMark})
}

func TestLastWriteWins(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := failingProject(t)
		s := p.start(options{Profile: editor})
		for range 49 {
			p.run(totalFails, pass(empty))
		}
		p.run(fail(total, "assert last"), pass(empty))
		s.awaitMarks(cart + ":1: [broken · 0/50] test_total: assert last")
		equal(t, "messages", besidesHeadlines(s.State().Messages), nil)
	})
}

func TestDatedSeries(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource, "pytest.ini", "[pytest]\naddopts = --html-report=runs/%Y%m%d_%H%M\n")
	p.write("junit.xml", p.junit(fail(empty, "assert 0")))
	p.write("runs/20300101_0900/output.json", p.report(pass(total)))
	p.backdate("runs/20300101_0900/output.json")
	s := p.start(options{})
	s.command("selectReport", nil, object{"report": "runs/20300101_0900/output.json"})
	s.awaitMarks()
	s.settle()
	s.ClearHistory()
	next := p.report(totalFails)
	p.write("runs/20300101_1000/output.json", next[:60])
	s.quiet("while the next is written")
	p.write("runs/20300101_1000/output.json", next)
	s.awaitMarks(cart + ":1: [new failure] test_total: assert 1 == 7")
	s.settle()
	equal(t, "reports", len(s.State().Status.Reports), 2)
}

func TestReportsBecomeASeries(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.write("runs/0900/output.json", p.report(pass(total)))
	p.backdate("runs/0900/output.json")
	p.write("runs/1000/output.json", p.report(totalFails))
	s := p.start(options{})
	s.await("two reports", func(now state) bool { return len(now.Status.Reports) == 2 })
	p.write("pytest.ini", "[pytest]\naddopts = --html-report=runs/%H%M\n")
	s.await("one report", func(now state) bool { return len(now.Status.Reports) == 1 })
	equal(t, "marks", s.marks(), []string{cart + ":1: [new failure] test_total: assert 1 == 7"})
}

func TestBranchSwitch(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		const path, other = "tests/unit/test_cart.py", "tests/unit/keep.py"
		const lost = "report/output.json:1: 1 failing test whose file was not found in the workspace: " + path + "::test_total: assert 1 == 7"
		p := newProject(t, other, "")
		p.run(fail(path+"::test_total", "assert 1 == 7"))
		s := p.start(options{Profile: editor})
		s.awaitMarks(lost)
		for line, gone := range []string{path, "tests"} {
			p.write(path, cartSource)
			s.awaitMarks(path + ":1: test_total: assert 1 == 7")
			p.write(path+".new", strings.Repeat("\n", line+1)+cartSource)
			p.rename(path+".new", path)
			s.await("the mark to move", func(now state) bool {
				return slices.ContainsFunc(now.Diagnostics[s.URI(path)], func(d fakeeditor.Diagnostic) bool { return d.Range.Start.Line == line+1 })
			})
			p.remove(gone)
			s.awaitMarks(lost)
		}
	})
}

func TestCarriedFailureReturnsWithItsBranch(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource, "other/test_b.py", "def test_b(): pass\n")
	p.run(totalFails)
	p.run(pass("other/test_b.py::test_b"))
	s := p.start(options{})
	for carried, change := range []func(){func() { p.remove(cart) }, func() { p.write(cart, cartSource) }} {
		change()
		s.await("the carried count", func(now state) bool { return now.Status.Summary.Carried == carried })
	}
}

func TestPytestCacheUntilThereIsAReport(t *testing.T) {
	t.Parallel()
	for _, cache := range []string{".pytest_cache", "build/cache", "../cache"} {
		p := newProject(t, "svc/"+cart, cartSource, cart, cartSource, "svc/pytest.ini", "[pytest]\ncache_dir = "+cache+"\n")
		p.write("svc/"+cache+"/v/cache/lastfailed", `{"`+total+`": true, "`+cart+`::test_gone": true}`)
		s := p.start(options{})
		equal(t, "first state", s.State().Statuses[len(s.State().Statuses)-1].State, "results")
		s.awaitMarks("svc/" + cart + ":1: test_total: failed when pytest last ran it (run pytest with --junitxml=junit.xml to see the error here)")
		equal(t, "severity", s.Diagnostics("svc/" + cart)[0].Severity, fakeeditor.Warning)
		p.write("svc/junit.xml", p.junit(totalFails))
		s.awaitMarks("svc/" + totalMark)
	}
}

func TestFirstRunNeverShowsTheCache(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	s := p.start(options{})
	p.write(".pytest_cache/v/cache/lastfailed", `{"`+total+`": true}`)
	s.quiet("before the report is written")
	p.run(totalFails)
	s.awaitMarks(totalMark)
}

func TestMappedFileInTheWorkspace(t *testing.T) {
	t.Parallel()
	for _, roots := range [][]string{{}, {t.TempDir()}} {
		p := newProject(t, "rig.cpp", "one\ntwo\n", "pom.xml", "<project/>")
		s := p.start(options{InitializationOptions: object{"test_roots": roots, "test_suites": object{"name": `rig/(.*)\.xml`, "cases": object{
			"type": "failing", "xml_path_case": "Run.Bad", "xml_path_case_label": "@_name", "xml_path_case_message_content": "@_why",
			"xml_path_case_source_file": "@_file", "xml_path_case_source_line": "@_line",
		}}}})
		p.write("rig/a.xml", `<Run><Bad name="spin" why="too slow" file="rig.cpp" line="2"/></Run>`)
		must(t, s.WatchedFile("rig/a.xml", fakeeditor.Created))
		s.awaitMarks("rig.cpp:2: spin: too slow")
		equal(t, "messages", besidesHeadlines(s.State().Messages), nil)
	}
}
