package server

import (
	"context"
	"net"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
)

func TestPanicInARequest(t *testing.T) {
	methods["test/now"] = request(func(*server, *any) (any, error) { panic("on the loop") })
	methods["test/later"] = request(func(*server, *any) (any, error) {
		return slowly(func() (any, error) { panic("off the loop") }), nil
	})
	defer delete(methods, "test/now")
	defer delete(methods, "test/later")

	s := newServer(Options{})
	ours, theirs := net.Pipe()
	s.conn, s.stage = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewPlainObjectStream(ours), nil), running
	go s.run()
	defer theirs.Close()
	for method, want := range map[string]string{"test/now": "on the loop", "test/later": "off the loop"} {
		if answer, _, _, err := s.Handle(&glsp.Context{Method: method}); answer != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, %v", method, answer, err)
		}
		if answer, _, _, err := s.Handle(&glsp.Context{Method: "pytestReport/failures"}); answer == nil || err != nil {
			t.Errorf("after %s: %v, %v", method, answer, err)
		}
	}
}
