package htmlreporter

import (
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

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

func text(d *jx.Decoder) (string, error) {
	value, err := scalar(d)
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
		value, err := text(d)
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
