package server

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

// connect runs a server in this process, with some more methods.
func connect(t *testing.T, more map[string]slowWork) *jsonrpc2.Conn {
	for name, work := range more {
		methods[name] = request(func(*server, *any) (any, error) { return work, nil })
		t.Cleanup(func() { delete(methods, name) })
	}
	ours, theirs := net.Pipe()
	s, ended := newServer(Options{}, ours, ours), make(chan int)
	s.stage = running
	go func() { ended <- s.run() }()
	editor := jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(theirs, jsonrpc2.VSCodeObjectCodec{}), nil)
	t.Cleanup(func() { <-ended })
	return editor
}

func TestPanicInARequest(t *testing.T) {
	methods["test/now"] = request(func(*server, *any) (any, error) { panic("on the loop") })
	t.Cleanup(func() { delete(methods, "test/now") })
	editor := connect(t, map[string]slowWork{"test/later": func(context.Context) (any, error) { panic("off the loop") }})
	for method, want := range map[string]string{"test/now": "on the loop", "test/later": "off the loop"} {
		if err := editor.Call(t.Context(), method, nil, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", method, err)
		}
		if err := editor.Call(t.Context(), "pytestReport/failures", nil, nil); err != nil {
			t.Errorf("after %s: %v", method, err)
		}
	}
}

func TestAnEndlessRequestHoldsUpNoOtherAndStopsWhenCancelled(t *testing.T) {
	stopped := make(chan struct{})
	editor := connect(t, map[string]slowWork{"test/endless": func(ctx context.Context) (any, error) {
		<-ctx.Done()
		close(stopped)
		return "too late", nil
	}})
	endless, err := editor.DispatchCall(t.Context(), "test/endless", nil, jsonrpc2.PickID(jsonrpc2.ID{Str: "a", IsString: true}))
	err = errors.Join(err, editor.Call(t.Context(), "pytestReport/failures", nil, nil), editor.Notify(t.Context(), "$/cancelRequest", map[string]any{"id": "a"}))
	if err != nil {
		t.Fatal(err)
	}
	<-stopped
	if problem, _ := errors.AsType[*jsonrpc2.Error](endless.Wait(t.Context(), nil)); problem == nil || problem.Code != -32800 {
		t.Errorf("the answer was %v", problem)
	}
}
