// Package htmlreporter reads pytest-html-reporter's output.json.
package htmlreporter

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-faster/jx"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// Name is this format's name in output.
const Name = "pytest-html-reporter"

// Files is the name that the plugin gives its report.
const Files = "output.json"

// Recognise reports whether a file starts like a JSON object.
func Recognise(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(disk.Text(head)), []byte("{"))
}

// Read reads a whole report, or a shard whose start did not show it to be one, as when its keys have been sorted.
func Read(data []byte) (*result.Run, error) {
	run, err := (&parser{detail: true}).parse(disk.Text(data))
	if errors.Is(err, result.ErrNotReport) && RecogniseShard(data) {
		return ReadShard(data)
	}
	return run, err
}

// A Skimmer reads only what history needs, from one build after another.
type Skimmer struct{ parser parser }

// Skim returns a run's names, statuses, retries and durations, from UTF-8. It does not check what is inside a message.
// The next call overwrites its Cases.
func (s *Skimmer) Skim(text []byte) (*result.Run, error) { return s.parser.parse(text) }

var (
	errTooMany     = fmt.Errorf("more than %d tests", result.MaxCases)
	errTextFollows = errors.New("text follows the end of the report")
)

type parser struct {
	cursor
	layout     layout
	detail     bool
	run        *result.Run
	hasRecords bool
	uncalled   bool   // a test was set up, but not run
	unknownAt  int    // 1 + the index of the case that unknown is about
	unknown    string // the first status that the plugin does not have, with its test
	cases      []result.Case
	positions  []position // of each case
	messages   []message
}

func (p *parser) parse(text []byte) (*result.Run, error) {
	if p.cases == nil {
		const shortRecord = 100 // Messages can have braces too.
		expected := min(bytes.Count(text, []byte("{")), len(text)/shortRecord, result.MaxCases)
		p.cases, p.positions = make([]result.Case, 0, expected), make([]position, 0, expected)
	}
	err := p.read(text, p.topLevel)
	switch {
	case !p.hasRecords && err == nil:
		return nil, fmt.Errorf("%w: JSON without content.suites", result.ErrNotReport)
	case !p.hasRecords:
		return nil, fmt.Errorf("%w: %s", result.ErrNotReport, p.describe(err))
	case err != nil:
		return nil, errors.New(p.describe(err))
	}
	p.run.Archived = true
	return p.run, nil
}

// read makes the run of a report or a shard, which differ in the keys at their top.
func (p *parser) read(text []byte, topLevel func(key []byte) error) error {
	p.run = &result.Run{Format: Name, Naming: result.PytestPath}
	p.hasRecords, p.uncalled, p.unknown, p.cases, p.positions = false, false, "", p.cases[:0], p.positions[:0]
	p.text, p.at, p.layout = text, 0, layout{}
	if err := p.object(topLevel); err != nil {
		return err
	}
	if p.next(); p.at < len(text) {
		return errTextFollows
	}
	if err := p.decodeMessages(); err != nil {
		return err
	}
	// Under --setup-only no test runs, and each record repeats the status of the one before.
	wasCalled := func(c result.Case) bool { return c.Status == result.Passed || c.Status == result.Failed }
	if !p.uncalled || slices.ContainsFunc(p.cases, wasCalled) {
		p.run.Cases = inRunOrder(p.cases, p.positions)
		if p.unknown != "" {
			p.run.Problems = []string{p.unknown}
		}
	}
	return nil
}

// describe has jx say where in the whole text a fault is, without its history of callbacks.
func (p *parser) describe(err error) string {
	if !errors.Is(err, errTooMany) && !errors.Is(err, errTextFollows) {
		err = cmp.Or(jx.DecodeBytes(p.text).Obj(nil), err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return "the JSON ends early"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return "bad JSON: " + result.Line(err.Error())
}

func (p *parser) topLevel(key []byte) error {
	switch string(key) {
	case "content":
		return p.member("suites", func() error {
			if p.next() != '{' {
				return p.skip()
			}
			p.hasRecords = true
			return p.object(p.suite)
		})
	case "start_time":
		seconds, _, err := p.number()
		p.run.Start = fromEpoch(seconds)
		return err
	case "coverage":
		return p.member("percent", func() error {
			percent, ok, err := p.number()
			if ok {
				p.run.Coverage = &percent
			}
			return err
		})
	}
	return p.skip()
}

func (p *parser) suite(key []byte) error {
	order, first, name := index(key), len(p.cases), ""
	err := p.object(func(key []byte) error {
		switch string(key) {
		case "suite_name":
			value, err := p.scalar()
			name = validText(value)
			return err
		case "tests":
			return p.object(func(key []byte) error { return p.test(position{suite: order, test: index(key)}) })
		}
		return p.skip()
	})
	for i := range p.cases[first:] {
		p.cases[first+i].Suite = name
	}
	return err
}

func statusOf(name []byte) result.Status {
	switch string(name) {
	case "PASS":
		return result.Passed
	case "FAIL":
		return result.Failed
	case "ERROR":
		return result.Error
	case "SKIP":
		return result.Skipped
	case "xPASS", "XPASS":
		return result.XPassed
	case "xFAIL", "XFAIL":
		return result.XFailed
	}
	// A report that another tool has rewritten must not lose a failure to a spelling.
	if usual := bytes.ToUpper(bytes.TrimSpace(name)); !bytes.Equal(usual, name) {
		return statusOf(usual)
	}
	return result.Unknown
}

// index reads a map key such as "12". Anything else is 0.
func index(digits []byte) int32 {
	n, err := strconv.Atoi(string(digits))
	if err != nil || n < 0 || n > 1<<30 {
		return 0
	}
	return int32(n)
}
