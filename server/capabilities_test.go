package server_test

import (
	"slices"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

func TestRelatedInformationOnlyWhereItIsAccepted(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, "class TestA:\n    def test_x(self): pass\nclass TestB:\n    def test_x(self): pass\n")
		p.run(fail(cart+"::test_x", "assert 0"))
		related := p.start(options{Profile: editor}).Diagnostics(cart)[0].Related
		equal(t, "has links", len(related) > 0, editor == fakeeditor.Neovim || editor == fakeeditor.VSCode)
	})
}

// announcing is an editor of no known name, with only these capabilities.
func announcing(capabilities object) options {
	return options{InitializeParams: object{"capabilities": capabilities, "clientInfo": nil}}
}

func TestHoverIsInThePreferredFormat(t *testing.T) {
	t.Parallel()
	p := failingProject(t)
	for _, c := range []struct {
		formats []string
		want    string
	}{{nil, "plaintext"}, {[]string{"plaintext", "markdown"}, "plaintext"}, {[]string{"other", "markdown", "plaintext"}, "markdown"}} {
		s := p.start(announcing(object{"textDocument": object{"hover": object{"contentFormat": c.formats}}}))
		equal(t, "kind", s.hover(cart, 0).Contents.Kind, c.want)
	}
}

func TestAnEditorWithNoCapabilitiesIsAskedNothing(t *testing.T) {
	t.Parallel()
	s := failingProject(t).start(announcing(object{}))
	s.command("jumpToTest", nil, s.here(0))
	s.awaitMessage("The test is at tests/test_cart.py:1")
	s.command("showSummary", nil)
	s.awaitMessage("Nothing here could open")
	s.command("selectReport", nil)
	s.settle()
	equal(t, "requests", s.State().Requests, nil)
}

func TestALensRefreshHasNoParameters(t *testing.T) {
	t.Parallel()
	s := failingProject(t).start(options{})
	isRefresh := func(r fakeeditor.Request) bool { return r.Method == "workspace/codeLens/refresh" }
	s.await("a lens refresh", func(now state) bool { return slices.ContainsFunc(now.Requests, isRefresh) })
	requests := s.State().Requests
	equal(t, "parameters", string(requests[slices.IndexFunc(requests, isRefresh)].Params), "")
}
