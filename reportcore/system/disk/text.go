package disk

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file's bytes as UTF-8. It honours a byte order mark, and without one returns data itself.
func Text(data []byte) []byte {
	if text, marked := bytes.CutPrefix(data, []byte("\uFEFF")); marked || len(data) == 0 || data[0] < 0xFE {
		return text
	}
	text, _, _ := transform.Append(unicode.BOMOverride(transform.Nop), make([]byte, 0, len(data)), data)
	return text
}

// A TextReader reads one large file after another as UTF-8, into the same storage.
type TextReader struct{ data []byte }

// Read is Read followed by Text. The next call overwrites its result.
func (r *TextReader) Read(path string, limit int64) (text []byte, err error) {
	r.data, _, err = ReadInto(r.data, path, limit)
	return Text(r.data), err
}
