package server

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/fault"
)

// method answers a request or takes a notification, on the event loop.
type method struct {
	handle       func(s *server, params json.RawMessage) (any, error)
	notification bool
}

// slowly is a method's result that still has work to do. That runs off the
// event loop, and must touch none of its state.
type slowly func() (any, error)

var errParams = errors.New("invalid parameters")

func request[P any](handle func(*server, *P) (any, error)) method {
	return method{handle: func(s *server, raw json.RawMessage) (any, error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params); err != nil {
				return nil, errors.Join(errParams, err)
			}
		}
		return handle(s, &params)
	}}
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
	"pytestReport/tree":                               request((*server).tree),
	"pytestReport/failures":                           request((*server).failures),
}

// Handle implements glsp.Handler. It runs on the connection's one reading goroutine.
func (s *server) Handle(message *glsp.Context) (answer any, validMethod, validParams bool, err error) {
	if message.Method == protocol.MethodExit {
		s.post(func() { s.exiting = true })
		// Returning would close the connection, which then complains of each answer still on its way.
		select {}
	}
	m, known := methods[message.Method]
	if !known {
		// glsp prints an unknown notification to standard error.
		quiet := strings.HasPrefix(message.Method, "$/") || strings.Contains(message.Method, "/did")
		return nil, quiet, true, nil
	}
	handled := make(chan struct{})
	s.post(func() {
		defer close(handled)
		if err = s.admit(message.Method); err != nil {
			return
		}
		if s.view != nil {
			s.view.Now = time.Now()
		}
		if failure := fault.Contain(func() { answer, err = m.handle(s, message.Params) }); failure != nil {
			err = failure
		}
	})
	select {
	case <-handled:
	case <-s.done:
		answer, err = nil, errors.New("the server is exiting")
	}
	if finish, isSlow := answer.(slowly); isSlow {
		if failure := fault.Contain(func() { answer, err = finish() }); failure != nil {
			answer, err = nil, failure
		}
	}
	if m.notification && err != nil {
		logger().Warningf("%s: %s", message.Method, err)
		err = nil
	}
	return answer, true, !errors.Is(err, errParams), err
}

func (s *server) admit(method string) error {
	switch {
	case s.stage == shutDown:
		return errors.New("the server has been shut down")
	case s.stage == starting && method != protocol.MethodInitialize:
		return errors.New("the server has not been initialized")
	case s.stage == running && method == protocol.MethodInitialize:
		return errors.New("the server has been initialized already")
	}
	return nil
}
