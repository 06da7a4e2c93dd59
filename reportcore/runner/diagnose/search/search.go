// Package search decides which experiment to run next on a failing test, and what the results prove.
// It starts no program, and reads no file and no clock.
package search

import (
	"fmt"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/witness"
)

// Outcome is what the test did in an experiment.
type Outcome uint8

// The outcomes.
const (
	Other Outcome = iota // it did not run, or failed in another way than the one that is being diagnosed
	Passed
	Failed
)

// Setup is the conditions of an experiment. The zero Setup is the test alone, on today's code.
type Setup struct {
	Undone []int // the hunks that are put back as they were at the last pass
	// Before are the node ids that run first. That of a file has the file imported, and none of its tests run.
	Before []string
}

// Experiment is one start of pytest.
type Experiment struct {
	Setup
	Times int // how many sessions are wanted of it; a Lab may give fewer
	Seed  int // experiments with the same seed have the same hashes
}

// Lab runs an experiment, and gives an Outcome for each time that the test ran. An error ends the search.
type Lab func(Experiment) ([]Outcome, error)

// Neighbour is another test of a run.
type Neighbour struct {
	ID       string
	Duration time.Duration
	// Shared is above zero if it is known to have something in common with the test, and higher for more.
	Shared float64
}

// Order is what a run did before the test: the files that it imported, and the tests that ran in the same process.
type Order struct {
	Files []string
	Tests []Neighbour
}

// Case is what is known before any experiment.
type Case struct {
	Test     string
	Duration time.Duration
	// Hunks counts those since the last pass, which are numbered from the likeliest.
	Hunks int
	// NoOldCode says why undoing every hunk does not give the code of the last pass. It is empty if it does.
	NoOldCode       string
	PackagesChanged bool
	// Failing and Passing are the orders of a run in which the test failed, and of one in which it passed.
	Failing, Passing Order
}

// Result is what was proved.
type Result struct {
	Kind  witness.FindingKind
	Hunks []int
	// Tests ran first. For an order they make the test fail, or pass if it Needs them.
	Tests []string
	Needs bool
	// Runs counts the starts of pytest, and Failures is zero; but for chance, both are of the runs that measured it.
	Runs, Failures int
	Shown          []string // what was ruled out, or what else should be known, in sentences
	Err            error    // the Lab's, if that is why the Kind is unknown
}

type search struct {
	Case
	trials
	shown []string
}

// Diagnose runs experiments until it knows why a test fails, or has none left to try.
func Diagnose(c Case, lab Lab) Result {
	s := &search{Case: c, trials: trials{lab: lab, seen: map[string][]Outcome{}}}
	result := s.diagnose()
	if s.err != nil && result.Kind != witness.Random {
		result = Result{Kind: witness.Unknown, Err: s.err}
	}
	if result.Kind != witness.Random {
		result.Runs = s.runs
	}
	if result.Kind == witness.Unknown {
		result.Shown = s.shown
	}
	return result
}

func (s *search) note(format string, args ...any) {
	if s.err == nil {
		s.shown = append(s.shown, fmt.Sprintf(format, args...))
	}
}

func (s *search) diagnose() Result {
	alone := Setup{}
	if s.again(alone, repeats); s.varied {
		outcomes := s.count(nil, counted)
		if isChance(outcomes) || flips(outcomes) > 0 || len(outcomes) == 0 || outcomes[0] != s.once(alone) {
			return s.chance(nil, outcomes)
		}
		s.seen[alone.key()], s.singly, s.varied = outcomes, true, false
	}
	switch s.once(alone) {
	case Passed:
		s.note("It passes alone.")
		if result, found := s.order(s.Failing, Failed); found {
			return result
		}
		return s.chance(nil, s.count(nil, counted))
	case Failed:
		s.note("It fails alone.")
		return s.steady(nil)
	}
	s.note("Alone, it does not run, or fails with another error.")
	if before := s.Failing.all(); len(before) > 0 && s.once(Setup{Before: before}) == Failed {
		return s.steady(before)
	}
	return Result{Kind: witness.Unknown}
}

// steady diagnoses a test that has failed on today's code, after some others.
func (s *search) steady(before []string) Result {
	old := Setup{Undone: upTo(s.Hunks), Before: before}
	if s.Hunks > 0 && s.once(old) == Passed {
		return s.edit(before)
	}
	if helpers := s.Passing.all(); before == nil && len(helpers) > 0 {
		if result, found := s.order(s.Passing, Passed); found {
			return result
		}
		// It may need earlier tests, and be broken by an edit too.
		if old.Before = helpers; s.Hunks > 0 && s.once(old) == Passed {
			return s.edit(helpers)
		}
	}
	runs := counted
	if s.PackagesChanged || before != nil {
		runs = repeats
	}
	outcomes := s.count(before, runs)
	switch {
	case s.varied || countOf(outcomes, Failed) < len(outcomes):
	case s.NoOldCode != "":
		s.note("%s", s.NoOldCode)
	case s.once(old) == Failed:
		return Result{Kind: witness.NotTheCode, Tests: before}
	default:
		s.note("On the code of its last pass, it does not run, or fails with another error.")
	}
	return s.chance(before, outcomes)
}

// edit finds the hunks that break a test which passes without any.
func (s *search) edit(before []string) Result {
	s.note("It passed without the changes since its last pass.")
	all := upTo(s.Hunks)
	undo := func(hunks []int) Setup { return Setup{Undone: hunks, Before: before} }
	breaks := minimiser(func(hunks []int) bool { return s.once(undo(without(all, hunks...))) == Failed })
	hunks := breaks.minimise(ranked(all))
	control, caveats := undo(hunks), []string(nil)
	if s.again(control, repeats); s.once(control) != Passed {
		// Either other hunks break it too, or these are half of a change that is sound as a whole.
		mends := minimiser(func(hunks []int) bool { return s.once(undo(hunks)) == Passed })
		needed := mends.minimise(ranked(all))
		if control = undo(needed); len(without(hunks, needed...)) > 0 {
			hunks = needed
		} else if !s.always(undo(without(all, hunks...)), Failed) {
			hunks = nil
		} else {
			caveats = []string{"Other changes break it too, so undoing only this is not enough to make it pass."}
		}
	}
	if len(hunks) > 0 && s.always(undo(nil), Failed) && s.always(control, Passed) && !s.varied {
		return Result{Kind: witness.Edit, Hunks: slices.Sorted(slices.Values(hunks)), Tests: before, Shown: caveats}
	}
	return s.chance(before, s.count(before, counted))
}

// chance is the finding when nothing else was proved.
func (s *search) chance(before []string, outcomes []Outcome) Result {
	failures, passes := countOf(outcomes, Failed), countOf(outcomes, Passed)
	if isChance(outcomes) {
		return Result{Kind: witness.Random, Tests: before, Runs: failures + passes, Failures: failures}
	}
	s.note("Of %d more runs, it failed %d and passed %d.", len(outcomes), failures, passes)
	if s.varied {
		s.note("Its results changed between experiments, so a run may leave something behind outside the project.")
	}
	return Result{Kind: witness.Unknown}
}
