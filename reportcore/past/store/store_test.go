package store

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

const project = "/work/shop"

func testsOf(count int) []result.TestKey {
	tests := make([]result.TestKey, count)
	for i := range tests {
		tests[i] = result.TestKey{File: fmt.Sprintf("tests/test_%d.py", i/50), Scope: fmt.Sprintf("TestPart%d", i/10), Name: fmt.Sprintf("test_case[%d]", i)}
	}
	return tests
}

// record has three tests. With a message, the second one fails.
func record(id uint64, report, message string) Record {
	r := Record{
		Header:   Header{ID: id, Report: report, Order: result.Instant(id), List: 3, Format: "junit", Total: 3},
		Tests:    func() []result.TestKey { return testsOf(3) },
		Outcomes: []result.Outcome{1, 1, 1},
	}
	if message != "" {
		r.Open, r.Outcomes[1], r.Failures = true, result.Outcome(result.Failed), Failures{1: {Message: message}}
	}
	return r
}

func flush(t testing.TB, s *Store) {
	t.Helper()
	if err := s.Flush(time.Minute); err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, s *Store, change Change) {
	t.Helper()
	s.Write(change)
	flush(t, s)
}

func add(t testing.TB, s *Store, records ...Record) {
	t.Helper()
	write(t, s, Change{Add: records})
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Fatalf("%s (-want +got):\n%s", what, difference)
	}
}

// stored is what a new process reads.
func stored(t testing.TB, s *Store, perReport int) Contents {
	t.Helper()
	other := Open(s.dir, s.project)
	c, fresh := other.Read(perReport)
	if !fresh {
		t.Fatalf("the store cannot be read: %v, %v", other.Problems(), other.Flush(time.Minute))
	}
	return c
}

func idsOf(c Contents) (ids []uint64) {
	for _, h := range c.Headers {
		ids = append(ids, h.ID)
	}
	return ids
}

func listsOf(s *Store, lists ...uint64) map[uint64][]result.TestKey {
	found := map[uint64][]result.TestKey{}
	s.Lists(lists, func(list uint64, tests []result.TestKey) { found[list] = slices.Clone(tests) })
	return found
}

func isFresh(s *Store, perReport int) bool {
	_, fresh := s.Read(perReport)
	return fresh
}

func TestEverythingComesBack(t *testing.T) {
	s := Open(t.TempDir(), project)
	tests := []result.TestKey{{File: "a.py", Scope: "A::B", Name: "t[\xff]"}, {File: "a.py", Name: "t", Repeat: 300}, {Scope: "s", Series: "e2e"}}
	r := Record{
		Header: Header{
			ID: 1<<63 + 5, Report: "out/\xffjunit.xml", Order: 7, List: 1<<64 - 1, Code: code.Mark{Read: true, Version: 1<<64 - 2, LastEdit: 3}, Open: true,
			Path: "p", Format: "junit", Naming: result.PytestDotted, Environment: "py312", Rootdir: "r", Start: 4, Elapsed: time.Second,
			Written: 5, Seen: 6, Size: 8, Content: 1<<64 - 3, Cases: 4, Total: 3, Failing: 1, Interrupted: true, Elsewhere: true,
		},
		Tests:    func() []result.TestKey { return tests },
		Outcomes: []result.Outcome{2 | result.Retried | result.Unsure, 1, 4},
		Failures: Failures{0: {Suite: "a", Message: "boom", Duration: time.Millisecond, Retries: 2, Extra: &result.Extra{Line: 3, Time: time.Unix(9, 0)}}},
	}
	forgotten := map[uint64]Forgotten{1<<64 - 1: {History: 1, Failure: 2}}
	s.Write(Change{Add: []Record{r}, Forget: forgotten})
	equal(t, "failures", s.Failures(r.ID), r.Failures)
	equal(t, "contents", stored(t, s, 1), Contents{Headers: []Header{r.Header}, Forgotten: forgotten})
	equal(t, "outcomes", s.Outcomes([]uint64{r.ID, 9}), map[uint64][]result.Outcome{r.ID: r.Outcomes})
	equal(t, "lists", listsOf(s, 9, r.List), map[uint64][]result.TestKey{r.List: tests})
	flush(t, s)
	equal(t, "problems", s.Problems(), nil)
}

