package history

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
)

// header is of a file whose run began some milliseconds after a whole second, and took one second.
func header(report string, milliseconds time.Duration, change ...func(*store.Header)) *Record {
	start := result.Instant(1_700_000_000e6).Add(milliseconds * time.Millisecond)
	h := store.Header{Report: report, Format: "junit", Naming: result.PytestDotted, Start: start, Order: start, Written: start.Add(time.Second), Elapsed: time.Second}
	if h.Content = xxhash.Sum64String(report); strings.HasSuffix(report, ".json") {
		h.Naming, h.Format = result.PytestPath, "pytest-html-reporter"
	}
	for _, apply := range change {
		apply(&h)
	}
	return &Record{Header: h}
}

func TestMatchingFilesIntoRuns(t *testing.T) {
	wholeSecond := func(h *store.Header) { h.Start -= h.Start % 1e6 }
	failing := func(h *store.Header) { h.Failing = 1 }
	foreign := func(h *store.Header) { h.Naming = result.Foreign }
	copied := func(h *store.Header) { h.Content = 1 }
	in := func(rootdir string, total int) func(*store.Header) {
		return func(h *store.Header) { h.Rootdir, h.Total = rootdir, total }
	}
	for name, c := range map[string]struct {
		records []*Record
		want    string
	}{
		"JSON and XML":        {[]*Record{header("a.json", 1), header("a.xml", 20)}, "a.xml+a.json"},
		"one after the other": {[]*Record{header("a.json", 1), header("a.xml", 400)}, "a.json a.xml"},
		"the plugin's XML":    {[]*Record{header("a.json", 900), header("a.xml", 900, wholeSecond)}, "a.xml+a.json"},
		"and pytest's too":    {[]*Record{header("a.json", 900), header("a.xml", 900, wholeSecond), header("b.xml", 890)}, "b.xml+a.xml+a.json"},
		"the next second's":   {[]*Record{header("a.json", 1900), header("a.xml", 100, wholeSecond)}, "a.json a.xml"},
		"a copy":              {[]*Record{header("a.xml", 1, copied), header("b.xml", 1, copied)}, "a.xml+b.xml"},
		"two environments":    {[]*Record{header("311.xml", 1), header("312.xml", 2)}, "311.xml 312.xml"},
		"two, to the second":  {[]*Record{header("311.xml", 0, copied), header("312.xml", 0, copied)}, "311.xml 312.xml"},
		"two packages":        {[]*Record{header("a.json", 1, in("a", 3)), header("b.xml", 2, in("b", 4))}, "a.json b.xml"},
		"a failure to lose":   {[]*Record{header("a.json", 1, failing), header("b.xml", 2)}, "a.json b.xml"},
		"another runner":      {[]*Record{header("go.xml", 1, foreign), header("py.xml", 2)}, "go.xml py.xml"},
		"two environments, each in two formats": {
			[]*Record{header("py311/out.json", 1), header("junit-py312.xml", 2), header("py312/out.json", 3), header("junit-py311.xml", 4)},
			"junit-py311.xml+py311/out.json junit-py312.xml+py312/out.json",
		},
	} {
		var got []string
		for _, run := range matchFiles(c.records) {
			var reports []string
			for _, record := range run.Records {
				reports = append(reports, record.Report)
			}
			got = append(got, strings.Join(reports, "+"))
		}
		if slices.Sort(got); strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestSeries(t *testing.T) {
	named := func(environment string) func(*store.Header) {
		return func(h *store.Header) { h.Environment = environment }
	}
	runs := matchFiles([]*Record{
		header("/a.xml", 1), header("/shard-1.xml", 1001), header("/shard-2.xml", 2001),
		header("/a.xml", 3001), header("/a.json", 3002), header("/a.json", 4001),
		header("/b.xml", 5001, named("py311")), header("/b.xml", 6001, named("py312")), header("/c.xml", 7001, named("py311")),
	})
	if got, want := numberSeries(runs, "/"), []int{0, 1, 1, 0, 0, 5, 6, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
