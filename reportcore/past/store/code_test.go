package store

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/clock"
)

// BenchmarkReadingCode reads a large checkout for a new run, until the store has everything.
func BenchmarkReadingCode(b *testing.B) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	text, err := os.ReadFile("store.go")
	check(err)
	project, edits := b.TempDir(), 0
	write := func(i int) {
		path := filepath.Join(project, fmt.Sprintf("pkg%d/part%d/file%d.py", i/200, i/10, i))
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		edits++
		check(os.WriteFile(path, fmt.Appendf(nil, "%d %s", edits, text), 0o600))
	}
	for i := range 15_000 {
		write(i)
	}
	var kept *Store
	var reader *code.Reader
	read := func() {
		now := result.At(clock.Now().Add(time.Second))
		runs := []code.Session{{Start: now, End: now}}
		reader.Read(b.Context(), code.Known{Runs: runs, Unread: runs, KeepText: true})
		check(kept.Flush(time.Minute))
	}
	for _, c := range []struct {
		name    string
		prepare func()
	}{
		{"first", func() { kept = Open(b.TempDir(), project); reader = code.NewReader(project, kept) }},
		{"known", func() {}},
		{"edited", func() { write(0) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.prepare()
				read()
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-held")
		})
	}
}
