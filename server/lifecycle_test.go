package server_test

import (
	"errors"
	"syscall"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

// The project that most tests start from.
const (
	cart       = "tests/test_cart.py"
	cartSource = "def test_total():\n    assert 1 == 7\n\n\ndef test_empty():\n    pass\n"
	total      = cart + "::test_total"
	empty      = cart + "::test_empty"
	totalMark  = cart + ":1: test_total: assert 1 == 7"
)

var (
	totalFails  = fail(total, "assert 1 == 7")
	withoutPast = object{"history": object{"enabled": false}}
)

func failingProject(t testing.TB) *project {
	p := newProject(t, cart, cartSource)
	p.run(totalFails, pass(empty))
	return p
}

func TestExitStatus(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := failingProject(t)
		for _, c := range []struct {
			how  string
			end  func(*session) (int, error)
			want int
		}{
			{"shutdown and exit", func(s *session) (int, error) { return s.Shutdown(s.ctx()) }, 0},
			{"exit alone", func(s *session) (int, error) { return s.Exit(s.ctx()) }, 1},
			{"the editor's crash", func(s *session) (int, error) {
				must(t, s.CloseStdin())
				return s.Wait(s.ctx())
			}, 1},
		} {
			code, err := c.end(p.start(options{Profile: editor}))
			must(t, err)
			equal(t, "status after "+c.how, code, c.want)
		}
	})
}

func TestExitsWhileAPromptIsOpen(t *testing.T) {
	t.Parallel()
	answer := make(chan string)
	defer close(answer)
	s := failingProject(t).start(options{Choose: func(fakeeditor.Message) string { return <-answer }})
	s.command("selectReport", nil)
	s.await("the prompt", func(now state) bool { return len(now.Prompts) == 1 })
	equal(t, "lenses meanwhile", len(s.lenses(cart)), 4)
	must(t, s.CloseStdin())
	_, err := s.Wait(s.ctx())
	must(t, err)
}

func errorCode(err error) int {
	if response, ok := errors.AsType[*fakeeditor.ResponseError](err); ok {
		return response.Code
	}
	return 0
}

func TestMessagesOutOfPlace(t *testing.T) {
	t.Parallel()
	const notInitialized, invalidRequest, noSuchMethod, invalidParams = -32002, -32600, -32601, -32602
	s := failingProject(t).launch(options{})
	code := func(method string, params any) int { return errorCode(s.Call(s.ctx(), method, params, nil)) }
	must(t, s.Open(cart))
	equal(t, "before initialize", code("textDocument/hover", object{}), notInitialized)
	equal(t, "an unknown method before initialize", code("other", nil), notInitialized)
	must(t, s.Initialize(s.ctx()))
	s.awaitMarks(totalMark)
	equal(t, "a second initialize", code("initialize", object{}), invalidRequest)
	equal(t, "an unknown method", code("textDocument/definition", object{}), noSuchMethod)
	for _, method := range []string{"$/other", "$/cancelRequest", "textDocument/didSave", "exit"} {
		equal(t, method+" as a request", code(method, object{}), noSuchMethod)
	}
	must(t, s.Notify("other", nil))
	must(t, s.Notify("shutdown", nil))
	must(t, s.Notify("$/cancelRequest", object{"id": object{}}))
	equal(t, "wrong parameters", code("textDocument/hover", object{"position": "here"}), invalidParams)
	equal(t, "an unknown command", code("workspace/executeCommand", object{"command": "other"}), invalidParams)
	equal(t, "a wrong argument", errorCode(s.Execute(s.ctx(), "pytestReport.copyError", nil, 7)), invalidParams)
	equal(t, "a URI that is no file", code("textDocument/codeLens", object{"textDocument": object{"uri": "untitled:1"}}), 0)
	must(t, s.Notify("$/setTrace", object{"value": "off"}))
	must(t, s.Notify("textDocument/didChange", object{"textDocument": 3}))
	must(t, s.Call(s.ctx(), "shutdown", nil, nil))
	must(t, s.Close(cart))
	equal(t, "after shutdown", code("textDocument/hover", object{}), invalidRequest)
	equal(t, "an unknown method after shutdown", code("other", nil), invalidRequest)
	status, err := s.Exit(s.ctx())
	must(t, err)
	equal(t, "status", status, 0)
	equal(t, "standard error", s.Stderr(), "")
}

func TestAsksOnlyWhatTheEditorCanDo(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := failingProject(t)
		s := p.start(options{Profile: editor})
		if editor == fakeeditor.VSCode {
			s.await("registrations", func(now state) bool { return len(now.Registrations) == 2 })
		}
		if hasLenses(editor) {
			s.await("a lens refresh", func(now state) bool { return now.LensRefreshes > 0 })
		}
		s.command("selectReport", nil)
		s.settle()
		for _, request := range s.State().Requests {
			if request.Refused || request.Method == "client/registerCapability" && editor != fakeeditor.VSCode {
				t.Errorf("the server sent %s", request.Method)
			}
		}
		commands := s.State().Capabilities["executeCommandProvider"].(object)["commands"].([]any)
		equal(t, "commands", len(commands), 13)
	})
}

func hasLenses(editor fakeeditor.Profile) bool {
	return editor == fakeeditor.Neovim || editor == fakeeditor.VSCode
}

func TestStates(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource)
		s := p.start(options{Profile: editor})
		becomes := func(name, text string) {
			t.Helper()
			s.await(name, func(now state) bool { return now.Status.State == name })
			equal(t, "text", s.State().Status.Text, text)
		}
		becomes("no-report", "no report")
		contains(t, "tooltip", s.State().Status.Tooltip, "--junitxml")
		p.write("report/output.json", p.report())
		becomes("empty", "no tests")
		p.run(pass(total), pass(empty))
		becomes("all-passed", "2 passing")
		p.run(totalFails, pass(empty))
		becomes("results", "1 failing")
		now := s.State()
		equal(t, "summary", now.Status.Summary, fakeeditor.Summary{Total: 2, Passed: 1, Failed: 1})
		equal(t, "reports", now.Status.Reports, []fakeeditor.Report{{Path: p.path("report/output.json"), Label: "report/output.json", Format: "pytest-html-reporter"}})
		equal(t, "messages", besidesHeadlines(now.Messages), nil)
		must(t, s.Configure(object{"pytestReport": object{"reports": "nowhere.xml"}}))
		becomes("error", "report unreadable")
		s.awaitMessage(p.path("nowhere.xml") + ": " + syscall.ENOENT.Error())
	})
}
