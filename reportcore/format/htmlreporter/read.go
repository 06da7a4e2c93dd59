// Package htmlreporter reads pytest-html-reporter's output.json.
package htmlreporter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/go-faster/jx"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/result"
)

// Name is this format's name in output.
const Name = "pytest-html-reporter"

// Files is the name that the plugin gives its report.
const Files = "output.json"

// Recognise reports whether a file starts like a JSON object.
func Recognise(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(disk.Text(head)), []byte("{"))
}

// Read reads a whole report.
func Read(data []byte) (*result.Run, error) {
	return (&parser{detail: true}).parse(disk.Text(data))
}

// A Skimmer reads only what history needs, from one build after another.
type Skimmer struct{ parser parser }

// Skim returns a run's names, statuses and retries, from UTF-8. The next call overwrites its Cases.
func (s *Skimmer) Skim(text []byte) (*result.Run, error) { return s.parser.parse(text) }

type parser struct {
	detail    bool
	run       *result.Run
	hasSuites bool
	uncalled  bool   // a test was set up, but not run
	unknownAt int    // 1 + the index of the case that unknown is about
	unknown   string // the first status that the plugin does not have, with its test
	message   []byte // reused, as a message with escapes is otherwise built in many steps
	cases     []result.Case
	positions []position // of each case
}

func (p *parser) parse(text []byte) (*result.Run, error) {
	if p.cases == nil {
		expected := min(bytes.Count(text, []byte(`test_name":`)), result.MaxCases)
		p.cases, p.positions = make([]result.Case, 0, expected), make([]position, 0, expected)
	}
	p.run = &result.Run{Format: Name, Naming: result.PytestPath, Archived: true}
	p.hasSuites, p.uncalled, p.unknown, p.cases, p.positions = false, false, "", p.cases[:0], p.positions[:0]

	decoder := jx.DecodeBytes(text)
	err := decoder.ObjBytes(p.topLevel)
	if err == nil && !errors.Is(decoder.Skip(), io.EOF) {
		err = errors.New("text follows the end of the report")
	}
	switch {
	case !p.hasSuites && err == nil:
		return nil, fmt.Errorf("%w: JSON without content.suites", result.ErrNotReport)
	case !p.hasSuites:
		return nil, fmt.Errorf("%w: %s", result.ErrNotReport, describe(err))
	case err != nil:
		return nil, errors.New(describe(err))
	}
	// Under --setup-only no test runs, and each record repeats the status of the one before.
	wasCalled := func(c result.Case) bool { return c.Status == result.Passed || c.Status == result.Failed }
	if !p.uncalled || slices.ContainsFunc(p.cases, wasCalled) {
		p.run.Cases = inRunOrder(p.cases, p.positions)
		if p.unknown != "" {
			p.run.Problems = []string{p.unknown}
		}
	}
	return p.run, nil
}

// describe drops the decoder's trail of callbacks from an error.
func describe(err error) string {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return "the JSON ends early"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return "bad JSON: " + result.Line(err.Error())
}

func (p *parser) topLevel(d *jx.Decoder, key []byte) error {
	switch string(key) {
	case "content":
		return member(d, "suites", func() error {
			if d.Next() != jx.Object {
				return d.Skip()
			}
			p.hasSuites = true
			return d.ObjBytes(p.suite)
		})
	case "start_time":
		seconds, _, err := number(d)
		p.run.Start = fromEpoch(seconds)
		return err
	case "coverage":
		return member(d, "percent", func() error {
			percent, ok, err := number(d)
			if ok {
				p.run.Coverage = &percent
			}
			return err
		})
	}
	return d.Skip()
}

func (p *parser) suite(d *jx.Decoder, key []byte) error {
	order, first, name := index(key), len(p.cases), ""
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "suite_name":
			name, err = text(d, "")
			return err
		case "tests":
			return d.ObjBytes(func(d *jx.Decoder, key []byte) error { return p.test(d, position{suite: order, test: index(key)}) })
		}
		return d.Skip()
	})
	for i := range p.cases[first:] {
		p.cases[first+i].Suite = name
	}
	return err
}

func (p *parser) test(d *jx.Decoder, at position) error {
	if len(p.cases) == result.MaxCases {
		return fmt.Errorf("more than %d tests", result.MaxCases)
	}
	// Builds mostly list the same tests, so the last build's string is reused.
	var earlierName string
	if n := len(p.cases); n < cap(p.cases) {
		earlierName = p.cases[:n+1][n].Name
	}
	var test result.Case
	var unknownStatus string
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "test_name":
			test.Name, err = text(d, earlierName)
		case "status":
			var status []byte
			status, err = scalar(d)
			if test.Status = statusOf(status); test.Status == result.Unknown {
				unknownStatus = string(status)
			}
			p.uncalled = p.uncalled || string(status) == "None"
		case "suite_name": // Only a shard's records have it.
			test.Suite, err = text(d, "")
		case "rerun":
			var count []byte
			count, err = scalar(d)
			test.Retries = index(count)
		default:
			at.timed = at.timed || string(key) == "duration"
			if !p.detail {
				return d.Skip()
			}
			err = p.readDetail(d, key, &test)
		}
		return err
	})
	// pytest-retry writes "None" for an attempt that the next record replaces.
	if n := len(p.cases); n > 0 && p.unknownAt == n && p.cases[n-1].Name == test.Name {
		p.unknown = ""
	}
	if test.Status == result.Unknown && p.unknown == "" {
		p.unknownAt = len(p.cases) + 1
		p.unknown = fmt.Sprintf("%.200s has the unknown status %.60q, which is not counted as a pass", result.Line(test.Name), result.Line(unknownStatus))
	}
	p.cases, p.positions = append(p.cases, test), append(p.positions, at)
	return err
}

func (p *parser) readDetail(d *jx.Decoder, key []byte, test *result.Case) (err error) {
	more := test.More()
	switch string(key) {
	case "message":
		if d.Next() != jx.String {
			return d.Skip()
		}
		p.message, err = d.StrAppend(p.message[:0])
		test.Message = validText(p.message)
	case "duration":
		var seconds float64
		if seconds, _, err = number(d); seconds > 0 && seconds <= 86400 {
			test.Duration = time.Duration(seconds * float64(time.Second))
		}
	case "severity":
		more.Severity, err = text(d, "")
	case "owner":
		more.Owners, err = texts(d)
	default:
		err = d.Skip()
	}
	if more.Severity != "" || len(more.Owners) > 0 {
		test.Extra = new(more)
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

// index reads a count or a map key such as "12". Anything else is 0.
func index(digits []byte) int32 {
	n, err := strconv.Atoi(string(digits))
	if err != nil || n < 0 || n > 1<<30 {
		return 0
	}
	return int32(n)
}
