package identify

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// maxScanned bounds the tests of one name that a result is compared with, when its class does not lead to one.
const maxScanned = 1000

// clustering sorts the results of one name, given as indexes into tests, by the test that they are of.
type clustering struct {
	tests     []*snapshot.Test
	finder    *locate.Finder
	clusters  [][]int
	records   map[*snapshot.Report]int
	texts     map[int]errorText
	later     map[int]int // how many known tests have a later result
	functions func() map[function]int
}

// cluster splits namesakes into tests. Those whose class is known go first, for the others to join.
func cluster(tests []*snapshot.Test, group []int, finder *locate.Finder, functions func() map[function]int) [][]int {
	slices.SortStableFunc(group, func(a, b int) int { return int(tests[b].Target.Certainty) - int(tests[a].Target.Certainty) })
	c := clustering{
		tests: tests, finder: finder, functions: functions,
		records: map[*snapshot.Report]int{}, texts: map[int]errorText{}, later: map[int]int{},
	}
	for _, index := range group {
		c.records[tests[index].Report]++
	}
	byClass := map[string]int{}
	for _, index := range group {
		target := tests[index].Target
		best, bestScore := -1, different
		if i, known := byClass[target.Class]; known && target.Certainty != locate.Unknown {
			best, bestScore = i, c.score(c.clusters[i], index)
		}
		// One whose class is known can join no other, and one that fits its likely class needs no other.
		if target.Certainty < locate.Sole && bestScore < inOneRun+sameErrorAndLikelyClass {
			for i, members := range c.clusters[:min(len(c.clusters), maxScanned)] {
				if score := c.score(members, index); score > bestScore {
					best, bestScore = i, score
				}
			}
		}
		if bestScore == different {
			byClass[target.Class], c.clusters = len(c.clusters), append(c.clusters, []int{index})
		} else {
			c.clusters[best] = append(c.clusters[best], index)
		}
	}
	return c.clusters
}

// score is how likely a result is of the test that a cluster stands for.
func (c *clustering) score(members []int, index int) int {
	test := c.tests[index]
	fromItsReport := func(m int) bool { return c.tests[m].Report == test.Report }
	fromItsRun := func(m int) bool { return startedTogether(c.tests[m].When(), test.When()) }
	// Another report of the same run can name a twin's class, even that of one its own report carries.
	nameable := test.Target.Python && test.Target.Certainty < locate.Sole && (!test.Twin || !test.Target.Clues.Shared)
	if i := slices.IndexFunc(members, fromItsRun); i >= 0 && nameable &&
		!slices.ContainsFunc(members, func(m int) bool { return fromItsReport(m) && fromItsRun(m) }) {
		if score := c.likeness(members[i], index); score > unsure {
			return inOneRun + score
		}
	}
	if slices.ContainsFunc(members, fromItsReport) {
		return different
	}
	score := c.likeness(members[0], index)
	guess := score == unsure || test.Twin && score != different && score != sameClass && !hasLikelyClassOf(test, c.tests[members[0]])
	if guess && !c.mayStandFor(index, members[0]) {
		return different
	}
	return score
}

// mayStandFor reports whether nothing is lost if a result is taken for a member's
// test by mistake: a newer run has every test of the name, or they all have later results.
func (c *clustering) mayStandFor(index, member int) bool {
	test := c.tests[index]
	file := c.finder.File(test.Target.File)
	if file == nil || !test.Target.Python {
		return true
	}
	namesakes, ran := len(c.finder.Definitions(file, result.Function(test.Name), 1)), c.records[test.Report]
	if test.Twin {
		ran = test.Target.Clues.Twins
	}
	if hasLikelyClassOf(test, c.tests[member]) && test.Status.Passing() && hadRun(test, c.tests[member]) {
		return true // Its own report took it for that failure's mending.
	}
	// Classes can give one function different parameter ids, so that no name comes from them all.
	ranAll := ran >= namesakes || ran >= c.records[c.tests[member].Report] && c.functions()[functionOf(test)] >= namesakes
	if ranAll && (!test.Twin || test.Presence == snapshot.InRun && test.When().After(c.tests[member].When())) {
		return true
	}
	if _, known := c.later[index]; !known {
		c.later[index] = 0
		for _, members := range c.clusters {
			if slices.ContainsFunc(members, func(m int) bool {
				return c.tests[m].Target.Certainty >= locate.Sole && c.tests[m].When().Sub(test.When()) > sameStart
			}) {
				c.later[index]++
			}
		}
	}
	return c.later[index] >= namesakes
}

func (c *clustering) text(index int) errorText {
	if _, known := c.texts[index]; !known {
		c.texts[index] = errorTextOf(c.tests[index])
	}
	return c.texts[index]
}

func hasLikelyClassOf(test, other *snapshot.Test) bool {
	return test.Target.Certainty == locate.Likely && test.Target.Class == other.Target.Class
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
	inOneRun // added to any of those
)

func (c *clustering) likeness(member, index int) int {
	a, b := c.tests[member], c.tests[index]
	likely := hasLikelyClassOf(b, a)
	switch {
	case a.Target.File != b.Target.File && a.Target.File != "" && b.Target.File != "":
		return different
	case mayBeOfTwoProjects(a, b):
		return different
	case a.Target.Certainty >= locate.Sole && b.Target.Certainty >= locate.Sole:
		if a.Target.Class != b.Target.Class {
			return different
		}
		return sameClass
	case side(a) != side(b):
		return unsure
	case a.Status.Failing() && c.text(member).shares(c.text(index)):
		if likely {
			return sameErrorAndLikelyClass
		}
		return sameError
	case likely:
		return sameLikelyClass
	}
	return sameOutcome
}

// mayBeOfTwoProjects holds apart namesakes whose files are guessed or unknown, so that one cannot clear the other.
func mayBeOfTwoProjects(a, b *snapshot.Test) bool {
	isGuess := func(t *snapshot.Test) bool { return t.Target.Clues != nil && len(t.Target.Clues.Rivals) > 0 }
	switch {
	case isGuess(a) || isGuess(b):
		return !isOneRunInTwoFormats(a, b)
	case a.Target.File != "" && b.Target.File != "":
		return false
	case a.Report.Pytest:
		return a.When().Sub(b.When()).Abs() > sameRun
	}
	// Other runners give a file for failures only. A pass counts against one if its report is in the same project.
	if b.Status.Failing() {
		a, b = b, a
	}
	if !a.Status.Failing() || b.Status.Failing() {
		return false
	}
	project := filepath.Dir(a.Report.Path)
	for a.Target.File != "" && !disk.Within(project, a.Target.File) && project != filepath.Dir(project) {
		project = filepath.Dir(project)
	}
	return !disk.Within(project, b.Report.Path)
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
