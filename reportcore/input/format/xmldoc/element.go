package xmldoc

import (
	"bytes"
	"fmt"

	"github.com/tdewolff/parse/v2/xml"
)

// maxElements is the most elements that Tree holds in memory.
const maxElements = 10_000_000

// Element is an element with everything in it.
type Element struct {
	Name       string // as written, with any prefix
	Attributes []Attribute
	Text       string // its own text, trimmed, without that of its children
	Children   []*Element
}

// Attribute is one attribute of an Element.
type Attribute struct{ Name, Value string }

// Tree reads the current element to its end.
func (r *Reader) Tree() *Element {
	room := maxElements
	return r.element(&room)
}

func (r *Reader) element(room *int) *Element {
	if *room--; *room < 0 {
		r.Fail(fmt.Errorf("too many XML elements: the limit is %d", maxElements))
	}
	element := &Element{Name: string(r.name), Attributes: make([]Attribute, len(r.attributes))}
	for i, a := range r.attributes {
		element.Attributes[i] = Attribute{string(a.name), r.unescape(a.value)}
	}
	var text []byte
	for depth := len(r.open); len(r.open) >= depth && r.err == nil; {
		kind, raw := r.next()
		if kind == xml.StartTagToken {
			element.Children = append(element.Children, r.element(room))
		} else if len(text) > 0 || len(bytes.TrimSpace(raw)) > 0 {
			r.refuseEntity(kind, raw)
			text = appendText(text, kind, raw)
		}
	}
	element.Text = string(bytes.TrimSpace(text))
	return element
}
