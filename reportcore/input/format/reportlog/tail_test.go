package reportlog

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"pytest-report-lsp/reportcore/result"
)

const (
	start  = `{"$report_type":"SessionStart","start":1700000000.5,"pid":7,"rootdir":"/p","subset":true}` + "\n"
	pass   = `{"$report_type":"TestReport","nodeid":"a.py::T::t[%d]","when":"call","outcome":"passed","duration":0.25}` + "\n"
	sample = start + `{"$report_type":"CollectionFinish","tests":2}
{"$report_type":"TestReport","nodeid":"a.py::t","when":"call","outcome":"passed","pid":{"of":"another plugin"}}
{"$report_type":"TestReport","nodeid":"a.py::T::u@g","when":"call","outcome":"failed","location":["a.py",3,"u"],"sections":[["out","\udc80é"]],"comparison":{"left":"1","right":"2"},` +
		`"longrepr":{"chain":[[{"reprentries":[{"data":{"style":"short","lines":["E   no"],"reprfileloc":{"path":"a.py","lineno":5,"message":"in u"}}}]},null,null]]}}
{"$report_type":"TestReport","nodeid":"a.py::t","when":"teardown","outcome":"failed","longrepr":"late"}
{"$report_type":"SessionFinish","exitstatus":1,"stop":1700000002.5}
`
)

func TestEachLineTellsWhatChanged(t *testing.T) {
	var tail Tail
	var changes [][]int
	for line := range strings.Lines(sample) {
		if run := tail.Run(); run != nil && (!run.Unfinished || run.Start.UnixMicro() != 1700000000500000 || run.Process != 7) {
			t.Errorf("before %s: %+v", line, run)
		}
		early, _ := tail.Feed([]byte(line[:len(line)-1]))
		changed, err := tail.Feed([]byte("\n"))
		if early != nil || err != nil {
			t.Fatal(early, err)
		}
		changes = append(changes, changed)
	}
	if diff := cmp.Diff([][]int{nil, nil, {0}, {1}, {0}, nil}, changes); diff != "" {
		t.Error(diff)
	}
	run := tail.Run()
	if c := run.Cases[1]; run.Unfinished || run.Interrupted || run.Elapsed.Seconds() != 2 || run.Cases[0].Status != result.Error ||
		c.Name != "u" || c.Message != "a.py:5: in u\nE   no" || c.Extra.Line != 4 || c.Extra.Expected != "2" {
		t.Errorf("%+v", run)
	}
}

func TestAPluginsComplaintDoesNotInterruptARunThatStoppedAtAFailure(t *testing.T) {
	for maxfail, stopped := range map[string]bool{"true": true, "false": false} {
		log := strings.NewReplacer(`"tests":2`, `"tests":3`,
			`"exitstatus":1`, `"exitstatus":1,"reason":"1 snapshot is unused","maxfail":`+maxfail).Replace(sample)
		if run, err := Read([]byte(log)); err != nil || run.StoppedAtFailure != stopped || run.Interrupted == stopped {
			t.Errorf("with maxfail %s: %+v, %v", maxfail, run, err)
		}
	}
}

func TestLogsAsPeopleSaveThem(t *testing.T) {
	want, _ := Read([]byte(sample))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"BOM": "\ufeff" + sample, "UTF-16": utf16, "a blank first line": "\n" + sample,
		"CR": strings.ReplaceAll(sample, "\n", "\r"), "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR after the first line": start + strings.ReplaceAll(sample[len(start):], "\n", "\r"),
		"numbers with a point":    strings.NewReplacer(`,3,`, `,3.0,`, `"lineno":5`, `"lineno":5.0`).Replace(sample),
		"numbers in quotes":       strings.NewReplacer(`,3,`, `,"3",`, `1700000000.5`, `"1700000000.5"`, `"tests":2`, `"tests":"2"`).Replace(sample),
	} {
		recognised := Recognise([]byte(text))
		got, err := Read([]byte(text))
		if diff := cmp.Diff(want, got); diff != "" || !recognised {
			t.Errorf("%s: recognised %v, %v\n%s", name, recognised, err, diff)
		}
	}
}

func TestBadInput(t *testing.T) {
	if run, err := Read([]byte(start + "\x00\x00\n" + strings.TrimSpace(fmt.Sprintf(pass, 1)))); err != nil || len(run.Problems) != 1 || len(run.Cases) != 1 {
		t.Errorf("a damaged line: %+v, %v", run, err)
	}
	if run, err := Read([]byte(start + strings.TrimSpace(fmt.Sprintf(pass, 1)) + fmt.Sprintf(pass, 2))); err != nil || len(run.Problems) != 1 {
		t.Errorf("two records on a line: %+v, %v", run, err)
	}
	if _, err := Read([]byte("{}\n")); !errors.Is(err, result.ErrNotReport) {
		t.Errorf("other JSON lines: %v", err)
	}
	for _, text := range []string{start[:60], sample + sample} {
		if _, err := Read([]byte(text)); err == nil || errors.Is(err, result.ErrNotReport) {
			t.Errorf("%.70s: %v", text, err)
		}
	}
}

func TestACompressedLogIsReadBeforeItIsClosed(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = fmt.Fprintf(writer, start+pass, 1)
	_ = writer.Flush()
	if run, err := ReadGzip(packed.Bytes()); err != nil || !run.Unfinished || len(run.Cases) != 1 || !RecogniseGzip(packed.Bytes()) {
		t.Errorf("%+v, %v", run, err)
	}
}

// How the bytes are split makes no difference, and the run keeps none of them.
func FuzzTail(f *testing.F) {
	f.Add([]byte(sample), uint8(0))
	f.Add([]byte(sample), uint8(200))
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		var whole, pieces Tail
		_, _ = whole.Feed(data)
		for buffer := bytes.NewBuffer(bytes.Clone(data)); buffer.Len() > 0; {
			piece := buffer.Next(int(size) + 1)
			_, _ = pieces.Feed(piece)
			clear(piece)
		}
		if diff := cmp.Diff(whole.Run(), pieces.Run()); diff != "" {
			t.Fatal(diff)
		}
		if whole.Run() == nil {
			return
		}
		for _, c := range whole.Run().Cases {
			if more := c.More(); !utf8.ValidString(c.Suite+c.Name+c.Message+more.Output+more.Actual) || c.Duration < 0 || more.Line < 0 {
				t.Fatalf("%+v", c)
			}
		}
	})
}

func largeLog() []byte {
	data := []byte(start)
	for i := range 100_000 {
		data = fmt.Appendf(data, pass, i)
	}
	return data
}

func BenchmarkRead100000(b *testing.B) {
	data := largeLog()
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := Read(data); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkOneMoreLineAfter100000(b *testing.B) {
	var tail Tail
	_, _ = tail.Feed(largeLog())
	line := fmt.Appendf(nil, pass, -1)
	for b.Loop() {
		if changed, _ := tail.Feed(line); len(changed) != 1 {
			b.Fatal(changed)
		}
	}
}