func TestReadingMakesNoFile(t *testing.T) {
	s := Open(t.TempDir(), project)
	equal(t, "fresh", []bool{isFresh(s, 5), isFresh(s, 5)}, []bool{true, false})
	s.Drop("")
	s.RetireOld("report")
	equal(t, "things found", len(s.Outcomes([]uint64{1}))+len(s.Failures(1))+len(s.Kept("a"))+len(listsOf(s, 1)), 0)
	flush(t, s)
	entries, _ := os.ReadDir(s.dir)
	equal(t, "files", len(entries), 0)
}

func TestChanges(t *testing.T) {
	s := Open(t.TempDir(), project)
	alone := record(5, "b", "")
	alone.List = 4
	add(t, s, record(1, "a", "old"), record(2, "a", ""), record(3, "a", ""), record(4, "a", ""), alone)
	equal(t, "window", idsOf(stored(t, s, 2)), []uint64{1, 3, 4, 5})

	first := code.Mark{Read: true, Version: 1}
	s.Write(Change{Move: map[uint64]result.Instant{2: 9, 77: 1}, Code: map[uint64]code.Mark{2: first}, Forget: map[uint64]Forgotten{1: {5, 1}}})
	write(t, s, Change{Code: map[uint64]code.Mark{2: {Read: true}}, Close: []uint64{1}, Remove: []uint64{5}, Forget: map[uint64]Forgotten{1: {2, 6}}})
	c := stored(t, s, 2)
	equal(t, "window", idsOf(c), []uint64{4, 2})
	equal(t, "code", c.Headers[1].Code, first)
	equal(t, "forgotten", c.Forgotten, map[uint64]Forgotten{1: {5, 6}})
	equal(t, "failures of a closed record", s.Failures(1), nil)
	equal(t, "lists", listsOf(s, 3, 4), map[uint64][]result.TestKey{3: testsOf(3)})

	known := record(6, "b", "")
	known.Tests = nil // The list is there, so it is not asked for.
	write(t, s, Change{Add: []Record{known}, RemoveBefore: map[string]result.Instant{"a": 9}})
	equal(t, "records", idsOf(stored(t, s, 9)), []uint64{6, 2})
	equal(t, "problems", s.Problems(), nil)
}

func TestFreshness(t *testing.T) {
	s := Open(t.TempDir(), project)
	other := Open(s.dir, project)
	expect := func(after string, fresh, overtaken bool) {
		t.Helper()
		equal(t, "overtaken after "+after, len(s.Overtaken()) > 0, overtaken)
		if overtaken {
			<-s.Overtaken()
		}
		equal(t, "fresh after "+after, []bool{isFresh(s, 5), isFresh(s, 5)}, []bool{fresh, false})
	}
	isFresh(s, 4)
	expect("a wider window", true, false)
	for id := range uint64(20) {
		s.Write(Change{Add: []Record{record(100+id, "a", "")}})
		expect("our queued write", false, false)
	}
	flush(t, s)
	expect("our write", false, false)
	other.Keep("index", []byte("x"))
	flush(t, other)
	expect("another's blob", false, false)
	add(t, other, record(2, "a", ""))
	expect("another's write", true, false)
	add(t, other, record(3, "a", ""))
	add(t, s, record(4, "a", ""))
	expect("another's write and ours", true, true)
	add(t, s, record(4, "a", ""))
	expect("a lost Add", true, true)
	write(t, s, Change{Code: map[uint64]code.Mark{4: {Read: true, Version: 1}}})
	expect("a first Code", false, false)
	write(t, s, Change{Code: map[uint64]code.Mark{4: {Read: true, Version: 2}}})
	expect("a lost Code", true, true)
	if err := os.RemoveAll(s.dir); err != nil {
		t.Fatal(err)
	}
	expect("the folder was deleted", true, false)
	add(t, s, record(5, "a", ""))
	equal(t, "records", idsOf(stored(t, s, 5)), []uint64{5})
}

func TestKeptBlobs(t *testing.T) {
	s := Open(t.TempDir(), project)
	s.Keep("root/a", []byte("1"))
	s.Keep("root/b", []byte("2"))
	s.Keep("index", []byte("3"))
	flush(t, s)
	lock, err := lockWriters(s.path)
	if err != nil {
		t.Fatal(err)
	}
	s.Drop("root/")
	s.Keep("root/b", []byte("4"))
	values := func() []string {
		return []string{string(s.Kept("root/a")), string(s.Kept("root/b")), string(s.Kept("index"))}
	}
	equal(t, "queued", values(), []string{"", "4", "3"})
	if s.Flush(time.Millisecond) == nil {
		t.Error("Flush did not say that it gave up")
	}
	lock.Close()
	flush(t, s)
	equal(t, "stored", values(), []string{"", "4", "3"})
}
