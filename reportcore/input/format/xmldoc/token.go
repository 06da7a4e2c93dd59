package xmldoc

import (
	"bytes"
	"fmt"

	"github.com/tdewolff/parse/v2/xml"

	"pytest-report-lsp/reportcore/result"
)

// next reads one token, and a start tag together with its attributes.
// At the end of the input, or after an error, it returns xml.ErrorToken.
func (r *Reader) next() (xml.TokenType, []byte) {
	if r.void {
		r.void, r.open = false, r.open[:len(r.open)-1]
		return xml.EndTagToken, nil
	}
	r.skipDeclarations()
	kind, raw := r.lexer.Next()
	switch kind {
	case xml.StartTagToken:
		r.startTag()
	case xml.EndTagToken:
		r.endTag(raw)
	}
	if kind == xml.ErrorToken && (len(r.open) > 0 || !r.atEnd()) {
		r.cutShort()
	}
	if r.err != nil {
		return xml.ErrorToken, nil
	}
	return kind, r.lexer.Text()
}

// nextTopLevel moves to the next start tag outside the root element.
func (r *Reader) nextTopLevel() bool {
	for r.err == nil {
		switch kind, raw := r.next(); kind {
		case xml.StartTagToken:
			return true
		case xml.ErrorToken:
			return false
		case xml.TextToken, xml.CDATAToken:
			if len(bytes.TrimSpace(raw)) > 0 {
				r.malformed("text outside the root element")
			}
		}
	}
	return false
}

func (r *Reader) startTag() {
	r.name, r.attributes = r.lexer.Text(), r.attributes[:0]
	r.open = append(r.open, r.name)
	if len(r.open) > maxDepth {
		r.malformed("elements nest more than %d deep", maxDepth)
	}
	for r.err == nil {
		switch kind, _ := r.lexer.Next(); kind {
		case xml.AttributeToken:
			r.attribute(r.lexer.Text(), r.lexer.AttrVal())
		case xml.StartTagCloseToken, xml.StartTagCloseVoidToken:
			r.void = kind == xml.StartTagCloseVoidToken
			if len(r.name) == 0 || bytes.IndexByte(r.name, '<') >= 0 {
				r.malformed("a stray <")
			}
			return
		case xml.ErrorToken:
			r.cutShort()
		default:
			r.malformed("<%.60s> is not closed by >", r.name)
		}
	}
}

func (r *Reader) attribute(name, quoted []byte) {
	last := len(quoted) - 1
	switch {
	case last > 0 && (quoted[0] == '"' || quoted[0] == '\'') && quoted[last] == quoted[0]:
		r.attributes = append(r.attributes, attribute{name, quoted[1:last]})
	case r.atEnd():
		r.cutShort()
	default:
		r.malformed("the attribute %.60q of <%.60s> has no quoted value", name, r.name)
	}
}

func (r *Reader) endTag(raw []byte) {
	last := len(r.open) - 1
	switch name := r.lexer.Text(); {
	case raw[len(raw)-1] != '>':
		r.cutShort()
	case last < 0:
		r.malformed("</%.60s> closes nothing", name)
	case !bytes.Equal(name, r.open[last]):
		r.malformed("</%.60s> where </%.60s> was expected", name, r.open[last])
	default:
		r.open = r.open[:last]
	}
}

func (r *Reader) atEnd() bool { return r.input.Offset() >= len(r.text) }

func (r *Reader) line() int {
	return 1 + bytes.Count(r.text[:min(r.input.Offset(), len(r.text))], []byte("\n"))
}

// cutShort says why the lexer stopped, which it does at the end and at a NUL.
func (r *Reader) cutShort() {
	switch {
	case !r.atEnd():
		r.malformed("a NUL byte (binary data, or UTF-16 without a byte order mark)")
	case len(r.open) == 0:
		r.Fail(fmt.Errorf("%w: it ends at line %d, before any element", ErrCutShort, r.line()))
	default:
		r.Fail(fmt.Errorf("%w: it ends at line %d, inside <%.60s>", ErrCutShort, r.line(),
			result.Line(string(r.open[len(r.open)-1]))))
	}
}

func (r *Reader) malformed(format string, arguments ...any) {
	r.Fail(fmt.Errorf("malformed XML at line %d: %s", r.line(), result.Line(fmt.Sprintf(format, arguments...))))
}
