package server_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

type launch struct {
	Cwd  string            `json:"cwd"`
	Argv []string          `json:"argv"`
	Env  map[string]string `json:"env"`
	Then []launch          `json:"then"`
}

func (s *session) rerun(args object) (got launch) {
	s.t.Helper()
	args["client"] = true
	s.command("rerun", &got, args)
	return got
}

// printed starts a launch with --print, and returns the runner's command that it prints.
func (p *project) printed(l launch) string {
	p.t.Helper()
	command := exec.Command(l.Argv[0], append(l.Argv[1:], "--print")...)
	command.Dir, command.Env = l.Cwd, fakeeditor.PrivateEnv(p.home)
	for name, value := range l.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	output, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%q: %s: %s", l.Argv, err, output)
	}
	return string(output)
}

func TestRerun(t *testing.T) {
	const added = "tests/test_new.py"
	p := newProject(t, cart, cartSource, added, "def helper():\n    pass\n\n\nclass TestNew:\n"+
		"    def test_new(self):\n        pass\n")
	p.run(fail(total+`[a b]`, "assert 1 == 7"), fail(empty, "assert 0"))
	s := p.start(options{})
	ids := s.tests(0).byLabel()
	for _, c := range []struct {
		args object
		want string
	}{
		{s.here(0), "rerun " + cart + ":1"},
		{object{"uri": s.URI(added), "line": 6}, "rerun " + added + ":7"},
		{object{"test": "*"}, "rerun --failed"},
		{object{"test": ids["test_empty"].Test}, "rerun " + empty},
		{object{"test": ids["test_empty"].Test, "diagnose": true}, "diagnose " + empty},
		{object{"items": []string{}}, "rerun ."},
		{object{"items": []string{ids["tests"].ID, ids["test_empty"].ID}}, "rerun tests"},
		{object{"items": []string{ids["test_total"].ID, ids["test_empty"].ID}}, "rerun " + total + " --also=" + empty},
		{object{"affected": true}, "rerun --affected"},
		{object{"affected": true, "watch": true}, "rerun --affected --watch"},
	} {
		got := s.rerun(c.args)
		if len(got.Argv) == 0 {
			t.Fatalf("no command for %v: %v", c.args, s.State().Messages)
		}
		equal(t, "cwd", got.Cwd, s.Path("."))
		equal(t, "program", filepath.Base(got.Argv[0]), filepath.Base(binary))
		equal(t, "arguments", strings.Join(got.Argv[1:], " "), c.want)
	}
	s.rerun(object{"uri": s.URI(added), "line": 1})
	s.awaitMessage("No test is at this line.")
	p.run(pass(total+`[a b]`), pass(empty))
	s.settle()
	s.rerun(object{"test": "*"})
	s.awaitMessage("There is no failure to run again.")
}

func TestRerunOfSeveralItemsIsOneCommand(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.run(pass(total), pass(empty))
	s := p.start(options{})
	items := s.tests(0).byLabel()
	both := s.rerun(object{"items": []string{items["test_total"].ID, items["test_empty"].ID}})
	contains(t, "the runner's command", strings.Split(p.printed(both), "\n")[0], total, empty)
}

func TestRerunOfManyItemsFitsACommandLine(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	var records []record
	for i := range 1000 {
		records = append(records, pass(fmt.Sprintf("%s[%d]", total, i)))
	}
	var files []string
	for i := range 250 {
		files = append(files, fmt.Sprintf("tests/test_%s%03d.py", strings.Repeat("x", 120), i))
		p.write(files[i], fmt.Sprintf("def test_%d():\n    pass\n", i))
		records = append(records, pass(fmt.Sprintf("%s::test_%d", files[i], i)))
	}
	p.run(records...)
	s := p.start(options{})
	items := s.tests(0).byLabel()
	choose := func(records []record) launch {
		var ids []string
		for _, r := range records {
			_, name, _ := strings.Cut(r.id, "::")
			ids = append(ids, items[name].ID)
		}
		return s.rerun(object{"items": ids})
	}
	equal(t, "names that fit", len(choose(records[:500]).Argv[2:]), 500)
	byFile := choose(records[1:1001])
	equal(t, "too many tests", byFile.Argv[2:], []string{cart, "--also=" + files[0]})
	contains(t, "the runner's command", p.printed(byFile), cart, files[0])
	equal(t, "too many files", choose(records[1000:]).Argv[2:], []string{"."})
}

func TestRerunGivesNoNameThatAnEditorWouldExpand(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.run(fail(total+"[${command:quit}]", "assert 1 == 7"), pass(total+"[eur]"))
	s := p.start(options{})
	test := s.tests(0).byLabel()["test_total[${command:quit}]"]
	for _, args := range []object{{"test": test.Test}, {"items": []string{test.ID}}} {
		got := s.rerun(args)
		equal(t, "arguments", got.Argv[1:], []string{"rerun", test.Test})
		contains(t, "the runner's command", p.printed(got), "test_total[${command:quit}]")
	}
}

func TestRerunReadsTheReportsThatTheEditorNames(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	p.write("node_modules/hidden.xml", p.junit(fail(empty, "assert 0")))
	settings := object{"initializationOptions": object{"reports": []string{"node_modules/hidden.xml"}}}
	s := p.start(options{InitializeParams: settings})
	contains(t, "the runner's command", p.printed(s.rerun(object{"test": "*"})), empty)
}

func TestDiagnoseIsOneOfAFailuresFiveActions(t *testing.T) {
	t.Parallel()
	capabilities := object{
		"experimental": object{"pytestReportRerun": true},
		"textDocument": object{"codeAction": object{"codeActionLiteralSupport": object{}}},
	}
	s := failingProject(t).start(options{InitializeParams: object{"capabilities": capabilities}})
	titles, actions := s.actions(0)
	equal(t, "actions", titles, []string{"Show failure", "Rerun", "Copy error", "Diagnose", "Open report"})
	contains(t, "its argument", fmt.Sprint(actions["Diagnose"].Arguments), "diagnose:true")
}

func TestRerunIsOfferedOnlyToAClientThatAnnouncesIt(t *testing.T) {
	t.Parallel()
	for _, announced := range []bool{false, true} {
		capabilities := object{"textDocument": object{"codeLens": object{}}}
		want := []string{"showSummary", "copyPlainError", "openReport", "showFailure"}
		if announced {
			capabilities["experimental"] = object{"pytestReportRerun": true}
			want = slices.Insert(want, 1, "rerun")
		}
		params := object{"capabilities": capabilities}
		s := failingProject(t).start(options{Profile: fakeeditor.Neovim, InitializeParams: params})
		var got []string
		for _, lens := range s.lenses(cart) {
			got = append(got, lens.Command.Command[len("pytestReport."):])
		}
		equal(t, "lenses", got, want)
	}
}
