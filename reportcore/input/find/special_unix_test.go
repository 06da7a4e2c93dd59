//go:build unix

package find

import (
	"syscall"
	"testing"
)

func TestNamedPipesAreNeverWaitedFor(t *testing.T) {
	p := newProject(t, files{"ok/j.xml": junit})
	for _, name := range []string{"output.json", "a.xml", "pytest.ini", "reports", "archive", "a.html"} {
		p.must(syscall.Mkfifo(p.path(name), 0o644))
	}
	found := p.afterWalk()
	p.expect(p.candidates(found), "ok/j.xml")
	p.expect([]string{p.reason(found, "output.json"), HTML(p.path("output.json"))}, "not a regular file", "")

	found = Find(p.root, p.listing("a.xml", "*/*.xml", "**/a.xml", "reports/*.xml"), Listing{})
	p.expect(p.candidates(found), "ok/j.xml")
	p.expect(found.Problems[:1], p.path("a.xml")+": not a regular file (reports setting)")
}
