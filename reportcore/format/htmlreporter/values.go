package htmlreporter

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

// The plugin has spelt some values as strings, as numbers and as null over its
// releases, so these take any of them.

// scalar returns the text of a string or number, valid until the next read.
func scalar(d *jx.Decoder) ([]byte, error) {
	switch d.Next() {
	case jx.String:
		return d.StrBytes()
	case jx.Number:
		return d.Raw()
	default:
		return nil, d.Skip()
	}
}

// text returns a string, which is likely itself when the two are equal.
func text(d *jx.Decoder, likely string) (string, error) {
	value, err := scalar(d)
	if string(value) == likely {
		return likely, err
	}
	return validText(value), err
}

func validText(value []byte) string {
	if utf8.Valid(value) { // many times quicker than ToValidUTF8 is to find that
		return string(value)
	}
	return strings.ToValidUTF8(string(value), "\uFFFD")
}

func texts(d *jx.Decoder) (values []string, err error) {
	add := func(d *jx.Decoder) error {
		value, err := text(d, "")
		if value != "" {
			values = append(values, value)
		}
		return err
	}
	if d.Next() == jx.Array {
		err = d.Arr(add)
	} else {
		err = add(d)
	}
	return values, err
}

func number(d *jx.Decoder) (value float64, ok bool, err error) {
	digits, err := scalar(d)
	value, parseErr := strconv.ParseFloat(string(digits), 64)
	if ok = parseErr == nil && value >= 0 && value < 1e12; !ok {
		value = 0
	}
	return value, ok, err
}

// member calls read at one key of an object, and skips everything else.
func member(d *jx.Decoder, name string, read func() error) error {
	if d.Next() != jx.Object {
		return d.Skip()
	}
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		if string(key) == name {
			return read()
		}
		return d.Skip()
	})
}
