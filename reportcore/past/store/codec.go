package store

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/s2"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

var jsonOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsonv1.FormatDurationAsNano(true))

func encodeJSON(document any) ([]byte, error) { return json.Marshal(document, jsonOptions) }

func decodeJSON(data []byte, into any) error {
	if json.Unmarshal(data, into, jsonOptions) != nil {
		return errDamaged
	}
	return nil
}

// seal appends a checksum of data and of the key that it is stored under. SQLite has none of its own.
func seal(key, data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, checksum(key, data))
}

func unseal(key, sealed []byte) ([]byte, error) {
	end := len(sealed) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(sealed[end:]) != checksum(key, sealed[:end]) {
		return nil, errDamaged
	}
	return sealed[:end], nil
}

func checksum(key, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, data)
}

func pack(name string, data []byte) []byte { return seal([]byte(name), s2.Encode(nil, data)) }

func unpack(name string, packed []byte) ([]byte, error) {
	compressed, err := unseal([]byte(name), packed)
	if err != nil {
		return nil, err
	}
	data, err := s2.Decode([]byte{}, compressed)
	if err != nil {
		return nil, errDamaged
	}
	return data, nil
}

// row is a Header as the records table has it.
type row struct {
	report                       string
	place, start, id, list, open int64
	header                       []byte
}

type rowDocument struct {
	Header
	Mark code.Mark `json:"code,omitzero"`
}

func (r *row) columns() []any {
	return []any{&r.report, &r.place, &r.start, &r.id, &r.list, &r.open, &r.header}
}

func (r *row) key() []byte {
	key := append(make([]byte, 0, len(r.report)+40), r.report...)
	for _, column := range []int64{r.place, r.start, r.id, r.list, r.open} {
		key = binary.LittleEndian.AppendUint64(key, uint64(column))
	}
	return key
}

func encodeRow(h Header) (row, error) {
	r := row{report: h.Report, place: int64(h.Order), start: int64(h.Start), id: int64(h.ID), list: int64(h.List)}
	if h.Open {
		r.open = 1
	}
	data, err := encodeJSON(rowDocument{h, h.Code})
	r.header = seal(r.key(), data)
	return r, err
}

func (r *row) decode() (Header, error) {
	var document rowDocument
	data, err := unseal(r.key(), r.header)
	if err == nil {
		err = decodeJSON(data, &document)
	}
	h := document.Header
	h.Report, h.Order, h.ID, h.List = r.report, result.Instant(r.place), uint64(r.id), uint64(r.list)
	h.Open, h.Code = r.open == 1, document.Mark
	return h, err
}

// convertBytes turns outcomes into bytes, and back.
func convertBytes[To, From ~uint8](from []From) []To {
	to := make([]To, len(from))
	for i, b := range from {
		to[i] = To(b)
	}
	return to
}

func textsOf(test *result.TestKey) [4]*string {
	return [4]*string{&test.File, &test.Scope, &test.Name, &test.Series}
}

// encodeList writes the number of tests, the length of their text, the text, and five numbers
// for each test: for each of its texts 0 if the test before has the same, or else 1 + its length; then Repeat.
func encodeList(tests []result.TestKey) []byte {
	const usualName = 40
	text, numbers := make([]byte, 0, usualName*len(tests)), make([]byte, 0, 5*len(tests))
	before := textsOf(&result.TestKey{})
	for i := range tests {
		texts := textsOf(&tests[i])
		for field, value := range texts {
			length := 0
			if *value != *before[field] {
				text, length = append(text, *value...), 1+len(*value)
			}
			numbers = binary.AppendUvarint(numbers, uint64(length))
		}
		numbers, before = binary.AppendUvarint(numbers, uint64(uint32(tests[i].Repeat))), texts
	}
	return slices.Concat(binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(tests))), uint64(len(text))),
		text, numbers)
}

// decodeList reuses the storage of tests. All the strings of a list are parts of one.
func decodeList(data []byte, tests []result.TestKey) ([]result.TestKey, error) {
	whole := true
	number := func(limit uint64) uint64 {
		value, size := binary.Uvarint(data)
		if size <= 0 || value > limit {
			whole = false
			return 0
		}
		data = data[size:]
		return value
	}
	count, size := number(uint64(len(data)/5)), number(uint64(len(data)))
	if size > uint64(len(data)) {
		return nil, errDamaged
	}
	text := string(data[:size])
	data, tests = data[size:], slices.Grow(tests[:0], int(count))
	var test result.TestKey
	for range count {
		for _, field := range textsOf(&test) {
			if length := number(uint64(len(text)) + 1); length > 0 {
				*field, text = text[:length-1], text[length-1:]
			}
		}
		test.Repeat = int32(number(1<<32 - 1))
		tests = append(tests, test)
	}
	if !whole || len(data)+len(text) > 0 {
		return nil, errDamaged
	}
	return tests, nil
}

// What is kept of failure messages, in bytes: of one, of all in a record, and of each once that is spent.
const (
	maxMessage      = 256 << 10
	maxMessages     = 16 << 20
	maxShortMessage = 400
	maxHeadline     = 1000
)

// bounded returns a copy that is fit to be stored.
func (failures Failures) bounded() Failures {
	const gap = "\n[…]\n"
	kept, budget := make(Failures, len(failures)), maxMessages
	for _, position := range slices.Sorted(maps.Keys(failures)) {
		failure, limit := failures[position], min(maxMessage, max(budget, maxShortMessage))
		failure.Message = result.Shorten(failure.Message, limit, gap)
		if failure.Extra != nil {
			failure.Extra = failure.Extra.Shortened(func(text string) string { return result.Shorten(text, limit, gap) })
			failure.Extra.Headline = result.Shorten(failure.Extra.Headline, min(limit, maxHeadline), gap)
			budget -= failure.Extra.Size()
			if _, err := failure.Extra.Time.MarshalText(); err != nil {
				failure.Extra.Time = time.Time{} // A date that JSON cannot hold must not cost the run.
			}
		}
		kept[position] = failure
		budget -= len(failure.Message)
	}
	return kept
}
