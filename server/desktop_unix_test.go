//go:build unix

package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

func withoutTerminal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// tool puts a fake program on the server's PATH. It logs its arguments and input, and exits with a code.
func (p *project) tool(name string, code int) (log func() string) {
	path := filepath.Join(p.home, "bin", name)
	// Another test's child could still hold a new script open for writing, which forbids running it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	p.write(path, fmt.Sprintf("#!/bin/sh\nPATH=/usr/bin:/bin\n{ echo \"$@\"; cat; } >>\"$0.log\"\necho noise; echo noise >&2\nexit %d\n", code))
	must(p.t, os.Chmod(path, 0o755))
	return func() string { return p.read(path + ".log") }
}

// clipboard gives the server one, and the way to check that it was given these texts and no later one.
func (p *project) clipboard() (wasGiven func(texts []string)) {
	const call = "-in -selection clipboard\n"
	log := p.tool("xclip", 0)
	return func(texts []string) { equal(p.t, "clipboard", log(), call+strings.Join(texts, call)) }
}

func TestCopyFallsBackToADocument(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := failingProject(t)
		if hasLenses(editor) {
			p.tool("xclip", 1)
		}
		s := p.start(options{Profile: editor})
		s.command("copyError", nil, s.here(1))
		_, path, _ := strings.Cut(s.awaitMessage("No clipboard was found"), "in a document: ")
		equal(t, "document", p.read(path), "assert 1 == 7")
		equal(t, "shown", s.awaitShown(1).URI, s.URI(path))
		equal(t, "messages", len(s.State().Messages), 1)
	})
}

func TestOpenerFallback(t *testing.T) {
	t.Parallel()
	for code, message := range []string{"Opened ", "Nothing here could open "} {
		p := failingProject(t)
		html := p.path("report/a b.html")
		p.write(html, "<html>")
		opener := p.tool("xdg-open", code)
		s := p.start(options{Unable: []string{"window/showDocument"}})
		s.command("openReport", nil)
		s.awaitMessage(message + html)
		equal(t, "opener", opener(), s.URI(html)+"\n")
		s.command("jumpToTest", nil, s.here(1))
		s.awaitMessage("The test is at tests/test_cart.py:1")
	}
}
