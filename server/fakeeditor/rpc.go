package fakeeditor

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

type object = map[string]any

// message is any JSON-RPC message from the server.
type message struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params jsontext.Value `json:"params"`
	Result jsontext.Value `json:"result"`
	Error  *ResponseError `json:"error"`
}

// ResponseError is a JSON-RPC error. Call wraps the server's.
type ResponseError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *ResponseError) Error() string { return fmt.Sprintf("%s (code %d)", e.Message, e.Code) }

var errMethodNotFound = &ResponseError{Code: -32601, Message: "method not found"}

// Call sends a request and decodes its answer into result, unless that is nil.
// Whatever the server sent before the answer is in the State by then. When ctx
// ends first, the request is cancelled.
func (e *Editor) Call(ctx context.Context, method string, params, result any) error {
	call, err := e.Begin(method, params)
	if err != nil {
		return err
	}
	return call.Wait(ctx, result)
}

// Pending is a request that has been sent.
type Pending struct {
	editor  *Editor
	id      int64
	method  string
	answers chan *message
}

// Begin sends a request, and does not wait for its answer.
func (e *Editor) Begin(method string, params any) (*Pending, error) {
	e.mutex.Lock()
	e.lastID++
	call := &Pending{e, e.lastID, method, make(chan *message, 1)}
	e.pending[call.id] = call.answers
	e.mutex.Unlock()
	request := outgoing(method, params)
	request["id"] = call.id
	if err := e.send(request); err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	return call, nil
}

// Cancel asks the server to give the request up. It must still answer.
func (p *Pending) Cancel() error { return p.editor.Notify("$/cancelRequest", object{"id": p.id}) }

// Wait is the second half of Call.
func (p *Pending) Wait(ctx context.Context, result any) error {
	e, method, answers := p.editor, p.method, p.answers
	var answer *message
	select {
	case answer = <-answers:
	case <-e.exited:
		if len(answers) == 0 {
			return fmt.Errorf("%s: %w", method, e.exitError())
		}
		answer = <-answers
	case <-ctx.Done():
		go func() { _ = p.Cancel() }() // A hung server may not be reading.
		return fmt.Errorf("%s: %w", method, context.Cause(ctx))
	}
	if answer.Error != nil {
		return fmt.Errorf("%s: %w", method, answer.Error)
	}
	if result != nil {
		if err := json.Unmarshal(answer.Result, result); err != nil {
			return fmt.Errorf("the answer to %s: %w", method, err)
		}
	}
	return nil
}

// Notify sends a notification.
func (e *Editor) Notify(method string, params any) error {
	if err := e.send(outgoing(method, params)); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

// WriteRaw sends bytes as they are, for tests of a malformed stream.
func (e *Editor) WriteRaw(data []byte) error {
	e.writing.Lock()
	defer e.writing.Unlock()
	_, err := e.stdin.Write(data)
	return err
}

func outgoing(method string, params any) object {
	if params == nil {
		return object{"method": method}
	}
	return object{"method": method, "params": params}
}

func (e *Editor) send(fields object) error {
	fields["jsonrpc"] = "2.0"
	body, err := json.Marshal(fields, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	if err = e.WriteRaw(frame(body)); err != nil {
		// A broken pipe says less than the reason why the server went.
		select {
		case <-e.exited:
			return e.exitError()
		case <-time.After(time.Second):
		}
	}
	return err
}

func frame(body []byte) []byte {
	return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

// readFrame reads one message's body into buffer. It returns io.EOF at the end of the stream.
func readFrame(reader *bufio.Reader, buffer []byte) ([]byte, error) {
	length := -1
	for {
		line, err := reader.ReadString('\n')
		if err != nil && line == "" {
			return nil, err
		}
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case name == "" && length >= 0:
			buffer = slices.Grow(buffer[:0], length)[:length]
			if _, err = io.ReadFull(reader, buffer); errors.Is(err, io.ErrUnexpectedEOF) {
				err = io.EOF // It was killed in mid-sentence.
			}
			return buffer, err
		case name == "Content-Length":
			if length, err = strconv.Atoi(value); err != nil {
				return nil, err
			}
		case name != "Content-Type":
			return nil, fmt.Errorf("%q on standard output is no LSP header", line)
		}
	}
}

// StopReading does what a frozen editor does, after at most one more message. Resume it before the session ends.
func (e *Editor) StopReading() (resume func()) {
	gate := make(chan struct{})
	e.reading.Lock()
	defer e.reading.Unlock()
	e.paused = gate
	return sync.OnceFunc(func() { close(gate) })
}

// readMessages handles the server's output until it ends or breaks the protocol.
func (e *Editor) readMessages(stdout io.Reader) (err error) {
	reader := bufio.NewReaderSize(stdout, 64<<10)
	var body []byte
	for {
		e.reading.Lock()
		gate := e.paused
		e.reading.Unlock()
		if gate != nil {
			<-gate
		}
		if body, err = readFrame(reader, body); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := e.handle(body, time.Now()); err != nil {
			return fmt.Errorf("the server sent %.300s: %w", body, err)
		}
	}
}

func (e *Editor) handle(body []byte, at time.Time) error {
	var m message
	if err := json.Unmarshal(body, &m); err != nil {
		return err
	}
	switch {
	case m.Method == "":
		return e.deliver(&m)
	case m.ID == nil:
		return e.notified(m.Method, m.Params, at)
	}
	result, err := e.answer(m.Method, m.Params)
	refused := errors.Is(err, errMethodNotFound)
	if err != nil && !refused {
		return err
	}
	e.record(func(s *State) { s.Requests = append(s.Requests, Request{m.Method, m.Params, refused}) })
	// Writing here could deadlock with a server that is itself blocked writing.
	go func() {
		if refused {
			_ = e.send(object{"id": m.ID, "error": errMethodNotFound})
		} else {
			_ = e.send(object{"id": m.ID, "result": result()})
		}
	}()
	return nil
}

func (e *Editor) deliver(answer *message) error {
	id, _ := strconv.ParseInt(string(answer.ID), 10, 64)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	answers, awaited := e.pending[id]
	switch {
	case awaited:
		delete(e.pending, id)
		answers <- answer
	case answer.Error == nil: // An error with no id is the right answer to a malformed message.
		return errors.New("no request awaits this answer")
	default:
		e.state.StrayErrors = append(e.state.StrayErrors, answer.Error.Code)
	}
	return nil
}
