package main

import (
	"testing"

	"pytest-report-lsp/cmd/bench/workload"
	"pytest-report-lsp/server/fakeeditor"
)

func TestAWrongResultIsNeverTimed(t *testing.T) {
	mark := func(line int, message string) fakeeditor.Diagnostic {
		return fakeeditor.Diagnostic{Range: fakeeditor.Range{Start: fakeeditor.Position{Line: line}}, Severity: fakeeditor.Error, Message: message}
	}
	failures := []workload.Case{{Line: 5}, {Line: 5}, {Line: 11}}
	for name, test := range map[string]struct {
		marks []fakeeditor.Diagnostic
		right bool
	}{
		"cases share a mark": {[]fakeeditor.Diagnostic{mark(5, "[a] x"), mark(11, "[b] y")}, true},
		"none":               {nil, false},
		"one is misplaced":   {[]fakeeditor.Diagnostic{mark(5, "[a] x"), mark(12, "[b] y")}, false},
		"one has no badge":   {[]fakeeditor.Diagnostic{mark(5, "[a] x"), mark(11, "y")}, false},
		"too many":           {[]fakeeditor.Diagnostic{mark(5, "[a]"), mark(5, "[a]"), mark(11, "[b]"), mark(11, "[b]")}, false},
	} {
		if err := checkFile(test.marks, failures, true, false); (err == nil) != test.right {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestASummaryTellsEachRunFromTheLast(t *testing.T) {
	b := &bench{workloads: t.TempDir()}
	w, err := b.prepare(plan{name: "w", shape: workload.Shape{Tests: 50, Builds: 2, AllFail: true}})
	if err != nil {
		t.Fatal(err)
	}
	for range 3 {
		before := w.summary()
		if err := w.runTests(); err != nil || w.summary() == before {
			t.Fatalf("still %+v; %v", before, err)
		}
	}
}

func TestPercentile(t *testing.T) {
	samples := make([]int, 200)
	for i := range samples {
		samples[i] = 200 - i
	}
	if p99, middle := percentile(samples, 99), median([]int{9, 1, 4}); p99 != 198 || middle != 4 {
		t.Errorf("p99 = %d, median = %d", p99, middle)
	}
}
