package terminal

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

const maxCandidatesListed = 10

// TestID is a test's pytest node id, or its like for another runner.
func TestID(v *view.View, test *snapshot.Test) string {
	return view.Join("::", v.SuiteLabel(test), view.Name(v.Place(test).Class), view.Name(test.Name))
}

// PickTests finds what a person means by a test's id, or by its end: one case,
// or with no parameter id, every case of one function.
func PickTests(v *view.View, name string) (tests []*snapshot.Test, err error) {
	var functions []string
	for _, test := range v.Tests {
		own := view.Name(test.Name)
		if !strings.HasSuffix(name, own) && !strings.HasSuffix(name, result.Function(own)) {
			continue
		}
		id := TestID(v, test)
		function := strings.TrimSuffix(id, own) + result.Function(own)
		if endsWith(id, name) || endsWith(function, name) {
			tests, functions = append(tests, test), append(functions, function)
		}
	}
	slices.Sort(functions)
	switch functions = slices.Compact(functions); len(functions) {
	case 0:
		return nil, fmt.Errorf("no test is named %s", name)
	case 1:
		return tests, nil
	}
	heading := fmt.Sprintf("%d tests are named %s; give more of the id:", len(functions), name)
	return nil, errors.New(heading + "\n  " + strings.Join(functions[:min(len(functions), maxCandidatesListed)], "\n  "))
}

func endsWith(id, end string) bool {
	start, found := strings.CutSuffix(id, end)
	return found && (start == "" || strings.HasSuffix(start, "::") || strings.HasSuffix(start, "/"))
}
