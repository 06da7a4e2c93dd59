package store

import (
	"encoding/binary"
	"maps"
	"slices"
)

// encodeFailures writes texts, each after its length: the failures as JSON without their messages, and then
// the messages by position. Those are nearly all of the bytes, and escaping them would take most of a write's time.
func encodeFailures(failures Failures) ([]byte, error) {
	bare, size := make(Failures, len(failures)), 0
	for position, failure := range failures {
		size += binary.MaxVarintLen32 + len(failure.Message)
		failure.Message = ""
		bare[position] = failure
	}
	document, err := encodeJSON(bare)
	data := make([]byte, 0, binary.MaxVarintLen64+len(document)+size)
	data = append(binary.AppendUvarint(data, uint64(len(document))), document...)
	for _, position := range slices.Sorted(maps.Keys(failures)) {
		message := failures[position].Message
		data = append(binary.AppendUvarint(data, uint64(len(message))), message...)
	}
	return data, err
}

func decodeFailures(data []byte) (failures Failures, err error) {
	next := func() (text []byte) {
		length, size := binary.Uvarint(data)
		if size <= 0 || length > uint64(len(data)-size) {
			err = errDamaged
			return nil
		}
		text, data = data[size:][:length], data[size:][length:]
		return text
	}
	if decodeJSON(next(), &failures) != nil {
		return nil, errDamaged
	}
	for _, position := range slices.Sorted(maps.Keys(failures)) {
		failure := failures[position]
		failure.Message = string(next())
		failures[position] = failure
	}
	if err != nil {
		return nil, err
	}
	return failures, nil
}

func (t *transaction) putFailures(id uint64, failures Failures) error {
	data, err := encodeFailures(failures)
	if err != nil {
		return err
	}
	return t.putBlob(failuresBlob(id), data)
}

func (t *transaction) failures(id uint64) (Failures, error) {
	data, err := t.blob(failuresBlob(id))
	if err != nil {
		return nil, err
	}
	return decodeFailures(data)
}
