// Package server speaks LSP. It reads no report and decides no verdict: it
// turns a view of the latest snapshot into diagnostics, lenses and commands.
//
// One event loop owns all state. Loads run beside it and hand it finished
// views, so no request or edit waits for a load.
package server

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/commonlog"
	protocol "github.com/tliron/glsp/protocol_3_16"
	glspserver "github.com/tliron/glsp/server"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/view"
)

// Options are what the command line gives the server.
type Options struct {
	Version string
	Reports []string // absolute; they override every other setting
}

type server struct {
	Options
	conn   *jsonrpc2.Conn
	events chan func()
	done   chan struct{} // closed when the loop has ended

	// The rest belongs to the event loop.
	client    client
	stage     stage
	settings  editorSettings
	uris      uris
	documents map[string]*document // by path
	follower  *reportcore.Follower // nil until the editor has given its settings
	view      *view.View           // nil until the first load
	publisher publisher
	problems  map[string]bool // those that have been shown and still hold
	lastTest  string          // the ID of the test last hovered or offered actions
	cancels   map[string]func()
	pages     *pages
}

type stage int

const (
	starting stage = iota
	running
	shutDown
)

// Serve runs on standard input and output until the editor leaves, and returns the exit status.
func Serve(options Options) int {
	s := &server{
		Options: options, events: make(chan func(), 64), done: make(chan struct{}),
		documents: map[string]*document{}, cancels: map[string]func(){}, uris: newURIs(), publisher: newPublisher(),
	}
	s.pages = newPages(s)
	// Handlers only post events, so none runs before conn is set.
	s.conn = glspserver.NewServer(s, reportcore.Name, false).GetStdio()
	s.loop()
	close(s.done)
	if s.follower != nil {
		if err := s.follower.Close(); err != nil {
			logger().Warningf("history was not saved: %s", err)
		}
	}
	if s.stage != shutDown {
		return 1
	}
	return 0
}

func logger() commonlog.Logger { return commonlog.GetLogger("server") }

var always = func() chan struct{} {
	ready := make(chan struct{})
	close(ready)
	return ready
}()

func (s *server) loop() {
	// Ages such as "ran 2 days ago" move on with no event.
	ageing := time.NewTicker(time.Hour)
	defer ageing.Stop()
	for {
		// Diagnostics go out a file at a time, between events.
		var publishing chan struct{}
		if len(s.events) == 0 && s.publisher.busy() {
			publishing = always
		}
		select {
		case event := <-s.events:
			_ = guarded(event)
		case <-publishing:
			_ = guarded(s.publishNext)
		case <-ageing.C:
			_ = guarded(s.age)
		case <-s.conn.DisconnectNotify():
			return
		}
	}
}

// guarded turns a panic into an error, so that one fault does not end the server.
func guarded(work func()) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			logger().Errorf("%v\n%s", fault, debug.Stack())
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	work()
	return nil
}

// post has the event loop run something. It is for other goroutines.
func (s *server) post(event func()) {
	select {
	case s.events <- event:
	case <-s.done:
	}
}

// notify can be called from any goroutine.
func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(context.Background(), method, params); err != nil {
		logger().Debugf("%s: %s", method, err)
	}
}

// call waits for the editor's answer, which arrives on the goroutine that runs
// handlers. So neither a handler nor the event loop may use it.
func (s *server) call(patience time.Duration, method string, params, answer any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return s.conn.Call(ctx, method, params, answer)
}

// say shows one line. VS Code would make "[text](command:…)" in a path or name a link.
func (s *server) say(kind protocol.MessageType, format string, args ...any) {
	s.notify(protocol.ServerWindowShowMessage, protocol.ShowMessageParams{Type: kind, Message: inert(fmt.Sprintf(format, args...))})
}

func inert(text string) string { return strings.ReplaceAll(view.Name(text), "](", "] (") }
