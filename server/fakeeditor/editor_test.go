package fakeeditor

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

const puppetVariable = "FAKEEDITOR_PUPPET"

func TestMain(m *testing.M) {
	if os.Getenv(puppetVariable) != "" {
		puppet()
	}
	os.Exit(m.Run())
}

// puppet is a server that sends whatever "say" tells it to, and reports every
// other notification and answer that it gets as "heard".
func puppet() {
	reader := bufio.NewReader(os.Stdin)
	send := func(format string, args ...any) { _, _ = os.Stdout.Write(frame(fmt.Appendf(nil, format, args...))) }
	for {
		body, err := readFrame(reader, nil)
		var m message
		if err != nil || json.Unmarshal(body, &m) != nil {
			fmt.Fprint(os.Stderr, "input ended")
			os.Exit(3)
		}
		switch {
		case m.Method == "exit":
			os.Exit(0)
		case m.Method == "say":
			send("%s", m.Params)
		case m.Method == "print":
			fmt.Println("debugging")
		case m.Method == "fail":
			send(`{"id":%s,"error":{"code":-32602,"message":"no"}}`, m.ID)
		case m.Method != "" && m.ID != nil:
			send(`{"id":%s,"result":{"capabilities":{"hoverProvider":true}}}`, m.ID)
		default:
			send(`{"method":"heard","params":%s}`, body)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startPuppet(t *testing.T, options Options) *Editor {
	t.Helper()
	binary, err := os.Executable()
	must(t, err)
	options.Binary, options.Env, options.Folders = binary, []string{puppetVariable + "=1"}, []string{t.TempDir()}
	e, err := Start(t.Context(), options)
	must(t, err)
	t.Cleanup(e.Kill)
	return e
}

// ask has the puppet send a request, and returns the editor's result or error.
func ask(t *testing.T, e *Editor, method string, params any) (answer string) {
	t.Helper()
	e.ClearHistory()
	must(t, e.Notify("say", object{"id": "a", "method": method, "params": params}))
	must(t, e.Await(t.Context(), func(s State) bool {
		for _, heard := range s.Notifications {
			var m message
			if json.Unmarshal(heard.Params, &m) == nil && m.ID != nil {
				if answer = string(m.Result); m.Error != nil {
					answer = m.Error.Message
				}
			}
		}
		return answer != ""
	}))
	return answer
}

func TestEachProfileAnswersAsItsEditorDoes(t *testing.T) {
	const refused = "method not found"
	for profile, want := range map[Profile][4]string{
		Neovim: {"null", `{"title":"b"}`, `[{"b":1},1,null]`, `{"success":true}`},
		VSCode: {"null", `{"title":"b"}`, `[{"b":1},1,null]`, `{"success":true}`},
		Helix:  {refused, refused, `[{"b":1},1,null]`, `{"success":true}`},
		Eglot:  {refused, `{"title":"b"}`, `[{"b":1},null,null]`, `{"success":true}`},
	} {
		e := startPuppet(t, Options{
			Profile:       profile,
			Configuration: object{"a": object{"b": 1}},
			Choose:        func(m Message) string { return m.Actions[1].Title },
		})
		got := [4]string{
			ask(t, e, "workspace/codeLens/refresh", nil),
			ask(t, e, "window/showMessageRequest", object{"actions": []MessageAction{{"a"}, {"b"}}}),
			ask(t, e, "workspace/configuration", object{"items": []object{{"section": "a"}, {"section": "a.b"}, {"section": "c"}}}),
			ask(t, e, "window/showDocument", object{"uri": "file:///a"}),
		}
		if got != want || e.State().Shown[0].URI != "file:///a" {
			t.Errorf("%s answers %q, want %q", profile, got, want)
		}
	}
}

func TestDiagnosticsAreRecordedAndCleared(t *testing.T) {
	e := startPuppet(t, Options{})
	publish := func(diagnostics ...Diagnostic) State {
		must(t, e.Notify("say", outgoing("textDocument/publishDiagnostics", object{"uri": e.URI("a b.py"), "diagnostics": diagnostics})))
		must(t, e.Call(t.Context(), "ping", nil, nil))
		return e.State()
	}
	marked, cleared := publish(Diagnostic{Message: "boom"}), publish()
	if uri := e.URI("a b.py"); !strings.HasSuffix(uri, "/a%20b.py") || marked.Diagnostics[uri][0].Message != "boom" {
		t.Errorf("before clearing: %+v", marked.Diagnostics)
	}
	if len(cleared.Diagnostics) != 0 || len(cleared.Publishes) != 2 || cleared.Publishes[1].At.Before(e.Started) {
		t.Errorf("after clearing: %+v", cleared)
	}
}

func TestEditsCountUTF16UnitsAndEveryLineEnd(t *testing.T) {
	e := startPuppet(t, Options{})
	must(t, e.OpenText("a.py", "a\r\n😀b\rc\nd"))
	must(t, e.Edit("a.py", Range{Position{1, 2}, Position{2, 99}}, "X"))
	must(t, e.Edit("a.py", Range{Position{0, 9}, Position{1, 0}}, "Y"))
	must(t, e.Save("a.py"))
	if saved, _ := os.ReadFile(e.Path("a.py")); string(saved) != "aY😀X\nd" {
		t.Errorf("saved %q", saved)
	}
}

func TestHowASessionEnds(t *testing.T) {
	never := func(State) bool { return false }
	e := startPuppet(t, Options{})
	if refusal, ok := errors.AsType[*ResponseError](e.Call(t.Context(), "fail", nil, nil)); !ok || refusal.Code != -32602 {
		t.Errorf("a failed call gives %v", refusal)
	}
	if code, err := e.Shutdown(t.Context()); code != 0 || err != nil {
		t.Errorf("Shutdown = %d, %v", code, err)
	}

	e = startPuppet(t, Options{})
	must(t, e.CloseStdin())
	if err := e.Await(t.Context(), never); err == nil || !strings.Contains(err.Error(), "input ended") {
		t.Errorf("Await on a dead server = %v", err)
	}
	if code, _ := e.Wait(t.Context()); code != 3 {
		t.Errorf("exit code = %d, want 3", code)
	}

	e = startPuppet(t, Options{})
	must(t, e.Notify("print", nil))
	if _, err := e.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "debugging") {
		t.Errorf("stray output gives %v", err)
	}
}
