// Package xmldoc walks an XML document element by element, for the readers of
// XML formats. It matches tags and yields valid UTF-8. It never reads a
// DOCTYPE, so no entity is resolved or expanded.
package xmldoc

import (
	"bytes"
	"errors"
	"fmt"
	"iter"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"pytest-report-lsp/reportcore/result"
)

// maxDepth is the deepest that elements may nest.
const maxDepth = 256

var (
	// ErrCutShort marks a document that ends before its root element does.
	ErrCutShort = errors.New("the XML is cut short")
	// ErrTooManyCases refuses a document of more than result.MaxCases cases.
	ErrTooManyCases = fmt.Errorf("too many test cases: the limit is %d", result.MaxCases)
)

// Reader stands on one start tag at a time. Its first error stops every loop
// over it, and Finish returns that error.
type Reader struct {
	text  []byte // as decoded: the lexer blanks the line ends in its own copy
	input *parse.Input
	lexer *xml.Lexer

	name       []byte
	attributes []attribute
	open       [][]byte // the names of the elements that have not ended
	void       bool     // the last start tag is its own end tag
	hasDoctype bool
	scratch    []byte
	err        error
}

type attribute struct{ name, value []byte }

// Open returns a reader that stands on the root element. Text that is not XML
// gets an error that wraps result.ErrNotReport.
func Open(data []byte) (*Reader, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case start[0] != '<':
		return nil, fmt.Errorf("%w: not XML", result.ErrNotReport)
	}
	input := parse.NewInputBytes(text[:len(text):len(text)]) // with no room for its sentinel, it copies
	r := &Reader{text: text, input: input, lexer: xml.NewLexer(input)}
	if !r.nextTopLevel() {
		r.cutShort()
	}
	return r, r.err
}

// Finish reads the rest of the document and returns the first error in it.
func (r *Reader) Finish() error {
	for len(r.open) > 0 && r.err == nil {
		r.next()
	}
	if r.nextTopLevel() {
		r.malformed("a second root element, <%.60s>", r.name)
	}
	return r.err
}

// Fail stops the reader with err, unless it has stopped already.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Name is the current element's name, without any namespace prefix.
func (r *Reader) Name() string { return string(local(r.name)) }

func local(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }

// Raw returns an attribute of the current element as written, or nil. It
// does not allocate, and is for values such as numbers and keywords.
func (r *Reader) Raw(name string) []byte {
	for i := range r.attributes {
		if string(r.attributes[i].name) == name {
			return r.attributes[i].value
		}
	}
	return nil
}

// AttrCount is the number of attributes of the current element.
func (r *Reader) AttrCount() int { return len(r.attributes) }

// Attr returns an attribute of the current element, or "".
func (r *Reader) Attr(name string) string { return r.unescape(r.Raw(name)) }

func (r *Reader) unescape(raw []byte) string {
	if bytes.IndexByte(raw, '&') < 0 {
		return string(raw)
	}
	r.scratch = appendUnescaped(r.scratch[:0], raw)
	return string(r.scratch)
}

// Children stands on each child of the current element in turn, and yields
// its name without any prefix. What the loop leaves unread is passed over.
func (r *Reader) Children() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for depth := len(r.open); r.nextChild(depth); {
			if !yield(local(r.name)) {
				return
			}
		}
	}
}

func (r *Reader) nextChild(depth int) bool {
	for len(r.open) >= depth && r.err == nil {
		switch kind, raw := r.next(); {
		case kind == xml.StartTagToken && len(r.open) == depth+1:
			return true
		case len(r.open) == depth:
			r.refuseEntity(kind, raw)
		}
	}
	return false
}

// refuseEntity stops at an entity that could stand for test cases, which would go uncounted.
func (r *Reader) refuseEntity(kind xml.TokenType, raw []byte) {
	if r.hasDoctype && kind == xml.TextToken && holdsEntity(raw) {
		r.malformed("it uses an entity from its DOCTYPE, and those are never expanded")
	}
}

// Text reads the current element to its end, and returns all the text in it.
func (r *Reader) Text() string {
	r.scratch = r.AppendText(r.scratch[:0])
	return string(r.scratch)
}

// AppendText is Text into a buffer.
func (r *Reader) AppendText(text []byte) []byte {
	for depth := len(r.open); len(r.open) >= depth && r.err == nil; {
		kind, raw := r.next()
		text = appendText(text, kind, raw)
	}
	return text
}

func appendText(text []byte, kind xml.TokenType, raw []byte) []byte {
	switch kind {
	case xml.TextToken:
		return appendUnescaped(text, raw)
	case xml.CDATAToken:
		return append(text, raw...)
	}
	return text
}
