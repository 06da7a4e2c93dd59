package search

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pytest-report-lsp/reportcore/past/witness"
)

const target = "test_target.py::test"

// world says what the test does with some hunks applied, after some files were imported and some tests ran.
type world func(applied func(int) bool, ran func(string) bool, seed int) Outcome

func (w world) lab(e Experiment) (outcomes []Outcome, _ error) {
	applied := func(hunk int) bool { return !slices.Contains(e.Undone, hunk) }
	ids := append(slices.Clone(e.Before), target)
	for range e.Times {
		for i, id := range ids {
			ran := func(other string) bool {
				inFile := func(id string) bool { return strings.HasPrefix(id, other+"::") }
				return slices.Contains(ids[:i], other) || slices.ContainsFunc(ids, inFile)
			}
			if id == target {
				if outcomes = append(outcomes, w(applied, ran, e.Seed)); outcomes[len(outcomes)-1] == Failed {
					break
				}
			}
		}
	}
	return outcomes, nil
}

func failsIf(failed bool) Outcome {
	if failed {
		return Failed
	}
	return Passed
}

func caseOf(hunks, tests int) Case {
	var order Order
	for i := range tests {
		if i%10 == 0 {
			order.Files = append(order.Files, fmt.Sprintf("test_%d.py", i/10))
		}
		id := fmt.Sprintf("test_%d.py::test_%d", i/10, i)
		order.Tests = append(order.Tests, Neighbour{ID: id, Duration: 10 * time.Millisecond})
	}
	return Case{Test: target, Duration: 10 * time.Millisecond, Hunks: hunks, Failing: order, Passing: order}
}

func some(t *rapid.T, least, most, below int) []int {
	return rapid.SliceOfNDistinct(rapid.IntRange(0, below-1), least, min(most, below), rapid.ID).Draw(t, "culprits")
}

func every[T any](all []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(all, func(one T) bool { return !holds(one) })
}

func wantEdit(t *rapid.T, got Result, hunks ...int) {
	if slices.Sort(hunks); got.Kind != witness.Edit || !slices.Equal(got.Hunks, hunks) {
		t.Fatalf("got %+v, want the hunks %v", got, hunks)
	}
}

func TestFindsTheHunksThatBreakOnlyTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := caseOf(rapid.IntRange(1, 60).Draw(t, "hunks"), 20)
		bugs := some(t, 1, 3, c.Hunks)
		w := world(func(applied func(int) bool, _ func(string) bool, _ int) Outcome {
			return failsIf(every(bugs, applied))
		})
		wantEdit(t, Diagnose(c, w.lab), bugs...)
	})
}

func TestHalfOfASoundChangeIsNotBlamed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := caseOf(rapid.IntRange(3, 30).Draw(t, "hunks"), 0)
		picked, half := some(t, 3, 3, c.Hunks), rapid.SampledFrom([]Outcome{Other, Failed}).Draw(t, "half")
		w := world(func(applied func(int) bool, _ func(string) bool, _ int) Outcome {
			if applied(picked[1]) != applied(picked[2]) {
				return half
			}
			return failsIf(applied(picked[0]))
		})
		wantEdit(t, Diagnose(c, w.lab), picked[0])
	})
}

func TestOneOfTwoSeparateBugsIsEnough(t *testing.T) {
	w := world(func(applied func(int) bool, _ func(string) bool, _ int) Outcome {
		return failsIf(applied(2) || applied(5))
	})
	got := Diagnose(caseOf(8, 0), w.lab)
	if !slices.Equal(got.Hunks, []int{2}) || !strings.Contains(strings.Join(got.Shown, " "), "not enough") {
		t.Fatalf("got %+v", got)
	}
}

func TestAGoodRankingSavesRuns(t *testing.T) {
	for bug, want := range []int{4, 5, 6} {
		w := world(func(applied func(int) bool, _ func(string) bool, _ int) Outcome { return failsIf(applied(bug)) })
		if got := Diagnose(caseOf(10, 50), w.lab); got.Runs > want+1 || bug == 0 && got.Runs != want {
			t.Errorf("the hunk ranked %d took %d runs", bug+1, got.Runs)
		}
	}
}

func TestFindsTheTestsAndImportsThatMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := caseOf(rapid.IntRange(0, 3).Draw(t, "hunks"), rapid.IntRange(1, 120).Draw(t, "tests"))
		needs, pool := rapid.Bool().Draw(t, "needs"), c.Failing.all()[len(c.Failing.Files):]
		if rapid.Bool().Draw(t, "imports") {
			pool = c.Failing.Files
		}
		for _, index := range some(t, 0, 5, len(c.Failing.Tests)) {
			c.Failing.Tests[index].Shared = 1
		}
		var want []string
		for _, index := range slices.Sorted(slices.Values(some(t, 1, 2, len(pool)))) {
			want = append(want, pool[index])
		}
		w := world(func(_ func(int) bool, ran func(string) bool, _ int) Outcome {
			return failsIf(every(want, ran) != needs)
		})
		got := Diagnose(c, w.lab)
		if got.Kind != witness.Order || got.Needs != needs || !slices.Equal(got.Tests, want) {
			t.Fatalf("got %+v, want %v", got, want)
		}
	})
}

