package search

import (
	"fmt"
	"slices"
)

const (
	// repeats is how often each side of a proof must give its result. Chance does that once in 4^repeats at most.
	repeats = 7
	// counted is how many fresh runs measure chance. Twice as many are tried if results have differed.
	counted = 20
)

// trials runs experiments, and remembers what they gave. After the lab's first error, every result is Other.
type trials struct {
	lab  Lab
	err  error
	runs int
	seen map[string][]Outcome
	// varied is set once the same conditions have given two results.
	varied bool
	// singly is set when repeats within one start of pytest cannot be trusted: the test leaves something behind.
	singly bool
}

func (t *trials) start(e Experiment) []Outcome {
	var outcomes []Outcome
	if t.err == nil {
		if outcomes, t.err = t.lab(e); t.err == nil {
			t.runs++
		}
	}
	if t.err != nil || len(outcomes) == 0 {
		return []Outcome{Other}
	}
	return outcomes
}

func (s Setup) key() string {
	return fmt.Sprintf("%v%q", slices.Sorted(slices.Values(s.Undone)), s.Before)
}

func (t *trials) again(setup Setup, times int) {
	if t.singly {
		times = 1
	}
	key := setup.key()
	t.seen[key] = append(t.seen[key], t.start(Experiment{Setup: setup, Times: times})...)
	t.varied = t.varied || flips(t.seen[key]) > 0
}

// once is the first result under some conditions.
func (t *trials) once(setup Setup) Outcome {
	if len(t.seen[setup.key()]) == 0 {
		t.again(setup, 1)
	}
	return t.seen[setup.key()][0]
}

// always reports whether some conditions give one result too often for chance.
func (t *trials) always(setup Setup, want Outcome) bool {
	for {
		seen := t.seen[setup.key()]
		if slices.ContainsFunc(seen, func(got Outcome) bool { return got != want }) {
			return false
		} else if len(seen) >= repeats {
			return true
		}
		t.again(setup, repeats-len(seen))
	}
}

// proves checks a result and its control. The control runs last, which shows up whatever the other runs left behind.
func (t *trials) proves(setup Setup, want Outcome, control Setup, opposite Outcome) bool {
	if !t.always(setup, want) {
		return false
	}
	t.again(control, max(1, repeats-len(t.seen[control.key()])))
	return t.always(control, opposite)
}

// count gives the results of fresh runs on today's code, each with a seed of its own.
func (t *trials) count(before []string, runs int) (outcomes []Outcome) {
	for len(outcomes) < runs || (t.varied || flips(outcomes) > 0) && !isChance(outcomes) && len(outcomes) < 2*counted {
		outcome := t.start(Experiment{Setup: Setup{Before: before}, Times: 1, Seed: t.runs + 1})[0]
		if t.err != nil {
			break
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// isChance wants more than one flip, which could be something that an earlier run left behind.
func isChance(outcomes []Outcome) bool { return flips(outcomes) > 1 }

func flips(outcomes []Outcome) int {
	decided := slices.DeleteFunc(slices.Clone(outcomes), func(outcome Outcome) bool { return outcome == Other })
	return max(0, len(slices.Compact(decided))-1)
}

func countOf(outcomes []Outcome, want Outcome) (n int) {
	for _, outcome := range outcomes {
		if outcome == want {
			n++
		}
	}
	return n
}
