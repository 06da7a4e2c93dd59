package ran

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

type folder string

func (p folder) NotesFolder() string              { return filepath.Join(string(p), "notes") }
func (folder) FirstSpelling(path string) string   { return path }
func (folder) CurrentSpelling(path string) string { return path }

// In this record test_a ran f, and test_b ran nothing. g ran as the module was imported.
const record = `{"version":1,"files":[%q],"pointFiles":[0,0,0],"pointNames":["","f","g"],"pointLines":[0,0,0],` +
	`"keeps":[[0,2]],"tests":{"0":{"test_a":[0,1],"A::test_b":[0]}},"sizes":[1,1,1]}` +
	"\n\x00\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00"

var (
	testA = &result.TestKey{File: "t.py", Name: "test_a"}
	testB = &result.TestKey{File: "t.py", Scope: "A", Name: "test_b"}
)

func recordsOf(t *testing.T, texts map[string]string) (*Records, string) {
	root := disk.Real(t.TempDir())
	for id, text := range texts {
		var packed bytes.Buffer
		writer := zlib.NewWriter(&packed)
		_, _ = fmt.Fprintf(writer, text, filepath.Join(root, "t.py"))
		_ = writer.Close()
		if err := disk.Replace(filepath.Join(root, "ran", id+".main.ran"), packed.Bytes()); err != nil {
			t.Fatal(err)
		}
	}
	records := Open(root, folder(root))
	records.LookBeside(filepath.Join(root, "log.jsonl"))
	return records, root
}

func TestWhetherATestRanAFunction(t *testing.T) {
	records, _ := recordsOf(t, map[string]string{"1": record})
	r := records.Of(&witness.Note{ID: "1"})
	for _, c := range []struct {
		test     *result.TestKey
		function string
		want     Answer
	}{
		{testA, "f", Yes}, {testB, "f", No}, {testB, "never", No}, {testB, "g", Unknown}, {testA, "", Unknown},
		{&result.TestKey{File: "t.py", Name: "test_new"}, "f", Unknown},
	} {
		if got := r.Ran(c.test, "t.py", c.function); got != c.want {
			t.Errorf("%s ran %q: %v, want %v", c.test.Name, c.function, got, c.want)
		}
	}
}

func TestADamagedRecordKnowsNothing(t *testing.T) {
	for _, c := range [][2]string{
		{`"version":1`, `"version":2`}, {"[0,0,0]", "[0,0,7]"}, {"[0,0,0]", "[0]"}, {"[[0,2]]", "[[9,2]]"},
		{"[[0,2]]", "[[0,9]]"}, {"[0,1]", "[0,9]"}, {"[1,1,1]", "[1,1,9]"}, {"\x02", "\x09"}, {"}}", "}"},
	} {
		records, _ := recordsOf(t, map[string]string{"1": strings.Replace(record, c[0], c[1], 1)})
		if r := records.Of(&witness.Note{ID: "1"}); r.Ran(testB, "t.py", "f") != Unknown || !r.Reach(nil).Reaches(testB) {
			t.Errorf("a record with %q is believed", c[1])
		}
	}
}

func TestOnlyWantedRecordsOutlastThePluginsOwn(t *testing.T) {
	records, root := recordsOf(t, map[string]string{"1": record, "2": record})
	records.Keep(map[string]bool{"1": true, "2": true})
	records.Keep(map[string]bool{"2": true})
	if err := os.RemoveAll(filepath.Join(root, "ran")); err != nil {
		t.Fatal(err)
	}
	if records.Of(&witness.Note{ID: "1"}) != nil || !records.Of(&witness.Note{ID: "2"}).Has(testA) {
		t.Error("the store has other records than the second")
	}
	if records.Erase(); records.Of(&witness.Note{ID: "2"}) != nil {
		t.Error("a record was not erased")
	}
}
