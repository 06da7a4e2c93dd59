package store

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/result"
)

func TestFailuresAreBounded(t *testing.T) {
	long := "first" + strings.Repeat("é", maxMessage) + "last"
	extra := &result.Extra{Headline: long, Output: long, Actual: long, Expected: long, Time: time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC)}
	r := record(1, "a", "x")
	for i := range 70 {
		r.Failures[i] = Failure{Message: long, Extra: extra}
	}
	s := Open(t.TempDir(), project)
	add(t, s, r)
	kept := s.Failures(1)
	for at, limit := range map[int]int{0: maxMessage, 14: maxMessage, 17: maxShortMessage, 69: maxShortMessage} {
		message := kept[at].Message
		if len(message) > limit || len(message) < limit-10 || !strings.HasPrefix(message, "first") || !strings.HasSuffix(message, "last") ||
			len(kept[at].Extra.Headline) > maxHeadline || kept[at].Extra.Size() > maxHeadline+3*limit {
			t.Errorf("failure %d has %d bytes, with a limit of %d", at, len(message), limit)
		}
	}
	if r.Failures[0].Message != long || extra.Headline != long || extra.Time.IsZero() {
		t.Error("the caller's failures were changed")
	}
}

func FuzzBlobs(f *testing.F) {
	r, err := encodeRow(record(1, "a", "").Header)
	must(f, err)
	f.Add(r.header[:len(r.header)-4])
	f.Add(encodeList(testsOf(12)))
	f.Add(pack("name", []byte("text text text")))
	f.Add([]byte(`{"1":{"message":"m","nanoseconds":5,"extra":{"line":2}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if tests, err := decodeList(data, nil); err == nil {
			if again, err := decodeList(encodeList(tests), nil); err != nil || !slices.Equal(again, tests) {
				t.Fatalf("%v became %v: %v", tests, again, err)
			}
		}
		if again, err := unpack("name", pack("name", data)); err != nil || !slices.Equal(again, data) {
			t.Fatalf("%q became %q: %v", data, again, err)
		}
		_, _ = unpack("name", data)
		_ = decodeJSON(data, &Failures{})
		r := row{}
		r.header = seal(r.key(), slices.Clone(data))
		_, _ = r.decode()
		_, _ = (&oldBuild{Results: data}).run(make([]result.Case, 3))
		_, _ = oldMark(string(data), []result.Case{{Suite: "a", Name: "b"}})
	})
}

func storeOfRuns(b *testing.B, runs, tests int) *Store {
	s, list := Open(b.TempDir(), project), testsOf(tests)
	records := make([]Record, runs)
	for i := range records {
		records[i] = record(uint64(1+i), "report/output.json", "")
		records[i].Tests, records[i].Outcomes = func() []result.TestKey { return list }, slices.Repeat([]result.Outcome{1}, tests)
	}
	add(b, s, records...)
	return s
}

func benchmarkWarmStart(b *testing.B, runs int) {
	dir := storeOfRuns(b, runs, 10_000).dir
	for b.Loop() {
		s := Open(dir, project)
		c, _ := s.Read(50)
		loaded := len(s.Outcomes(idsOf(c)))
		s.Lists([]uint64{3}, func(_ uint64, tests []result.TestKey) { loaded += len(tests) })
		if loaded != 10_050 {
			b.Fatal(loaded)
		}
	}
}

func BenchmarkWarmStart(b *testing.B)            { benchmarkWarmStart(b, 50) }
func BenchmarkWarmStartLongHistory(b *testing.B) { benchmarkWarmStart(b, 10_000) }

func BenchmarkReadWithNoNews(b *testing.B) {
	s := storeOfRuns(b, 50, 10_000)
	for b.Loop() {
		s.Read(50)
	}
}

func BenchmarkWrite(b *testing.B) {
	s, id := storeOfRuns(b, 50, 10_000), uint64(100)
	for b.Loop() {
		id++
		add(b, s, record(id, "report/output.json", "boom"))
	}
}
