// Package server speaks LSP. It reads no report and decides no verdict: it
// turns a view of the latest snapshot into diagnostics, lenses and commands.
//
// One event loop owns all state. Loads run beside it and hand it finished
// views, so no request or edit waits for a load.
package server

import (
	"context"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/commonlog"
	glspserver "github.com/tliron/glsp/server"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/fault"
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
	exiting   bool
	settings  editorSettings
	uris      uris
	documents documents
	follower  *reportcore.Follower // nil until the editor has given its settings
	view      *view.View           // nil until the first load
	shownAt   time.Time
	ageing    *time.Timer
	cancelled bool // the last load was
	trees     *treeCache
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
	s := newServer(options)
	// Handlers only post events, so none runs before conn is set.
	s.conn = glspserver.NewServer(s, reportcore.Name, false).GetStdio()
	return s.run()
}

func newServer(options Options) *server {
	s := &server{
		Options: options, events: make(chan func(), 64), done: make(chan struct{}), ageing: time.NewTimer(time.Hour),
		documents: newDocuments(), cancels: map[string]func(){}, uris: newURIs(), publisher: newPublisher(),
	}
	s.pages = newPages(s)
	return s
}

func (s *server) run() int {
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
	for !s.exiting {
		// Diagnostics go out a file at a time, between events.
		var publishing chan struct{}
		if len(s.events) == 0 && s.stage == running && s.publisher.busy() {
			publishing = always
		}
		select {
		case event := <-s.events:
			_ = fault.Contain(event)
		case <-publishing:
			_ = fault.Contain(s.publishNext)
		case <-s.ageing.C:
			_ = fault.Contain(s.age)
		case <-s.conn.DisconnectNotify():
			return
		}
	}
}

// aside runs work that waits, or talks to the editor, off the event loop.
func aside(work func()) { go func() { _ = fault.Contain(work) }() }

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
