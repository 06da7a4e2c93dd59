package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/result"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t testing.TB, path, text string, age time.Duration) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))))
}

func add(h *history.History, second int64) {
	cases := []result.Case{{Suite: "t.py", Name: "test_a", Status: result.Failed, Message: "secret"}}
	h.SetCurrent(&result.Run{Start: time.Unix(second, 0), Cases: cases}, history.File{}, false)
}

// record does what one process does with one run.
func record(dir string, second int64) error {
	s, h := Open(dir), history.New()
	ledger := s.Ledger("report")
	ledger.Pull(h)
	add(h, second)
	ledger.Push(h, "report", 50)
	return s.Flush(time.Minute)
}

func pull(dir string) *history.History {
	h := history.New()
	Open(dir).Ledger("report").Pull(h)
	return h
}

func pathIn(dir string) string { return Open(dir).Ledger("report").path }

func TestAPushKeepsWhatOthersSavedMeanwhile(t *testing.T) {
	dir := t.TempDir()
	s, h := Open(dir), history.New()
	ledger := s.Ledger("report")
	for second := int64(1); second < 9; second += 2 {
		must(t, record(dir, second))
		add(h, second+1)
		ledger.Push(h, "report", 50)
		must(t, s.Flush(time.Minute))
	}
	if ledger.Pull(h); len(pull(dir).Builds) != 8 || len(h.Builds) != 8 {
		t.Errorf("%d builds stored, %d pulled", len(pull(dir).Builds), len(h.Builds))
	}
}

func TestANewerVersionIsLeftAlone(t *testing.T) {
	const newer = `{"version": 2, "history": "of another shape"}`
	s := Open(t.TempDir())
	paths := []string{pathIn(s.dir), s.savesPath()}
	for _, path := range paths {
		put(t, path, newer, 2*expiry)
	}
	s.Sweep()
	s.NoteSave("folder", time.Now())
	if !errors.Is(s.Flush(time.Minute), errNewer) || !errors.Is(record(s.dir, 1), errNewer) {
		t.Error("no error says so")
	}
	for _, path := range paths {
		if data, _ := os.ReadFile(path); string(data) != newer {
			t.Errorf("%s is now %q", path, data)
		}
	}
}

var damaged = []string{
	"", "\x00\x00", `{"version":1,"history":{"suites":[{"suite":"t.py","na`, `{"version":1,"history":[]}`,
	`{"version":1,"history":{"builds":[{"results":"Ag=="}]}}`, `{"version":1,"history":{"builds":[{"failures":{"-1":{}}}]}}`,
}

func TestADamagedFileCostsOnlyItsHistory(t *testing.T) {
	for _, text := range damaged {
		dir := t.TempDir()
		put(t, pathIn(dir), text, 0)
		if must(t, record(dir, 1)); len(pull(dir).Builds) != 1 {
			t.Errorf("%q was not replaced", text)
		}
	}
}

func TestAStoreThatCannotBeWrittenSaysSo(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	if put(t, dir, "a file, not a folder", 0); record(dir, 1) == nil {
		t.Error("no error")
	}
}

