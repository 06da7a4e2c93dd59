package server

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/sourcegraph/jsonrpc2"
)

const (
	// maxBacklog is how many messages may wait for the editor to read them. The next sender blocks.
	maxBacklog = 1024
	// busyBacklog is the backlog at which news is held back, so that newer news can replace it.
	busyBacklog = 32
)

// wire has the rules of encoding/json, for which glsp's types are tagged.
var wire = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false))

// stream is a jsonrpc2.ObjectStream. The library's own ends the connection at
// a bad body, and encodes each message several times while it blocks all others.
type stream struct {
	in      *bufio.Reader
	queue   chan outgoing
	written chan struct{} // says that the backlog has shrunk
	done    <-chan struct{}
}

type outgoing struct {
	body    chunks
	written func() // may be nil
}

func newStream(in io.Reader, out io.Writer, done <-chan struct{}) *stream {
	s := &stream{
		in: bufio.NewReader(in), queue: make(chan outgoing, maxBacklog), written: make(chan struct{}, 1), done: done,
	}
	go s.write(bufio.NewWriterSize(out, 64<<10))
	return s
}

func (s *stream) write(out *bufio.Writer) {
	for message := range s.queue {
		length := 0
		for _, chunk := range message.body {
			length += len(chunk)
		}
		_, _ = fmt.Fprintf(out, "Content-Length: %d\r\n\r\n", length)
		for _, chunk := range message.body {
			_, _ = out.Write(chunk) // Flush reports any error.
		}
		// A load's diagnostics go out together, as each write wakes the editor.
		if len(s.queue) == 0 || message.written != nil {
			if err := out.Flush(); err != nil {
				logger().Debugf("writing: %s", err)
			}
		}
		if message.written != nil {
			message.written()
		}
		select {
		case s.written <- struct{}{}:
		default:
		}
	}
}

func (s *stream) send(message outgoing) {
	select {
	case s.queue <- message:
	case <-s.done:
		// The last answers still go out, if there is room.
		select {
		case s.queue <- message:
		default:
		}
	}
}

func (s *stream) backlog() int { return len(s.queue) }

// WriteObject encodes a message on the caller's goroutine, and queues it.
func (s *stream) WriteObject(message any) error {
	body, err := encode(context.Background(), message)
	if err == nil {
		s.send(outgoing{body: body})
	}
	return err
}

// ReadObject reads the next valid message, and answers each invalid one before it.
func (s *stream) ReadObject(message any) error {
	for {
		body, charset, err := s.readBody()
		if err != nil {
			return err
		}
		if charset != "" && charset != "utf-8" && charset != "utf8" {
			s.send(outgoing{body: errorResponse(nil, rpcError(jsonrpc2.CodeParseError, "the message is not in UTF-8"))})
			continue
		}
		if err = message.(json.Unmarshaler).UnmarshalJSON(body); err == nil {
			return nil
		}
		reflect.ValueOf(message).Elem().SetZero() // It may be half filled.
		problem := &jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: "the message is not JSON"}
		if jsontext.Value(body).IsValid(wire) {
			problem = &jsonrpc2.Error{
				Code: jsonrpc2.CodeInvalidRequest, Message: "the message is no request, response or notification",
			}
		}
		s.send(outgoing{body: errorResponse(nil, problem)})
	}
}

// readBody fails if a message has no length, as the start of the next one is then unknown.
func (s *stream) readBody() (body []byte, charset string, err error) {
	length := int64(-1)
	for {
		line, err := s.in.ReadSlice('\n')
		if err != nil {
			return nil, "", err
		}
		name, value, _ := strings.Cut(strings.TrimSpace(string(line)), ":")
		switch {
		case strings.EqualFold(name, "Content-Length"):
			if length, err = strconv.ParseInt(strings.TrimSpace(value), 10, 32); err != nil {
				return nil, "", err
			}
		case strings.EqualFold(name, "Content-Type"):
			_, parameters, _ := mime.ParseMediaType(value)
			charset = strings.ToLower(parameters["charset"])
		case name == "" && length < 0:
			return nil, "", errors.New("a message has no Content-Length")
		case name == "":
			var content bytes.Buffer
			_, err = io.CopyN(&content, s.in, length)
			return content.Bytes(), charset, err
		}
	}
}

// Close leaves the output open for the last answers.
func (s *stream) Close() error { return nil }

// chunks hold a message in pieces. One growing buffer would be copied again
// and again, and a long copy holds up the collector, and with it every request.
type chunks [][]byte

type chunkWriter struct {
	ctx context.Context
	chunks
}

func (w *chunkWriter) Write(chunk []byte) (int, error) {
	w.chunks = append(w.chunks, bytes.Clone(chunk))
	return len(chunk), w.ctx.Err()
}

// encode stops when ctx ends.
func encode(ctx context.Context, message any) (chunks, error) {
	w := chunkWriter{ctx: ctx}
	err := json.MarshalWrite(&w, message, wire)
	return w.chunks, err
}
