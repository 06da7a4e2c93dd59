package server

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/system/fault"
)

const (
	// maxRequests may be unanswered at once. After that, the server reads no more until one is answered.
	maxRequests = 256
	// maxLargeAnswers may be in memory at once.
	maxLargeAnswers = 2
	// lastAnswersWait is how long an exit waits for answers that are on their way.
	lastAnswersWait = 500 * time.Millisecond
)

var (
	errNotInitialized = &jsonrpc2.Error{Code: -32002, Message: "the server has not been initialized"}
	errCancelled      = &jsonrpc2.Error{Code: -32800, Message: "the request was cancelled"}
)

// dispatcher is a jsonrpc2.Handler that feeds a glsp.Handler one message at a
// time, in order. What a request leaves to do then runs beside the others.
type dispatcher struct {
	handler glsp.Handler
	stream  *stream
	// A request holds a place in these until its answer has been written.
	requests, largeAnswers chan struct{}
	cancels                sync.Map // by request id, a string or an int64
}

func newDispatcher(handler glsp.Handler, stream *stream) *dispatcher {
	return &dispatcher{
		handler: handler, stream: stream,
		requests: make(chan struct{}, maxRequests), largeAnswers: make(chan struct{}, maxLargeAnswers),
	}
}

// Handle runs on the connection's one reading goroutine.
func (d *dispatcher) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	message := &glsp.Context{Method: request.Method}
	if request.Params != nil {
		message.Params = *request.Params
	}
	m, known := methods[request.Method]
	switch {
	case !request.Notif:
		if m.notification {
			message.Method = "" // No request has this name.
		}
		d.request(request.ID, message, m.large)
	case request.Method == protocol.MethodCancelRequest:
		d.cancel(message.Params)
	case known && m.notification:
		if _, _, _, err := d.handler.Handle(message); err != nil {
			logger().Warningf("%s: %s", request.Method, err)
		}
	}
}

func (d *dispatcher) request(wireID jsonrpc2.ID, message *glsp.Context, large bool) {
	var id any = int64(wireID.Num) // The library keeps a negative id unsigned.
	if wireID.IsString {
		id = wireID.Str
	}
	d.requests <- struct{}{}
	answer, _, _, err := d.handler.Handle(message)
	work, isSlow := answer.(slowWork)
	if !isSlow {
		d.stream.send(outgoing{response(context.Background(), id, answer, err), func() { <-d.requests }})
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	d.cancels.Store(id, cancel)
	go func() {
		defer cancel()
		d.finish(ctx, id, work, large)
	}()
}

// finish answers exactly once. A cancelled request is answered at once, while its work winds down.
func (d *dispatcher) finish(ctx context.Context, id any, work slowWork, large bool) {
	claim := context.AfterFunc(ctx, func() { d.stream.send(outgoing{body: errorResponse(id, errCancelled)}) })
	release := func() { <-d.requests }
	if large {
		select {
		case d.largeAnswers <- struct{}{}:
			release = func() { <-d.largeAnswers; <-d.requests }
		case <-ctx.Done():
		}
	}
	var body chunks
	if err := fault.Contain(func() {
		answer, err := work(ctx)
		body = response(ctx, id, answer, err)
	}); err != nil {
		body = errorResponse(id, err)
	}
	d.cancels.Delete(id)
	// The work can see the cancellation, and end, before the function above has started.
	if ctx.Err() != nil {
		body = errorResponse(id, errCancelled)
	}
	if claim() {
		d.stream.send(outgoing{body, release})
	} else {
		release()
	}
}

// cancel reads the id itself, as glsp's IntegerOrString loses its value.
func (d *dispatcher) cancel(raw []byte) {
	var params struct{ ID any }
	_ = json.Unmarshal(raw, &params, wire)
	var id any
	switch given := params.ID.(type) {
	case float64:
		id = int64(given)
	case string:
		id = given
	}
	if cancel, running := d.cancels.LoadAndDelete(id); running {
		cancel.(context.CancelFunc)()
	}
}

// drain waits a moment for the requests that are still running.
func (d *dispatcher) drain() {
	timeout := time.After(lastAnswersWait)
	for range maxRequests {
		select {
		case d.requests <- struct{}{}:
		case <-timeout:
			return
		}
	}
}

func response(ctx context.Context, id, answer any, err error) (body chunks) {
	if err == nil {
		body, err = encode(ctx, map[string]any{"jsonrpc": "2.0", "id": id, "result": answer})
	}
	if err != nil {
		return errorResponse(id, err)
	}
	return body
}

func errorResponse(id any, err error) chunks {
	problem, coded := errors.AsType[*jsonrpc2.Error](err)
	if !coded {
		problem = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: err.Error()}
	}
	body, _ := encode(context.Background(), map[string]any{"jsonrpc": "2.0", "id": id, "error": problem})
	return body
}
