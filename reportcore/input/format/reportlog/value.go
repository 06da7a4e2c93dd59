package reportlog

import (
	"math"
	"strconv"

	"github.com/go-faster/jx"
)

// value is decoded JSON, for the deep and loosely typed parts of a failure. What is absent is empty.
type value struct {
	text   string // of a string, or a number as it was written
	items  []value
	keys   []string // an object's, one for each of its items
	isText bool
}

// parse decodes JSON that the line's decoder has already checked.
func parse(raw jx.Raw) (v value) {
	if raw != nil {
		_ = v.decode(jx.DecodeBytes(raw))
	}
	return v
}

func (v *value) decode(d *jx.Decoder) (err error) {
	item := func(d *jx.Decoder) error {
		v.items = append(v.items, value{})
		return v.items[len(v.items)-1].decode(d)
	}
	switch d.Next() {
	case jx.Array:
		return d.Arr(item)
	case jx.Object:
		return d.Obj(func(d *jx.Decoder, key string) error {
			v.keys = append(v.keys, key)
			return item(d)
		})
	case jx.Number:
		raw, err := d.Num()
		v.text = raw.String()
		return err
	default:
		v.isText = d.Next() == jx.String
		v.text, err = text(d)
		return err
	}
}

// lineNumber reads 6, and also the 6.0 of a tool that has rewritten the log.
func (v value) lineNumber() (line int, ok bool) {
	number, err := strconv.ParseFloat(v.text, 64)
	return int(number), err == nil && number >= 0 && number < 1<<30 && number == math.Trunc(number)
}

func (v value) at(index int) value {
	if index < 0 || index >= len(v.items) {
		return value{}
	}
	return v.items[index]
}

func (v value) get(key string) value {
	for i, name := range v.keys {
		if name == key {
			return v.items[i]
		}
	}
	return value{}
}

func boolean(d *jx.Decoder) (bool, error) {
	if d.Next() != jx.Bool {
		return false, d.Skip()
	}
	return d.Bool()
}
