package disk

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const chunkSize = 32 << 10

// toUTF8 honours a byte order mark. It replaces bad sequences and never fails.
func toUTF8() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Text returns a file's bytes as UTF-8.
func Text(data []byte) []byte {
	text, _, _ := transform.Append(toUTF8(), make([]byte, 0, len(data)), data)
	return text
}

// A TextReader reads one large file after another as UTF-8, and holds only one copy of each.
type TextReader struct {
	text  bytes.Buffer
	chunk []byte
}

// Read is Read followed by Text. The next call overwrites its result.
func (r *TextReader) Read(path string, limit int64) ([]byte, error) {
	file, stamp, err := openUpTo(path, limit)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if r.text.Reset(); int64(r.text.Cap()) < stamp.Size {
		// The next file is likely to be about as large.
		r.text = *bytes.NewBuffer(make([]byte, 0, stamp.Size+stamp.Size/16))
	}
	r.chunk = slices.Grow(r.chunk[:0], chunkSize)[:chunkSize]
	decoder := transform.NewWriter(&r.text, toUTF8())
	_, err = io.CopyBuffer(decoder, io.LimitReader(file, stamp.Size), r.chunk)
	err = errors.Join(Cause(err), decoder.Close())
	return r.text.Bytes(), err
}
