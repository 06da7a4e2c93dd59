package server_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

const secret = "hunter2"

// leakyProject carries a failure whose text is in no report file any more.
func leakyProject(t *testing.T) *project {
	p := newProject(t, cart, cartSource)
	p.run(fail(total, "assert "+secret), pass(empty))
	p.run(pass(empty))
	return p
}

// pagesWithSecret names the cached files that hold it.
func (p *project) pagesWithSecret() (names []string) {
	paths, err := filepath.Glob(filepath.Join(p.home, "cache", "*", "*", "*"))
	must(p.t, err)
	for _, path := range paths {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), secret) {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

func TestForgetErasesClosedPagesAndRewritesOpenOnes(t *testing.T) {
	t.Parallel()
	p := leakyProject(t)
	earlier := p.start(options{})
	earlier.command("openDetails", nil, object{"client": true})
	_, err := earlier.Shutdown(earlier.ctx())
	must(t, err)
	s := p.start(options{})
	var open struct {
		Path string `json:"path"`
	}
	s.command("showSummary", &open, object{"client": true})
	equal(t, "before", p.pagesWithSecret(), []string{"details.html", "summary.md"})
	s.command("forget", nil, s.here(0))
	s.eventually("pages without the text", func() bool { return p.pagesWithSecret() == nil })
	_, err = os.Stat(open.Path)
	must(t, err)
}

func TestTheForgetCommandErasesThePagesOfAWiderWorkspace(t *testing.T) {
	t.Parallel()
	p, other := leakyProject(t), leakyProject(t)
	other.home = p.home
	other.start(options{}).command("showSummary", nil, object{"client": true})
	s := p.start(options{Folders: []string{p.dir, t.TempDir()}})
	s.command("openDetails", nil, object{"client": true})
	_, err := s.Shutdown(s.ctx())
	must(t, err)
	equal(t, "before", len(p.pagesWithSecret()), 2)
	forget := exec.Command(binary, "forget", p.dir)
	forget.Env = append(os.Environ(), fakeeditor.PrivateEnv(p.home)...)
	must(t, forget.Run())
	equal(t, "what is left is the other project's", p.pagesWithSecret(), []string{"summary.md"})
}