func TestOnlyTheUserCanReadIt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	s := Open(filepath.Join(t.TempDir(), "state"))
	s.NoteSave("folder", time.Now())
	must(t, errors.Join(s.Flush(time.Minute), record(s.dir, 1)))
	count := 0
	must(t, filepath.Walk(s.dir, func(path string, info fs.FileInfo, err error) error {
		if count++; err == nil && info.Mode()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
	if count != 5 {
		t.Errorf("%d files and folders", count)
	}
}

func TestSweep(t *testing.T) {
	const day = 24 * time.Hour
	s := Open(t.TempDir())
	here, err := json.Marshal(s.dir)
	must(t, err)
	files := map[string]struct {
		text  string
		age   time.Duration
		stays bool
	}{
		"reports/gone.json":        {`{"version":1,"report":"gone"}`, 91 * day, false},
		"reports/lately-gone.json": {`{"version":1,"report":"gone"}`, 89 * day, true},
		"reports/idle.json":        {`{"version":1,"report":` + string(here) + `}`, 900 * day, true},
		"reports/damaged.json":     {"{", 91 * day, false},
		"reports/a.json.1.partial": {"{", day, false},
		"roots/gone.json":          {`{"version":1,"path":"gone"}`, 91 * day, false},
		"roots/idle.json":          {`{"version":1,"path":` + string(here) + `}`, 91 * day, true},
		"roots/a.json.1.partial":   {"{", time.Second, true},
		"saves.json.1.partial":     {"{", day, false},
		"lock":                     {"", 900 * day, true},
	}
	for name, file := range files {
		put(t, filepath.Join(s.dir, name), file.text, file.age)
	}
	s.Sweep()
	must(t, s.Flush(time.Minute))
	for name, file := range files {
		if _, err := os.Stat(filepath.Join(s.dir, name)); (err == nil) != file.stays {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSavesAreSharedAndBounded(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	first, second := Open(dir), Open(dir)
	first.NoteSave("old", now.Add(-2*expiry))
	must(t, first.Flush(time.Minute))
	for i := range maxSaves + 1 {
		second.NoteSave("new", now.Add(time.Duration(i)*time.Second))
	}
	must(t, second.Flush(time.Minute))
	if saves := Open(dir).Saves(); len(saves) != 1 || len(saves["new"]) != maxSaves || saves["new"][0] != history.At(now.Add(time.Second)) {
		t.Errorf("%v", saves)
	}
}

// versionOne is a stored report that every later release must open whole. It is never made again.
func versionOne(t testing.TB) string {
	data, err := os.ReadFile("../../../testdata/oracle/store-v1.json")
	must(t, err)
	return string(data)
}

func TestVersionOneOpensWhole(t *testing.T) {
	dir := t.TempDir()
	put(t, pathIn(dir), versionOne(t), 0)
	h := pull(dir)
	table := h.Table(50)
	got := map[history.Key]string{}
	for id := range history.ID(h.Len()) {
		got[h.Key(id)] = table.Trail(id).Letters(50)
	}
	if diff := cmp.Diff(map[history.Key]string{
		{Suite: "t.py", Name: "test_x"}: "FF", {Suite: "t.py", Name: "test_x", Ordinal: 1}: "PS", {Suite: "u.py", Name: "test_y[é]"}: "PPF",
	}, got); diff != "" {
		t.Error(diff)
	}
	var before, after struct {
		History jsontext.Value `json:"history"`
	}
	written, err := json.Marshal(h.Document())
	after.History = written
	must(t, errors.Join(err, json.Unmarshal([]byte(versionOne(t)), &before), before.History.Canonicalize(), after.History.Canonicalize()))
	if diff := cmp.Diff(string(before.History), string(after.History)); diff != "" {
		t.Errorf("a field was lost:\n%s", diff)
	}
}

// A run is known again by its content, so the hash is part of the format.
func TestVersionOneKnowsItsRunsAgain(t *testing.T) {
	dir := t.TempDir()
	put(t, pathIn(dir), versionOne(t), 0)
	h := pull(dir)
	h.SetCurrent(&result.Run{Naming: result.PytestDotted, Start: time.Unix(1_800_000_200, 0), Cases: []result.Case{
		{Suite: "u.py", Name: "test_y[é]", Status: result.Error, Message: "E   OSError", Duration: time.Millisecond, Retries: 2},
	}}, history.File{}, false)
	if len(h.Builds) != 3 {
		t.Errorf("%d builds", len(h.Builds))
	}
}

func FuzzDecode(f *testing.F) {
	for _, text := range append(damaged, versionOne(f)) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var file reportFile
		if versionOf(data) > Version || json.Unmarshal(data, &file) != nil {
			return
		}
		stored, err := file.History.History()
		if err != nil {
			return
		}
		h := history.New()
		h.Merge(stored)
		h.Resume()
		add(h, 1_800_000_150)
		h.Prune(50)
		table := h.Table(50)
		for id := range history.ID(h.Len()) {
			history.Judge(table.Trail(id), table.Timeline, 2)
		}
		if _, err := h.Document().History(); err != nil || h.Current() == nil || h.Key(h.CurrentTests()[0]).Name != "test_a" {
			t.Fatalf("%v, %+v", err, h)
		}
	})
}
