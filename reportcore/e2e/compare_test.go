//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/view"
)

// pair is a failure as it is shown, and as it happened.
type pair struct {
	view.Row
	truth truth
}

func (p pair) String() string {
	return fmt.Sprintf("%s is at line %d; shown %s at %s:%d, class %q, candidates %v", p.truth.ID, p.truth.Line, p.Placement, p.File, p.Line, p.Class, p.Candidates)
}

// compare fails unless every failure is shown once, in its own file, every exact
// placement is right, and every ambiguous one includes the truth.
func compare(t *testing.T, rows []view.Row, truths []truth) (pairs []pair) {
	t.Helper()
	waiting := map[[2]string][]truth{}
	for _, truth := range truths {
		if key := [2]string{truth.Path, truth.Name}; truth.failed() {
			waiting[key] = append(waiting[key], truth)
		}
	}
	for _, row := range rows {
		if !failing(row) {
			continue
		}
		key := [2]string{row.Path, row.Name}
		sameName := waiting[key]
		if len(sameName) == 0 {
			t.Errorf("%s::%s is shown as failing in %q, and did not", row.Suite, row.Name, row.File)
			continue
		}
		i := whichOf(sameName, row)
		p := pair{row, sameName[i]}
		pairs, waiting[key] = append(pairs, p), slices.Delete(sameName, i, i+1)
		if p.Placement == locate.Exact && (p.Line != p.truth.Line || p.Class != p.truth.Class) ||
			p.Placement == locate.Ambiguous && !slices.Contains(p.Candidates, p.truth.Line) {
			t.Errorf("wrong: %v", p)
		}
	}
	for _, sameName := range waiting {
		for _, truth := range sameName {
			t.Errorf("%s failed, and is not shown", truth.ID)
		}
	}
	return pairs
}

// whichOf finds the test that a row's record came from. XML and report logs name its class.
// The plugin lists tests of one name in collection order, and those with one error can change places.
func whichOf(sameName []truth, row view.Row) int {
	best := 0
	for i, truth := range sameName {
		dotted := strings.TrimSuffix(truth.Path[strings.LastIndexByte(truth.Path, '/')+1:], ".py") + "." + strings.ReplaceAll(truth.Class, "::", ".")
		if strings.HasSuffix(row.Suite, strings.TrimSuffix(dotted, ".")) || strings.HasSuffix(row.Report, ".jsonl") && row.Class == truth.Class {
			return i
		}
		if row.Placement == locate.Exact && row.Class == truth.Class && (slices.Equal(truth.Errors, sameName[0].Errors) || showsError(row, truth)) {
			best = i
		}
	}
	return best
}

// showsError reports whether a snippet is the exception that ended the test.
func showsError(row view.Row, truth truth) bool {
	bare := func(text string) string {
		return strings.Join(strings.Fields(strings.TrimPrefix(strings.TrimSuffix(text, "…"), "AssertionError: ")), " ")
	}
	// Addresses and module paths are no part of what a reader needs.
	want, got := bare(truth.Errors[0]), bare(row.Snippet)
	return got != "" && (strings.HasSuffix(want, got) || strings.HasPrefix(want, got) && strings.HasSuffix(row.Snippet, "…") ||
		strings.HasSuffix(want, ":") && strings.HasPrefix(got, want))
}
