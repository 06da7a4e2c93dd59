//go:build e2e

package e2e

import (
	"fmt"
	"slices"
)

// level is how loudly a test is shown as failing.
type level int

const (
	notShown  level = iota
	asGone          // Information
	asCarried       // Warning
	asFailing       // Error, and counted by --exit-code
)

func (l level) String() string { return [...]string{"not shown", "gone", "carried", "failing"}[l] }

// span is the levels that are right for a test. It is one level wherever the rules decide.
type span struct{ least, most level }

func (s span) String() string {
	if s.least == s.most {
		return s.least.String()
	}
	return fmt.Sprintf("from %v to %v", s.least, s.most)
}

// outcome is what one test really did in one run.
type outcome struct {
	failed, skipped bool
	// A run with no report proves only what entered or left lastfailed. It leaves no trace of
	// a listed test that failed again, or of an unlisted one that passed, and its skips look
	// like passes. The model accepts an unproven outcome both counted and left out.
	proven bool
}

// modelRun is one pytest session.
type modelRun struct {
	series      string
	reports     []string // none for plain pytest
	code        string
	defined     []string // the ids of the tests in that code
	outcomes    map[string]outcome
	interrupted bool
}

// model works out what must be shown from node ids and the true outcomes alone.
type model struct {
	runs      []modelRun
	forgotten map[string]int // by test, how many runs there were when it was last forgotten
}

func (m *model) last() modelRun { return m.runs[len(m.runs)-1] }

// expect returns the levels that are right for a test, which may be gone from the source.
func (m *model) expect(id string, defined bool) (all span) {
	for _, series := range allSeries {
		one := m.standing(id, series.name)
		all = span{max(all.least, one.least), max(all.most, one.most)}
	}
	switch last := m.last(); {
	case defined:
		return all
	case !slices.Contains(last.defined, id):
		return span{}
	case last.outcomes[id].failed && last.outcomes[id].proven:
		return span{min(all.least, asGone), min(all.most, asGone)}
	}
	return span{notShown, min(all.most, asGone)}
}

// standing follows a test's failure in one series through the runs.
func (m *model) standing(id, series string) (s span) {
	var reports []string // that hold the failure
	var codes []string   // one of which it is known to have last failed on
	since := m.forgotten[id]
	for i := since; i < len(m.runs); i++ {
		run := m.runs[i]
		o, ran := run.outcomes[id]
		own := run.series == series
		switch {
		case !slices.Contains(run.defined, id):
			s.least = notShown // It may come back with its branch.
		case own && o.failed && o.proven:
			s, reports, codes = span{asFailing, asFailing}, run.reports, []string{run.code}
		case own && o.failed:
			s.most, reports, codes = asFailing, nil, append(codes, run.code)
		case own && ran && o.proven:
			s, codes = span{}, nil
		case own && ran:
			s.least = notShown
		case own && run.reports != nil:
			s.least = min(s.least, asCarried)
			if reports != nil && !slices.ContainsFunc(reports, func(r string) bool { return !slices.Contains(run.reports, r) }) {
				s.most = min(s.most, asCarried)
			}
		case ran && run.mayHavePassed(id):
			if o.proven && !o.skipped && !slices.Contains(codes, run.code) && !disagree(m.runs, id, series, run.series, false) {
				s, codes = span{}, nil
			} else if slices.ContainsFunc(codes, func(c string) bool { return c != run.code }) && !disagree(m.runs[since:i+1], id, series, run.series, true) {
				s.least = notShown
			}
		}
	}
	return s
}

func (r modelRun) mayHavePassed(id string) bool {
	o, ran := r.outcomes[id]
	return ran && !o.failed && (!o.skipped || r.reports == nil)
}

// disagree reports whether one of two series failed a test on code that the other passed it on.
func disagree(runs []modelRun, id, one, other string, provenOnly bool) bool {
	for _, red := range runs {
		for _, green := range runs {
			failure, pass := red.outcomes[id], green.outcomes[id]
			if failure.failed && green.mayHavePassed(id) && red.code == green.code &&
				(red.series == one && green.series == other || red.series == other && green.series == one) &&
				(!provenOnly || failure.proven && pass.proven && !pass.skipped) {
				return true
			}
		}
	}
	return false
}

// interrupted says whether the results must be called interrupted, and whether they may be.
// Only JUnit and a log mark an interrupted run, and the mark may count until that file is replaced.
func (m *model) interrupted() (required, allowed bool) {
	for _, series := range allSeries {
		for i, run := range slices.Backward(m.runs) {
			if slices.Contains(run.reports, series.junit) || slices.Contains(run.reports, series.log()) {
				required, allowed = required || run.interrupted && i == len(m.runs)-1, allowed || run.interrupted
				break
			}
		}
	}
	return required, allowed
}

// failedOn reports whether a test has failed on some code. A carried failure on today's code fails the outcome.
func (m *model) failedOn(id, code string) bool {
	return slices.ContainsFunc(m.runs, func(run modelRun) bool { return run.code == code && run.outcomes[id].failed })
}

// failedLately reports whether a test failed in the last run that wrote a report, or since.
// Forgetting leaves the last run as it is.
func (m *model) failedLately(id string) bool {
	for _, run := range slices.Backward(m.runs) {
		if failed := run.outcomes[id].failed; failed || run.reports != nil {
			return failed
		}
	}
	return false
}
