package server

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/fault"
	"pytest-report-lsp/reportcore/view"
)

// method starts a request or takes a notification, on the event loop.
type method struct {
	handle       func(s *server, params jsontext.Value) (any, error)
	notification bool
	large        bool // its answer grows with the number of tests
}

// slowWork is a method's result that still has work to do. That runs off the
// event loop, and must touch none of its state. It runs even if ctx has ended.
type slowWork func(ctx context.Context) (any, error)

// reading answers a request from a view of its own, of the snapshot and the text as they are now.
func (s *server) reading(read func(*view.View) any) (any, error) {
	v := s.view.On(s.lookup())
	return slowWork(func(ctx context.Context) (answer any, err error) {
		err = v.Run(ctx, func() error {
			answer = read(v)
			return nil
		})
		return answer, err
	}), nil
}

func rpcError(code int64, format string, args ...any) error {
	return &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func request[P any](handle func(*server, *P) (any, error)) method {
	return method{handle: func(s *server, raw jsontext.Value) (any, error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params, wire); err != nil {
				return nil, rpcError(jsonrpc2.CodeInvalidParams, "invalid parameters: %s", err)
			}
		}
		return handle(s, &params)
	}}
}

func large(m method) method {
	m.large = true
	return m
}

func notification[P any](handle func(*server, *P)) method {
	m := request(func(s *server, params *P) (any, error) {
		handle(s, params)
		return nil, nil
	})
	m.notification = true
	return m
}

var methods = map[string]method{
	protocol.MethodInitialize:                         request((*server).initialize),
	protocol.MethodInitialized:                        notification((*server).initialized),
	protocol.MethodShutdown:                           request((*server).shutdown),
	protocol.MethodExit:                               notification((*server).exit),
	protocol.MethodTextDocumentDidOpen:                notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              notification((*server).didChange),
	protocol.MethodTextDocumentDidSave:                notification((*server).didSave),
	protocol.MethodTextDocumentDidClose:               notification((*server).didClose),
	protocol.MethodWorkspaceDidChangeConfiguration:    notification((*server).didChangeConfiguration),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     notification((*server).didChangeFiles),
	protocol.MethodWindowWorkDoneProgressCancel:       notification((*server).cancelProgress),
	protocol.MethodTextDocumentCodeLens:               request((*server).codeLens),
	protocol.MethodTextDocumentCodeAction:             request((*server).codeAction),
	protocol.MethodTextDocumentHover:                  request((*server).hover),
	protocol.MethodWorkspaceExecuteCommand:            request((*server).executeCommand),
	"pytestReport/tree":                               large(request((*server).tree)),
	"pytestReport/tests":                              large(request((*server).tests)),
	"pytestReport/failures":                           large(request((*server).failures)),
	"pytestReport/passing":                            request((*server).passing),
	"pytestReport/editSettings":                       request((*server).editSettings),
}

// Handle implements glsp.Handler. It returns when the event loop has taken the
// message, so each message sees the effect of all before it. Errors carry their codes.
func (s *server) Handle(message *glsp.Context) (answer any, validMethod, validParams bool, err error) {
	m, known := methods[message.Method]
	type outcome struct {
		answer any
		err    error
	}
	handled := make(chan outcome, 1)
	s.post(func() {
		var o outcome
		o.err = fault.Try(func() (err error) {
			if err = s.admit(message.Method, known); err != nil {
				return err
			}
			if s.view != nil {
				s.view.Now = clock.Now()
			}
			o.answer, err = m.handle(s, jsontext.Value(message.Params))
			return err
		})
		handled <- o
	})
	select {
	case o := <-handled:
		return o.answer, known, true, o.err
	case <-s.done:
		return nil, known, true, rpcError(jsonrpc2.CodeInvalidRequest, "the server is exiting")
	}
}

func (s *server) admit(method string, known bool) error {
	switch {
	case method == protocol.MethodExit:
	case s.stage == shutDown:
		return rpcError(jsonrpc2.CodeInvalidRequest, "the server has been shut down")
	case s.stage == starting && method != protocol.MethodInitialize:
		return errNotInitialized
	case s.stage == running && method == protocol.MethodInitialize:
		return rpcError(jsonrpc2.CodeInvalidRequest, "the server has been initialized already")
	case !known:
		return rpcError(jsonrpc2.CodeMethodNotFound, "there is no such request")
	}
	return nil
}
