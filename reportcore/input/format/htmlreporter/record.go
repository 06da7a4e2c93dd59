package htmlreporter

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/result"
)

// field is a key of a test's record.
type field uint8

const (
	otherField field = iota
	rerunField
	ownerField
	severityField
	suiteField // Only a shard's records have it.
	// These differ from one record to the next.
	nameField
	statusField
	messageField
	durationField
)

var fieldKeys = [...]string{
	"", "rerun", "owner", "severity", "suite_name", "test_name", "status", "message", "duration",
}

// layout is the text of a record, less the values that may differ. Nearly every record
// has that of the one before, and is then read by comparison instead of key by key.
type layout struct {
	steps []step
	end   []byte // nil until a record has been read
}

type step struct {
	before []byte
	field  field
}

// record is a test that is being read.
type record struct {
	*result.Case
	earlierName   string // Builds mostly list the same tests, so the last build's string is reused.
	message       []byte // as the file has it
	unknownStatus string
	timed         bool
}

func (p *parser) test(at position) (err error) {
	n := len(p.cases)
	if n == result.MaxCases {
		return errTooMany
	}
	p.cases = slices.Grow(p.cases, 1)[:n+1]
	test := record{Case: &p.cases[n], earlierName: p.cases[n].Name}
	p.next()
	if start := p.at; !p.readAsBefore(&test) {
		p.at, test.timed, test.message = start, false, nil
		err = p.readByKeys(&test)
	}
	// pytest-retry writes "None" for an attempt that the next record replaces.
	if n > 0 && p.unknownAt == n && p.cases[n-1].Name == test.Name {
		p.unknown = ""
	}
	if test.Status == result.Unknown && p.unknown == "" {
		p.unknownAt = n + 1
		p.unknown = fmt.Sprintf("%.200s has the unknown status %.60q, which is not counted as a pass", result.Line(test.Name),
			result.Line(test.unknownStatus))
	}
	if len(test.message) > len(`""`) {
		p.messages = append(p.messages, message{n, test.message})
	}
	at.timed = test.timed
	p.positions = append(p.positions, at)
	return err
}

// readAsBefore reports whether the record has the layout of the last, and could be read by it.
func (p *parser) readAsBefore(test *record) bool {
	*test.Case = result.Case{}
	for i := range p.layout.steps {
		if step := &p.layout.steps[i]; !p.pass(step.before) || p.readField(step.field, test) != nil {
			return false
		}
	}
	return p.layout.end != nil && p.pass(p.layout.end)
}

func (p *parser) pass(text []byte) bool {
	if !bytes.HasPrefix(p.text[p.at:], text) {
		return false
	}
	p.at += len(text)
	return true
}

// readByKeys reads any record, and learns its layout.
func (p *parser) readByKeys(test *record) error {
	*test.Case, p.layout = result.Case{}, layout{steps: p.layout.steps[:0]}
	from, allEmpty := p.at, true
	err := p.object(func(key []byte) error {
		kind := field(max(0, slices.Index(fieldKeys[:], string(key))))
		p.next()
		start := p.at
		err := p.readField(kind, test)
		// An empty value says nothing, unless it takes back one that came before it.
		if kind < nameField {
			value := string(p.text[start:p.at])
			if allEmpty = allEmpty && (value == `""` || value == "[]" || kind == rerunField && value == `"0"`); allEmpty {
				return err
			}
		}
		p.layout.steps, from = append(p.layout.steps, step{p.text[from:start], kind}), p.at
		return err
	})
	if err == nil {
		p.layout.end = p.text[from:p.at]
	}
	return err
}

func (p *parser) readField(kind field, test *record) (err error) {
	var value []byte
	switch kind {
	case nameField:
		value, err = p.scalar()
		if test.Name = test.earlierName; string(value) != test.Name {
			test.Name = validText(value)
		}
	case statusField:
		value, err = p.scalar()
		if test.Status = statusOf(value); test.Status == result.Unknown {
			test.unknownStatus = string(value)
			p.uncalled = p.uncalled || test.unknownStatus == "None"
		}
	case messageField:
		isText, start := p.next() == '"', p.at
		if err = p.skipText(); p.detail && isText {
			test.message = p.text[start:p.at]
		}
	case durationField:
		var seconds float64
		if seconds, _, err = p.number(); seconds > 0 && seconds <= 86400 {
			test.Duration = time.Duration(seconds * float64(time.Second))
		}
		test.timed = true
	case rerunField:
		var count float64
		if count, _, err = p.number(); count <= 1<<30 {
			test.Retries = int32(count)
		}
	case suiteField:
		value, err = p.scalar()
		test.Suite = validText(value)
	default:
		return p.readLabel(kind, test.Case)
	}
	return err
}

func (p *parser) readLabel(kind field, test *result.Case) error {
	d, err := p.value()
	if err != nil || !p.detail || kind == otherField {
		return err
	}
	more := test.More()
	if kind == severityField {
		more.Severity, err = text(d)
	} else {
		more.Owners, err = texts(d)
	}
	if more.Severity != "" || len(more.Owners) > 0 {
		test.Extra = new(more)
	}
	return err
}