func TestAnEditBreaksATestThatNeedsAnother(t *testing.T) {
	for _, alone := range []Outcome{Failed, Other} {
		w := world(func(applied func(int) bool, ran func(string) bool, _ int) Outcome {
			if !ran("test_0.py::test_3") {
				return alone
			}
			return failsIf(applied(1))
		})
		if got := Diagnose(caseOf(4, 10), w.lab); got.Kind != witness.Edit || !slices.Equal(got.Hunks, []int{1}) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestChanceIsNeverAnEditOrAnOrder(t *testing.T) {
	kinds := map[witness.FindingKind]int{}
	for trial := range uint64(1800) {
		rate, dice := float64(trial%9+1)/10, rand.New(rand.NewPCG(trial, 0))
		w := world(func(_ func(int) bool, _ func(string) bool, seed int) Outcome {
			if trial%2 == 0 { // as with the order of a set, which only the seed decides
				return failsIf(rand.New(rand.NewPCG(trial, uint64(seed))).Float64() < rate)
			}
			return failsIf(dice.Float64() < rate)
		})
		got := Diagnose(caseOf(dice.IntN(12), dice.IntN(40)), w.lab)
		if kinds[got.Kind]++; got.Kind == witness.Random && (got.Failures == 0 || got.Failures >= got.Runs) {
			t.Errorf("random, with %d failures in %d runs", got.Failures, got.Runs)
		}
	}
	if t.Log(kinds); kinds[witness.Edit]+kinds[witness.Order] > 0 || kinds[witness.Random] < 1700 {
		t.Error(kinds)
	}
}

func TestASteadyFailureIsNeverRandom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := caseOf(rapid.IntRange(0, 9).Draw(t, "hunks"), 15)
		dice := rapid.SampledFrom([]Outcome{Other, Passed, Failed})
		// Other code than today's may do anything.
		w := world(func(applied func(int) bool, _ func(string) bool, _ int) Outcome {
			if every(upTo(c.Hunks), applied) {
				return Failed
			}
			return dice.Draw(t, "outcome")
		})
		if got := Diagnose(c, w.lab); got.Kind == witness.Random || got.Kind == witness.Order {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestNotTheCodeNeedsTheOldCode(t *testing.T) {
	w := world(func(func(int) bool, func(string) bool, int) Outcome { return Failed })
	c := caseOf(3, 10)
	if got := Diagnose(c, w.lab); got.Kind != witness.NotTheCode {
		t.Errorf("got %+v", got)
	}
	c.NoOldCode = "It has never passed."
	if got := Diagnose(c, w.lab); got.Kind != witness.Unknown || !slices.Contains(got.Shown, c.NoOldCode) {
		t.Errorf("got %+v", got)
	}
}

func TestWhatARunLeavesBehindProvesNothing(t *testing.T) {
	spoilt := false
	w := world(func(_ func(int) bool, ran func(string) bool, _ int) Outcome {
		spoilt = spoilt || ran("test_1.py::test_12")
		return failsIf(spoilt)
	})
	if got := Diagnose(caseOf(0, 40), w.lab); got.Kind != witness.Unknown {
		t.Errorf("got %+v", got)
	}
}

func TestATestThatSpoilsItsOwnRepeatsIsNotRandom(t *testing.T) {
	lab := func(e Experiment) ([]Outcome, error) {
		first := failsIf(slices.Contains(e.Before, "test_0.py::test_4"))
		return append([]Outcome{first}, slices.Repeat([]Outcome{Failed}, e.Times-1)...), nil
	}
	if got := Diagnose(caseOf(0, 9), lab); !slices.Equal(got.Tests, []string{"test_0.py::test_4"}) {
		t.Errorf("got %+v", got)
	}
}

func TestASearchThatIsCutShortProvesNothing(t *testing.T) {
	spent := errors.New("spent")
	rapid.Check(t, func(t *rapid.T) {
		byEdit, left := rapid.Bool().Draw(t, "byEdit"), rapid.IntRange(0, 3).Draw(t, "runs")
		w := world(func(applied func(int) bool, ran func(string) bool, _ int) Outcome {
			return failsIf(byEdit && applied(4) || ran("test_1.py::test_12"))
		})
		got := Diagnose(caseOf(9, 30), func(e Experiment) ([]Outcome, error) {
			if left--; left < 0 {
				return nil, spent
			}
			return w.lab(e)
		})
		if got.Kind != witness.Unknown || !errors.Is(got.Err, spent) || left != -1 {
			t.Fatalf("got %+v, with %d runs left", got, left)
		}
	})
}
