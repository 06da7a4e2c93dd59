package server_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/server/fakeeditor"
)

func (s *session) begin(method string, params any) *fakeeditor.Pending {
	s.t.Helper()
	call, err := s.Begin(method, params)
	must(s.t, err)
	return call
}

// eventually polls, as no message tells of what the server does where no editor sees it.
func (s *session) eventually(what string, done func() bool) {
	s.t.Helper()
	for ctx := s.ctx(); !done(); time.Sleep(5 * time.Millisecond) {
		if ctx.Err() != nil {
			s.t.Fatalf("waiting for %s: %s", what, ctx.Err())
		}
	}
}

// freeze stops reading, and returns a wait for the server to have taken all that was sent since.
func (s *session) freeze() (taken, resume func()) {
	var page struct {
		Path string `json:"path"`
	}
	s.command("showSummary", &page, object{"client": true})
	must(s.t, os.Remove(page.Path))
	resume = s.StopReading()
	s.t.Cleanup(resume)
	return func() {
		s.begin("workspace/executeCommand", object{"command": "pytestReport.showSummary", "arguments": []any{object{"client": true}}})
		s.eventually("the summary", func() bool {
			_, err := os.Stat(page.Path)
			return err == nil
		})
	}, resume
}

// wideProject has a tree that no pipe can hold.
func wideProject(t *testing.T) *project {
	p, records := newProject(t, cart, cartSource), []record{totalFails}
	for i := range 3000 {
		records = append(records, pass(fmt.Sprintf("%s[%d]", empty, i)))
	}
	p.run(records...)
	return p
}

func TestARequestSeesTheEditsBeforeItAndNoneAfter(t *testing.T) {
	t.Parallel()
	s := failingProject(t).start(options{})
	must(t, s.Open(cart))
	var calls []*fakeeditor.Pending
	for range 100 {
		calls = append(calls, s.begin("textDocument/codeLens", object{"textDocument": object{"uri": s.URI(cart)}}))
		must(t, s.Edit(cart, fakeeditor.Range{}, "\n"))
	}
	for edits, call := range calls {
		var lenses []fakeeditor.Lens
		must(t, call.Wait(s.ctx(), &lenses))
		equal(t, "the last lens's line", lenses[len(lenses)-1].Range.Start.Line, edits)
	}
}

func TestCancelledTrees(t *testing.T) {
	t.Parallel()
	s := wideProject(t).start(options{})
	whole := treeLines(s.treeNodes(object{}))
	taken, resume := s.freeze()
	var calls []*fakeeditor.Pending
	for range 10 {
		calls = append(calls, s.begin("pytestReport/tree", object{}))
	}
	for _, call := range calls {
		must(t, call.Cancel())
	}
	taken()
	resume()
	cancelled := 0
	for _, call := range calls {
		if err := call.Wait(s.ctx(), nil); errorCode(err) == -32800 {
			cancelled++
		} else {
			must(t, err)
		}
	}
	// One may have been read, and two may have been waiting to be written.
	if cancelled < 7 {
		t.Errorf("only %d were cancelled", cancelled)
	}
	equal(t, "the tree afterwards", treeLines(s.treeNodes(object{})), whole)
	equal(t, "second answers", s.State().StrayErrors, nil)
}

func TestAFrozenEditorGetsOnlyTheNewestDiagnostics(t *testing.T) {
	t.Parallel()
	const edits = 3000
	s := failingProject(t).start(options{})
	must(t, s.Open(cart))
	taken, resume := s.freeze()
	for range edits {
		must(t, s.Edit(cart, fakeeditor.Range{}, "\n"))
	}
	taken()
	resume()
	s.awaitMarks(fmt.Sprintf("%s:%d: test_total: assert 1 == 7", cart, edits+1))
	if sent := len(s.State().Publishes); sent > edits/3 {
		t.Errorf("%d publications were kept for the editor", sent)
	}
}

func TestBadBodies(t *testing.T) {
	t.Parallel()
	s := failingProject(t).start(options{})
	for _, body := range []string{`{"id": 1,`, ``, `[]`, `{"id": {}, "method": "shutdown"}`} {
		must(t, s.WriteRaw(fmt.Appendf(nil, "content-length: %d\r\n\r\n%s", len(body), body)))
	}
	s.sync()
	equal(t, "errors", s.State().StrayErrors, []int{-32700, -32700, -32600, -32600})
	equal(t, "lenses afterwards", len(s.lenses(cart)), 4)
}

func TestOnlyUTF8IsRead(t *testing.T) {
	t.Parallel()
	s := failingProject(t).start(options{})
	const body = `{"jsonrpc":"2.0","method":"other"}`
	for _, charset := range []string{"utf-8", "UTF8", "iso-8859-1"} {
		must(t, s.WriteRaw(fmt.Appendf(nil, "Content-Length: %d\r\nContent-Type: application/vscode-jsonrpc; charset=%s\r\n\r\n%s", len(body), charset, body)))
	}
	s.sync()
	equal(t, "errors", s.State().StrayErrors, []int{-32700})
}

func TestPlainCommandsForAnEditorWithoutActionLiterals(t *testing.T) {
	t.Parallel()
	s := failingProject(t).start(options{InitializeParams: object{"capabilities": object{}}})
	var commands []fakeeditor.Command
	must(t, s.Call(s.ctx(), "textDocument/codeAction", object{"textDocument": object{"uri": s.URI(cart)}, "range": fakeeditor.Range{}}, &commands))
	if !slices.ContainsFunc(commands, func(c fakeeditor.Command) bool { return strings.HasPrefix(c.Command, "pytestReport.copy") }) {
		t.Errorf("%+v", commands)
	}
}

func TestExitsWithTheEditorsProcess(t *testing.T) {
	t.Parallel()
	p := failingProject(t)
	editor := exec.CommandContext(t.Context(), binary, "--stdio") // It stands for any program that waits.
	_, err := editor.StdinPipe()
	must(t, errors.Join(err, editor.Start()))
	unseen := p.start(options{InitializeParams: object{"processId": 1<<31 - 1}})
	s := p.start(options{InitializeParams: object{"processId": editor.Process.Pid}})
	must(t, editor.Process.Kill())
	status, err := s.Wait(s.ctx()) // Nothing has waited for the editor, so its id is still taken.
	_ = editor.Wait()
	must(t, err)
	equal(t, "status", status, 1)
	equal(t, "lenses of a server that never saw its editor's process", len(unseen.lenses(cart)), 4)
}

func TestAFileSavedAndClosedShowsAsItIsOnDisk(t *testing.T) {
	t.Parallel()
	p := failingProject(t)
	s := p.start(options{})
	must(t, s.Open(cart))
	p.write(cart, "\n\n"+cartSource)
	must(t, s.Close(cart))
	lenses, err := s.Lenses(s.ctx(), cart)
	must(t, err)
	equal(t, "the last lens's line", lenses[len(lenses)-1].Range.Start.Line, 2)
	p.write(cart, "\n\n\n"+cartSource)
	s.settle()
	s.awaitMarks(cart + ":4: test_total: assert 1 == 7")
}
