// Package server speaks LSP. It reads no report and decides no verdict: it
// turns a view of the latest snapshot into diagnostics, lenses and commands.
//
// One event loop owns all state, and takes the editor's messages in order.
// Loads run beside it and hand it finished views. Requests run beside it too,
// each on a view of its own, so none waits for a load or for another request.
package server

import (
	"context"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/commonlog"

	"pytest-report-lsp/reportcore/follow"
	"pytest-report-lsp/reportcore/system/fault"
	"pytest-report-lsp/reportcore/view"
)

// Options are what the command line gives the server.
type Options struct {
	Version string
	Reports []string // absolute; they override every other setting
	Builds  []string // the same, for folders of builds
}

type server struct {
	Options
	conn       *jsonrpc2.Conn
	stream     *stream
	dispatcher *dispatcher
	events     chan func()
	done       <-chan struct{} // closed when the server is to exit
	stop       func()          // closes done, from any goroutine
	lastTest   atomic.Value    // the ID of the test last hovered or offered actions
	sentItems  sentItems

	// The rest belongs to the event loop.
	client      client
	stage       stage
	settings    editorSettings
	uris        uris
	documents   documents
	follower    *follow.Follower // nil until the editor has given its settings
	view        *view.View       // nil until the first load
	shownAt     time.Time
	ageing      *time.Timer
	cancelled   bool   // the user cancelled the last load
	stale       bool   // the user has been told that the code has changed
	wasRunning  bool   // the last status said that a run was going on
	collectedAt uint64 // the bytes that had been allocated at the last collection that it asked for
	seenRuns    seenRuns
	trees       *treeCache
	publisher   publisher
	problems    map[string]bool // those that have been shown and still hold
	cancels     map[string]func()
	pages       *pages
}

type stage int

const (
	starting stage = iota
	running
	shutDown
)

// Serve runs on standard input and output until the editor leaves, and returns the exit status.
func Serve(options Options) int { return newServer(options, os.Stdin, os.Stdout).run() }

func newServer(options Options, in io.Reader, out io.Writer) *server {
	done := make(chan struct{})
	s := &server{
		Options: options, events: make(chan func(), 4), done: done, stop: sync.OnceFunc(func() { close(done) }),
		stream: newStream(in, out, done), ageing: time.NewTimer(time.Hour),
		documents: newDocuments(), cancels: map[string]func(){}, uris: newURIs(), publisher: newPublisher(),
	}
	s.pages, s.dispatcher = newPages(s), newDispatcher(s, s.stream)
	// Handlers only post events, so none runs before conn is set.
	s.conn = jsonrpc2.NewConn(context.Background(), s.stream, s.dispatcher, jsonrpc2.SetLogger(connectionLog{}))
	return s
}

type connectionLog struct{}

func (connectionLog) Printf(format string, args ...any) { logger().Warningf(format, args...) }

func (s *server) run() int {
	go func() {
		<-s.conn.DisconnectNotify()
		s.stop()
	}()
	s.loop()
	s.dispatcher.drain()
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
	for {
		// Diagnostics go out a file at a time, between events. While the editor is
		// not reading they wait in the publisher, where a file is listed only once.
		var publishing chan struct{}
		if len(s.events) == 0 && s.stage == running && s.publisher.busy() && s.stream.backlog() < busyBacklog {
			publishing = always
		}
		select {
		case event := <-s.events:
			_ = fault.Contain(event)
		case <-publishing:
			_ = fault.Contain(s.publishNext)
		case <-s.ageing.C:
			_ = fault.Contain(s.age)
		case <-s.stream.written:
		case <-s.done:
			return
		}
	}
}

// inBackground runs work that waits, or talks to the editor, off the event loop.
func inBackground(work func()) { go func() { _ = fault.Contain(work) }() }

// post has the event loop run something. It is for other goroutines.
func (s *server) post(event func()) {
	select {
	case s.events <- event:
	case <-s.done:
	}
}

// notify can be called from any goroutine.
func (s *server) notify(method string, params any) {
	if err := s.stream.WriteObject(map[string]any{"jsonrpc": "2.0", "method": method, "params": params}); err != nil {
		logger().Debugf("%s: %s", method, err)
	}
}

// call waits for the editor's answer, which arrives on the goroutine that runs
// handlers. So neither a handler nor the event loop may use it.
func (s *server) call(timeout time.Duration, method string, params, answer any) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return s.conn.Call(ctx, method, params, answer)
}
