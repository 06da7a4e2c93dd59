package server_test

import (
	"testing"
	"time"
)

// No test here saves, refreshes or sends a file event.

func TestNewReportBesideAKnownOne(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.write("build/unit.xml", p.junit(pass(empty)))
	s := p.start(options{InitializationOptions: withoutPast})
	p.write("build/e2e.xml", p.junit(totalFails))
	s.awaitMarks(totalMark)
}

func TestNewReportInAFolderThatIsMadeAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.write("a/b/c/first.xml", p.junit(totalFails))
	s := p.start(options{InitializationOptions: withoutPast})
	s.awaitMarks(totalMark)
	p.remove("a/b/c")
	must(t, s.Execute(s.ctx(), "pytestReport.refresh", nil)) // Its walk finds no report.
	s.awaitMarks()
	p.write("a/b/c/second.xml", p.junit(totalFails))
	s.awaitMarks(totalMark)
}

func TestReportFromPytestInAnyFolder(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, rootdir string }{
		"configured":   {"pytest.ini", "."},
		"unconfigured": {"a/b/test_other.py", "a/b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, cart, cartSource, c.file, "", "a/b/out/keep", "")
			p.write("junit.xml", p.junit(fail(empty, "assert 1")))
			s := p.start(options{InitializationOptions: withoutPast})
			s.awaitMarks(cart + ":5: test_empty: assert 1")
			p.write(c.rootdir+"/.pytest_cache/v/cache/nodeids", "[]")
			// The delay is what is tested: the plugin can write its report this long after pytest writes its cache.
			time.Sleep(1500 * time.Millisecond)
			p.write("a/b/out/output.json", p.report(totalFails))
			s.awaitMarks(totalMark, cart+":5: test_empty: assert 1")
		})
	}
}
