package view

import (
	"math"
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// WithFailingCases is a test, then the other cases of its def that fail.
func (v *View) WithFailingCases(test *snapshot.Test) []*snapshot.Test {
	tests := []*snapshot.Test{test}
	if sites := v.Place(test).Sites; len(sites) > 0 {
		for _, other := range v.OnLine(sites[0].File.Path, sites[0].Line) {
			if other.Status.Failing() && other.ID() != test.ID() && result.Function(other.Name) == result.Function(test.Name) {
				tests = append(tests, other.Test)
			}
		}
	}
	return tests
}

// FailureDocument is all that is known of the tests with some IDs, as a Markdown file in a folder.
func (v *View) FailureDocument(folder string, ids []string) string {
	notable := map[string]*snapshot.Test{}
	for _, test := range v.Notable {
		notable[test.ID()] = test
	}
	var tests []*snapshot.Test
	for i, id := range ids {
		test := notable[id]
		if test == nil && i == 0 { // The test that was asked for stays in the document once it passes.
			test = v.Find(id)
		}
		if test != nil && test.Presence != snapshot.Overruled {
			tests = append(tests, test)
		}
	}
	if len(tests) == 0 {
		return "This test is no longer in the results.\n"
	}
	out := document{folder: folder}
	if len(tests) > 1 {
		out.WriteString("# " + Count(len(tests), "test") + "\n\n")
		for _, test := range tests {
			out.WriteString(v.testEntry(&out, test))
		}
		out.WriteString("\n")
	}
	d := detail{markdown: true, room: math.MaxInt, links: &out, shown: shown{}}
	for _, test := range tests[:min(len(tests), maxHoverCases)] {
		out.WriteString("## " + v.describe(Placed{test, v.Place(test)}, d) + "\n")
	}
	return out.withTargets()
}

// FailureText is the same as plain text, the failing cases first.
func (v *View) FailureText(tests []*snapshot.Test) string {
	var parts []string
	d := detail{room: math.MaxInt, shown: shown{}}
	byUrgency := func(a, b *snapshot.Test) int { return urgency(b) - urgency(a) }
	for _, test := range slices.SortedStableFunc(slices.Values(tests), byUrgency) {
		parts = append(parts, v.describe(Placed{test, v.Place(test)}, d))
	}
	return Join("\n", parts...)
}
