package search

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/past/witness"
)

// all lists the files, and then the tests.
func (o Order) all() []string {
	ids := slices.Clone(o.Files)
	for _, test := range o.Tests {
		ids = append(ids, test.ID)
	}
	return ids
}

// order finds what in a run gives the test another result than it has alone.
func (s *search) order(run Order, want Outcome) (result Result, found bool) {
	ids := run.all()
	after := func(indexes []int) (setup Setup) {
		for _, index := range slices.Sorted(slices.Values(indexes)) {
			setup.Before = append(setup.Before, ids[index])
		}
		return setup
	}
	if len(ids) == 0 {
		return result, false
	}
	enough := minimiser(func(indexes []int) bool { return s.once(after(indexes)) == want })
	suspects := run.related()
	if len(suspects) == 0 || !enough(indexesOf(suspects)) {
		suspects = s.scan(run, want)
	}
	if suspects == nil && !enough(upTo(len(ids))) {
		s.note("It does the same after the tests that ran before it (%d).", len(run.Tests))
		return result, false
	} else if suspects == nil {
		suspects = run.suspects(0, len(ids))
	}
	set := enough.minimise(suspects)
	for i, index := range set {
		// To run a test is also to import its file, which may be all that it takes.
		path, _, _ := strings.Cut(ids[index], "::")
		if file := slices.Index(run.Files, path); file >= 0 && !slices.Contains(set, file) &&
			enough(append(without(set, index), file)) {
			set[i] = file
		}
	}
	setup := after(set)
	if s.proves(setup, want, Setup{}, s.once(Setup{})) && !s.varied {
		return Result{Kind: witness.Order, Tests: setup.Before, Needs: want == Passed}, true
	}
	if outcomes := s.count(nil, counted); isChance(outcomes) || flips(s.seen[setup.key()]) == 0 {
		return s.chance(nil, outcomes), true
	}
	return s.chance(setup.Before, s.count(setup.Before, counted)), true
}

// related are the few tests that have most in common with the test, as far as they are quick to try.
func (o Order) related() []suspect {
	const most, shareOfTime = 16, 10
	var total, spent time.Duration
	for _, test := range o.Tests {
		total += test.Duration
	}
	indexes := upTo(len(o.Tests))
	slices.Reverse(indexes)
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(o.Tests[b].Shared, o.Tests[a].Shared) })
	var suspects []suspect
	for _, index := range indexes[:min(most, len(indexes))] {
		test := o.Tests[index]
		if spent += test.Duration; test.Shared > 0 && spent <= max(total/shareOfTime, time.Second) {
			suspects = append(suspects, suspect{len(o.Files) + index, test.Shared})
		}
	}
	return suspects
}

// scan repeats the run with the test put in at intervals, and suspects what ran just before its result changed.
// That proves nothing, as the test may affect itself, but it saves most of the time that halving the run would take.
func (s *search) scan(run Order, want Outcome) []suspect {
	const shareOfTime, overhead = 8, time.Millisecond
	if want != Failed {
		return nil // A failure ends a session.
	}
	before, ends := append(slices.Clone(run.Files), s.Test), []int{0, len(run.Files)}
	var since time.Duration
	for i, test := range run.Tests {
		before = append(before, test.ID)
		if since += test.Duration + overhead; since >= shareOfTime*(s.Duration+overhead) && i < len(run.Tests)-1 {
			before, ends, since = append(before, s.Test), append(ends, len(run.Files)+i+1), 0
		}
	}
	ends = append(ends, len(run.Files)+len(run.Tests))
	at := slices.Index(s.start(Experiment{Setup: Setup{Before: before}, Times: 1}), Failed)
	if at < 0 || at+1 >= len(ends) || ends[at] == ends[at+1] {
		return nil
	}
	suspects := run.suspects(ends[at], ends[at+1])
	last := run.all()[ends[at]:ends[at+1]]
	if s.once(Setup{Before: last}) == Failed {
		return suspects[:len(last)]
	} else if s.once(Setup{Before: run.all()[:ends[at+1]]}) == Failed {
		return suspects
	}
	return nil
}

// suspects are those up to end. Together, the ones from first on are as likely as the ones before.
func (o Order) suspects(first, end int) (suspects []suspect) {
	for index := end - 1; index >= 0; index-- {
		weight := 1 / float64(end-first)
		if index < first {
			weight = 1 / float64(first)
		}
		suspects = append(suspects, suspect{index, weight})
	}
	return suspects
}
