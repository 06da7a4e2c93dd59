package identify

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// Merge lists the tests of several reports, with a test that two of them have listed once.
func Merge(reports []*snapshot.Report, finder *locate.Finder) []*snapshot.Test {
	total := 0
	for _, report := range reports {
		total += len(report.Tests)
	}
	tests := make([]*snapshot.Test, 0, total)
	for _, report := range reports {
		for i := range report.Tests {
			tests = append(tests, &report.Tests[i])
		}
	}
	if len(reports) < 2 {
		return tests
	}
	listed := len(tests)
	for _, report := range reports {
		for i := range report.Earlier {
			tests = append(tests, &report.Earlier[i])
		}
	}
	functions := sync.OnceValue(func() map[function]int { return countFunctions(reports) })
	for _, group := range namesakes(tests) {
		for _, same := range cluster(tests, group, finder, functions) {
			if len(same) == 1 {
				continue
			}
			slices.Sort(same)
			sightings := make([]*snapshot.Test, len(same))
			for i, index := range same {
				sightings[i], tests[index] = tests[index], nil
			}
			tests[same[0]] = reconcile(sightings)
		}
	}
	dropMended(tests)
	return slices.DeleteFunc(tests[:listed], func(t *snapshot.Test) bool {
		return t == nil || t.Presence == snapshot.Absent && t.Verdict == history.NoVerdict
	})
}

// function is a test's name without its parameter id, in one report.
type function struct {
	report     *snapshot.Report
	file, name string
}

func functionOf(test *snapshot.Test) function {
	return function{test.Report, test.Target.File, result.Function(test.Name)}
}

// countFunctions counts each function's records in the reports' current runs.
func countFunctions(reports []*snapshot.Report) map[function]int {
	counts := map[function]int{}
	for _, report := range reports {
		for i := range report.Tests {
			if test := &report.Tests[i]; test.Presence == snapshot.InRun {
				counts[functionOf(test)]++
			}
		}
	}
	return counts
}

// namesakes groups the indexes of tests that have one name in one file, where
// several reports have that file.
func namesakes(tests []*snapshot.Test) (groups [][]int) {
	homes := make([]string, len(tests))
	owners := map[string]*snapshot.Report{} // nil for a home that reports share
	for i, test := range tests {
		if before := tests[max(i, 1)-1]; i > 0 && before.Report == test.Report && before.Suite == test.Suite &&
			before.Target.Python == test.Target.Python && before.Target.File == test.Target.File {
			homes[i] = homes[i-1]
			continue
		}
		homes[i] = homeOf(test)
		if owner, known := owners[homes[i]]; !known {
			owners[homes[i]] = test.Report
		} else if owner != test.Report {
			owners[homes[i]] = nil
		}
	}
	numbers := map[[2]string]int{}
	for i, test := range tests {
		if owners[homes[i]] != nil {
			continue
		}
		key := [2]string{homes[i], test.Name}
		number, known := numbers[key]
		if !known {
			number, numbers[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[number] = append(groups[number], i)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}

// homeOf is a test's file or, failing that, its suite in a form that all formats share.
func homeOf(test *snapshot.Test) string {
	if test.Target.Python {
		return test.Target.File
	}
	if !test.Report.Pytest {
		return test.Report.Scope + "\x00" + test.Suite
	}
	parts := strings.FieldsFunc(strings.TrimSuffix(test.Suite, ".py"), func(r rune) bool { return r == '.' || r == '/' })
	for len(parts) > 1 && unicode.IsUpper(rune(parts[len(parts)-1][0])) {
		parts = parts[:len(parts)-1]
	}
	return "\x00\x00" + strings.Join(parts, ".")
}
