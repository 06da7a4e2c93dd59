package htmlreporter

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/go-faster/jx"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

func demoReport(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../../testdata/demo/report/output.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustRead(t *testing.T, data []byte) *result.Run {
	t.Helper()
	run, err := Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func suiteOf(tests string) []byte {
	return []byte(`{"content": {"suites": {"0": {"tests": {` + tests + `}, "suite_name": "test_a.py"}}}, "start_time": 12.5}`)
}

func TestCountsComeFromTheRecords(t *testing.T) {
	var counts result.Counts
	for _, c := range mustRead(t, demoReport(t)).Cases {
		counts.Add(c.Status, int(c.Retries))
	}
	if want := (result.Counts{Total: 23, Passed: 13, Failed: 4, Errors: 4, Skipped: 1, XFailed: 1}); counts != want {
		t.Errorf("got %+v, want %+v", counts, want)
	}
}

func TestFields(t *testing.T) {
	run := mustRead(t, suiteOf(`
		"10": {"status": "None", "test_name": "last", "rerun": null, "duration": -3},
		"2": {"status": "xPASS", "test_name": "junk_time", "rerun": 1, "duration": 90000, "message": null},
		"1": {"status": "FAIL", "test_name": "test_x[a::b]", "message": "\u001b[31mno", "rerun": "2", "duration": 0.25,
		      "owner": ["payments"], "severity": "critical"}`))
	want := &result.Run{
		Archived: true,
		Problems: []string{`last has the unknown status "None", which is not counted as a pass`},
		Format:   Name, Naming: result.PytestPath, Start: time.UnixMilli(12500), Cases: []result.Case{
			{
				Suite: "test_a.py", Name: "test_x[a::b]", Status: result.Failed, Message: "\x1b[31mno", Retries: 2, Duration: time.Second / 4,
				Extra: &result.Extra{Owners: []string{"payments"}, Severity: "critical"},
			},
			{Suite: "test_a.py", Name: "junk_time", Status: result.XPassed, Retries: 1},
			{Suite: "test_a.py", Name: "last", Status: result.Unknown},
		}}
	if diff := cmp.Diff(want, run); diff != "" {
		t.Error(diff)
	}
}

func TestLongMessagesReachTheirOwnTestsWhateverTheOrder(t *testing.T) {
	filler := strings.Repeat(`\u00e9 \"a\\\n`, bytesPerShare/40)
	var records []string
	for _, key := range strings.Fields("7 6 5 4 3 2 1 0") {
		records = append(records, `"`+key+`": {"status": "FAIL", "test_name": "`+key+`", "message": "`+key+filler+`\ud83d\ude00"}`)
	}
	data := suiteOf(strings.Join(records, ", "))
	cases := mustRead(t, data).Cases
	for _, c := range cases {
		if c.Message != c.Name+strings.Repeat("é \"a\\\n", bytesPerShare/40)+"😀" {
			t.Errorf("test %s has the message %.20q", c.Name, c.Message)
		}
	}
	if len(cases) != len(records) || cases[0].Name != "0" {
		t.Errorf("got %d cases", len(cases))
	}
	if _, err := Read(bytes.Replace(data, []byte(`"3\u00e9`), []byte(`"3\x00e9`), 1)); err == nil || errors.Is(err, result.ErrNotReport) {
		t.Errorf("a damaged message: %v", err)
	}
}

func TestSetupOnlyIsNoRun(t *testing.T) {
	if run := mustRead(t, suiteOf(`"0": {"status": "None", "test_name": "a"}, "1": {"status": "SKIP", "test_name": "b"}`)); len(run.Cases) > 0 {
		t.Errorf("got %+v", run.Cases)
	}
}

func shardOf(records string) []byte {
	return []byte(`{"schema": "pytest-html-reporter/records", "records": [` + records + `]}`)
}

func TestAShardIsCheckedAsAReportIs(t *testing.T) {
	if run, err := ReadShard(shardOf(`{"status": "None", "test_name": "a"}, {"status": "SKIP", "test_name": "b"}`)); err != nil || len(run.Cases) > 0 {
		t.Errorf("under --setup-only: %+v, %v", run, err)
	}
	if _, err := ReadShard(append(shardOf(`{"status": "PASS"}`), shardOf(`{"status": "FAIL"}`)...)); err == nil {
		t.Error("of two shards in one file, the first was read alone")
	}
}

func TestAShardThatAJSONToolHasRewritten(t *testing.T) {
	run := mustRead(t, []byte(`{"records": [{"rerun": 2.0, "status": "FAIL", "test_name": "a"}], "schema": "pytest-html-reporter/records"}`))
	if diff := cmp.Diff([]result.Case{{Name: "a", Status: result.Failed, Retries: 2}}, run.Cases); diff != "" {
		t.Error(diff)
	}
}

func TestRepeatedRecords(t *testing.T) {
	const attempts = `"0": {"status": "FAIL", "test_name": "t", "rerun": "0"TIME}, "1": {"status": "PASS", "test_name": "t", "rerun": "1"TIME}`
	if old := mustRead(t, suiteOf(strings.ReplaceAll(attempts, "TIME", ""))).Cases; len(old) != 1 || old[0].Status != result.Passed {
		t.Errorf("an old release's attempts are one test; got %+v", old)
	}
	if twins := mustRead(t, suiteOf(strings.ReplaceAll(attempts, "TIME", `, "duration": 0`))).Cases; len(twins) != 2 {
		t.Errorf("a recent release's records are two tests; got %+v", twins)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := demoReport(t)
	var decoded any
	if err := json.Unmarshal(clean, &decoded); err != nil {
		t.Fatal(err)
	}
	sorted, _ := json.MarshalIndent(decoded, "", "  ")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
	for name, data := range map[string][]byte{
		"BOM": append([]byte("\ufeff"), clean...), "UTF-16": utf16,
		"sorted keys and CRLF": append(bytes.ReplaceAll(sorted, []byte("\n"), []byte("\r\n")), "\r\n"...),
	} {
		if diff := cmp.Diff(mustRead(t, clean), mustRead(t, data)); diff != "" || !Recognise(data) {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestNoPartOfAReportIsReadAsAShorterOne(t *testing.T) {
	data := demoReport(t)
	for end := 0; end < len(data); end += 7 {
		if _, err := Read(data[:end]); err == nil {
			t.Fatalf("the first %d bytes were read", end)
		} else if end > 40 && errors.Is(err, result.ErrNotReport) {
			t.Fatalf("the first %d bytes were taken for another kind of file", end)
		}
	}
	for _, rest := range []string{"}", "{", `{"a": 1}`, "x", `"`} {
		if _, err := Read(append(bytes.Clone(data), rest...)); err == nil {
			t.Errorf("a report followed by %s was read", rest)
		}
	}
}

func TestOtherJSON(t *testing.T) {
	for _, text := range []string{`{}`, `[1]`, `{"content": "x"}`, `{"content": {"suites": []}}`, `{"suites": {}}`, `{"a": `} {
		if _, err := Read([]byte(text)); !errors.Is(err, result.ErrNotReport) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestStartInTail(t *testing.T) {
	data := demoReport(t)
	if got, want := StartInTail(data[len(data)-TailSize:]), mustRead(t, data).Start; !got.Equal(want) || got.IsZero() {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, tail := range []string{`"message": "\"start_time\": 5"}`, `"start_time": 17880`, ``} {
		if got := StartInTail([]byte(tail)); !got.IsZero() {
			t.Errorf("%s: got %v", tail, got)
		}
	}
}

// History knows a run by its names and outcomes, so skimming must agree with reading.
func FuzzRead(f *testing.F) {
	f.Add(demoReport(f))
	f.Add(suiteOf(`"1": {"status": "FAIL", "test_name": "a", "rerun": "1"}, "0": {"test_name": "\ud800"}`))
	earlier := demoReport(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		StartInTail(data)
		run, err := Read(data)
		if err != nil || !run.Archived { // A shard is never skimmed.
			return
		}
		if !jx.Valid(disk.Text(data)) {
			t.Fatal("bad JSON was read")
		}
		var skimmer Skimmer
		_, _ = skimmer.Skim(earlier)
		skimmed, err := skimmer.Skim(disk.Text(data))
		if err != nil || len(skimmed.Cases) != len(run.Cases) {
			t.Fatalf("skimming gave %v, %v", skimmed, err)
		}
		for i, c := range run.Cases {
			if want := (result.Case{Suite: c.Suite, Name: c.Name, Status: c.Status, Retries: c.Retries, Duration: c.Duration}); skimmed.Cases[i] != want {
				t.Fatalf("skimming gave %+v, want %+v", skimmed.Cases[i], want)
			}
		}
	})
}

func BenchmarkSkim(b *testing.B) {
	data := demoReport(b)
	b.SetBytes(int64(len(data)))
	var skimmer Skimmer
	for b.Loop() {
		if _, err := skimmer.Skim(data); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAStatusIgnoresLetterCaseAndSpaces(t *testing.T) {
	for word, want := range map[string]result.Status{" FAIL ": result.Failed, "Error": result.Error, "xfail": result.XFailed, "nöne": result.Unknown} {
		if got := mustRead(t, suiteOf(`"0": {"status": "`+word+`", "test_name": "t"}`)).Cases[0].Status; got != want {
			t.Errorf("%q is %d, want %d", word, got, want)
		}
	}
}
