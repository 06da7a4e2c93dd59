package identify

import (
	"slices"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// maxScanned bounds the tests of one name that a result is compared with, when its class does not lead to one.
const maxScanned = 1000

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
	for _, group := range namesakes(tests) {
		for _, same := range cluster(tests, group, finder) {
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

// cluster splits namesakes into tests. Those whose class is known go first, for the others to join.
func cluster(tests []*snapshot.Test, group []int, finder *locate.Finder) (clusters [][]int) {
	slices.SortStableFunc(group, func(a, b int) int { return int(tests[b].Target.Certainty) - int(tests[a].Target.Certainty) })
	records, texts := map[*snapshot.Report]int{}, make(map[int]errorText, len(group))
	for _, index := range group {
		records[tests[index].Report]++
	}
	textOf := func(index int) errorText {
		if _, known := texts[index]; !known {
			texts[index] = errorTextOf(tests[index])
		}
		return texts[index]
	}
	score := func(members []int, index int) int {
		test := tests[index]
		if slices.ContainsFunc(members, func(m int) bool { return tests[m].Report == test.Report }) {
			return different
		}
		score := likeness(tests[members[0]], test, func() bool { return textOf(members[0]).shares(textOf(index)) })
		if score == unsure && !ranAll(test, records[test.Report], finder) {
			return different
		}
		return score
	}
	byClass := map[string]int{}
	for _, index := range group {
		target := tests[index].Target
		best, bestScore := -1, different
		if i, known := byClass[target.Class]; known && target.Certainty != locate.Unknown {
			best, bestScore = i, score(clusters[i], index)
		}
		// One whose class is known can join no other, and one that fits its likely class needs no other.
		if target.Certainty < locate.Sole && bestScore < sameErrorAndLikelyClass {
			for i, members := range clusters[:min(len(clusters), maxScanned)] {
				if score := score(members, index); score > bestScore {
					best, bestScore = i, score
				}
			}
		}
		if bestScore == different {
			byClass[target.Class], clusters = len(clusters), append(clusters, []int{index})
		} else {
			clusters[best] = append(clusters[best], index)
		}
	}
	return clusters
}

// How likely two namesakes are one test.
const (
	different = iota
	unsure
	sameOutcome
	sameLikelyClass
	sameError
	sameErrorAndLikelyClass
	sameClass
)

func likeness(a, b *snapshot.Test, sharesError func() bool) int {
	likely := b.Target.Certainty == locate.Likely && a.Target.Class == b.Target.Class
	switch {
	case a.Target.File != b.Target.File && a.Target.File != "" && b.Target.File != "":
		return different
	case a.Target.Certainty >= locate.Sole && b.Target.Certainty >= locate.Sole:
		if a.Target.Class != b.Target.Class {
			return different
		}
		return sameClass
	case a.Report.Pytest && a.Target.File == "" && a.When().Sub(b.When()).Abs() > sameRun:
		// With no file to go by, these may be of two projects.
		return different
	case side(a) != side(b):
		return unsure
	case a.Status.Failing() && sharesError():
		if likely {
			return sameErrorAndLikelyClass
		}
		return sameError
	case likely:
		return sameLikelyClass
	}
	return sameOutcome
}

// ranAll reports whether a test's run had every test of that name, so that it speaks for any of them.
func ranAll(test *snapshot.Test, records int, finder *locate.Finder) bool {
	file := finder.File(test.Target.File)
	return file == nil || !test.Target.Python || records >= len(finder.Definitions(file, result.Function(test.Name), 1))
}

func side(test *snapshot.Test) byte { return history.OutcomeOf(test.Case).Letter() }

// errorText is a message without colours, and its first line.
type errorText struct{ whole, head string }

func errorTextOf(test *snapshot.Test) errorText {
	whole := result.Plain(test.Message)
	head, _, _ := strings.Cut(strings.TrimSpace(whole), "\n")
	return errorText{whole, strings.TrimSpace(strings.TrimPrefix(head, "E "))}
}

// shares reports whether the longer message holds the first line of the shorter.
func (e errorText) shares(other errorText) bool {
	if len(e.whole) > len(other.whole) {
		e, other = other, e
	}
	return e.head != "" && strings.Contains(other.whole, e.head)
}
