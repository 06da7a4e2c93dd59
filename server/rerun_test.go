//go:build unix

package server_test

import (
	"slices"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

func TestRerun(t *testing.T) {
	const added = "tests/test_new.py"
	p := newProject(t, cart, cartSource, added, "def helper():\n    pass\n\n\nclass TestNew:\n    def test_new(self):\n        pass\n")
	p.run(fail(total+`["a b"]`, "assert 1 == 7"), fail(empty, "assert 0"))
	s := p.start(options{})
	for _, c := range []struct {
		args object
		ids  []string
	}{
		{s.here(0), []string{total}},
		{object{"uri": s.URI(added), "line": 6}, []string{added + "::TestNew::test_new"}},
		{object{"test": "*"}, []string{total + `["a b"]`, empty}},
	} {
		var got struct {
			Cwd  string   `json:"cwd"`
			Argv []string `json:"argv"`
		}
		c.args["client"] = true
		s.command("rerun", &got, c.args)
		equal(t, "cwd", got.Cwd, s.Path("."))
		equal(t, "argv", got.Argv, append([]string{"pytest", "--html-report=report"}, c.ids...))
	}
	s.command("rerun", nil, object{"client": true, "uri": s.URI(added), "line": 1})
	s.awaitMessage("No test is at this line.")
	p.run(pass(total+`["a b"]`), pass(empty))
	s.settle()
	s.command("rerun", nil, object{"client": true, "test": "*"})
	s.awaitMessage("There is no failure to run again.")
}

func TestRerunIsOfferedOnlyToAClientThatAnnouncesIt(t *testing.T) {
	t.Parallel()
	for _, announced := range []bool{false, true} {
		capabilities := object{"textDocument": object{"codeLens": object{}}}
		want := []string{"showSummary", "showFailure", "copyPlainError", "openReport"}
		if announced {
			capabilities["experimental"] = object{"pytestReportRerun": true}
			want = slices.Insert(want, 2, "rerun")
		}
		s := failingProject(t).start(options{Profile: fakeeditor.Neovim, InitializeParams: object{"capabilities": capabilities}})
		var got []string
		for _, lens := range s.lenses(cart) {
			got = append(got, lens.Command.Command[len("pytestReport."):])
		}
		equal(t, "lenses", got, want)
	}
}
