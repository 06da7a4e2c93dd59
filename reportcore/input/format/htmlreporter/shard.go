package htmlreporter

import (
	"bytes"
	"errors"
	"fmt"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// ShardFiles is the name of what the plugin writes under --report-shard, to be merged later.
const ShardFiles = "records.json"

// RecogniseShard looks for the name of the schema, which the plugin writes first.
func RecogniseShard(head []byte) bool {
	return Recognise(head) && bytes.Contains(disk.Text(head), []byte(`"pytest-html-reporter/records"`))
}

// ReadShard reads one shard. Its records have the fields of a report's tests, and their suite's name.
func ReadShard(data []byte) (*result.Run, error) {
	p := &parser{detail: true}
	err := p.read(disk.Text(data), func(key []byte) error {
		switch string(key) {
		case "run":
			return p.object(p.session)
		case "records":
			p.hasRecords = true
			return p.items('[', ']', func() error { return p.test(position{}) })
		}
		return p.skip()
	})
	if err != nil {
		return nil, errors.New(p.describe(err))
	} else if !p.hasRecords {
		return nil, fmt.Errorf("%s has no records", ShardFiles)
	}
	return p.run, nil
}

func (p *parser) session(key []byte) (err error) {
	var value float64
	switch string(key) {
	case "session_start":
		value, _, err = p.number()
		p.run.Start = fromEpoch(value)
	case "session_end":
		if value, _, err = p.number(); !p.run.Start.IsZero() {
			p.run.Elapsed = max(0, fromEpoch(value).Sub(p.run.Start))
		}
	case "exitstatus":
		const interrupted, internalError = 2, 3
		value, _, err = p.number()
		p.run.Interrupted = value == interrupted || value == internalError
	default:
		err = p.skip()
	}
	return err
}
