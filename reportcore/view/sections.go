package view

import (
	"slices"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// Sections are the tests that a summary lists, each in report order.
type Sections struct {
	Failing [][]*snapshot.Test // by suite
	Carried []*snapshot.Test
	Flaky   []*snapshot.Test // failing now or not
	Fixed   []*snapshot.Test
}

// Sections sorts the notable tests.
func (v *View) Sections() (sections Sections) {
	suites := map[string]int{}
	for _, test := range v.Notable {
		switch {
		case test.Presence == snapshot.Carried:
			sections.Carried = append(sections.Carried, test)
		case test.Status.Failing():
			i, known := suites[v.SuiteLabel(test)]
			if !known {
				i = len(suites)
				suites[v.SuiteLabel(test)] = i
				sections.Failing = append(sections.Failing, nil)
			}
			sections.Failing[i] = append(sections.Failing[i], test)
		}
		if test.Verdict == judge.Flaky {
			sections.Flaky = append(sections.Flaky, test)
		}
	}
	candidates := v.Notable
	if v.HasBaseline {
		candidates = v.Tests // With no failure in its own history, a fixed test is not notable.
	}
	sections.Fixed = slices.DeleteFunc(slices.Clone(candidates), func(test *snapshot.Test) bool {
		return !v.isFixed(test)
	})
	return sections
}

// SuiteLabel is a test's file or, failing that, its suite or its report.
func (v *View) SuiteLabel(test *snapshot.Test) string {
	switch {
	// With no language, only failures have a file, which would part them from their passing neighbours.
	case test.Target.File != "" && test.Target.Language != "":
		return Name(v.Relative(test.Target.File))
	case test.Suite != "":
		return Name(test.Suite)
	}
	return Name(test.Report.Label)
}

// Others are the tests that no section lists.
func (v *View) Others() (others []*snapshot.Test) {
	for _, test := range v.Tests {
		if !test.Status.Failing() && test.Verdict != judge.Flaky && !v.isFixed(test) {
			others = append(others, test)
		}
	}
	return others
}

// isFixed reports whether a test passes that failed in the baseline if there is one, else in its last run.
func (v *View) isFixed(test *snapshot.Test) bool {
	if v.HasBaseline {
		return v.Differences[test] == snapshot.Fixed
	}
	return test.Verdict == judge.Fixed
}
