// Package reportlog reads pytest's report log: JSON lines, as pytest-reportlog
// and the companion plugin write them. A Tail reads one as it grows.
package reportlog

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-faster/jx"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// This format's name in output, and the patterns for the names of its files.
const (
	Name      = "report-log"
	Files     = "*.jsonl"
	GzipFiles = "*.jsonl.gz"
)

// maxUnpacked bounds the work that a small compressed file can cause.
const maxUnpacked = 4 << 30

// Recognise reports whether a file starts as a report log does.
func Recognise(head []byte) bool {
	first, _, _ := bytes.Cut(bytes.TrimSpace(disk.Text(head)), []byte("\n"))
	return bytes.HasPrefix(first, []byte("{")) && bytes.Contains(first, []byte(`"$report_type"`)) &&
		bytes.Contains(first, []byte(`"SessionStart"`))
}

// RecogniseGzip is Recognise for a compressed file.
func RecogniseGzip(head []byte) bool {
	unpacked, err := gzip.NewReader(bytes.NewReader(head))
	if err != nil {
		return false
	}
	start, _ := io.ReadAll(io.LimitReader(unpacked, 1024))
	return Recognise(start)
}

// CanGrow reports whether a file is named as a log that a Tail can follow.
func CanGrow(path string) bool { return strings.HasSuffix(strings.ToLower(path), Files[1:]) }

// End reads the last bytes of a log. It gives the last time that they name, or zero, and whether they end the run.
func End(end []byte) (last time.Time, finished bool) {
	lines := bytes.Split(end, []byte("\n"))
	for i, line := range slices.Backward(lines[:len(lines)-1]) {
		var r record
		if r.decode(jx.DecodeBytes(line)) != nil {
			continue
		}
		finished = finished || r.kind == "SessionFinish" && i == len(lines)-2 && len(lines[i+1]) == 0
		if at := max(r.start, r.stop); at > 0 {
			return time.Unix(0, int64(at)), finished
		}
	}
	return time.Time{}, finished
}

// Read reads a whole log, and may change data. One that is cut short is an unfinished run, and counts as interrupted.
func Read(data []byte) (*result.Run, error) {
	text := disk.Text(data)
	// No JSON string holds a raw CR, so one with no LF after it is a line end too.
	for rest := text; ; rest = rest[1:] {
		at := bytes.IndexByte(rest, '\r')
		if at < 0 {
			return readAll(bytes.NewReader(text))
		}
		if rest = rest[at:]; !bytes.HasPrefix(rest, []byte("\r\n")) {
			rest[0] = '\n'
		}
	}
}

// ReadGzip is Read for a compressed file.
func ReadGzip(data []byte) (*result.Run, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("damaged gzip: %w", err)
	}
	return readAll(io.LimitReader(unpacked, maxUnpacked))
}

func readAll(source io.Reader) (*result.Run, error) {
	var tail Tail
	if _, err := io.Copy(feeder{&tail}, source); err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	if jx.Valid(tail.partial) { // only the last newline is missing
		if _, err := tail.Feed([]byte("\n")); err != nil {
			return nil, err
		}
	}
	run := tail.Run()
	if run == nil {
		return nil, errors.New("the report log ends within its first line")
	}
	run.Interrupted = run.Interrupted || run.Unfinished
	return run, nil
}

type feeder struct{ *Tail }

func (f feeder) Write(data []byte) (int, error) {
	_, err := f.Feed(data)
	return len(data), err
}
