package identify

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

const (
	// sameRun is how far apart the times of one run's reports can be. An undated one has its end.
	sameRun = time.Hour
	// sameStart is how far apart one pytest process stamps two reports.
	sameStart = 250 * time.Millisecond
)

func startedTogether(a, b time.Time) bool { return a.Sub(b).Abs() <= sameStart }

// isOneRunInTwoFormats tells one process's two reports from those of two that started at once.
func isOneRunInTwoFormats(a, b *snapshot.Test) bool {
	return startedTogether(a.When(), b.When()) && a.Report.Format != b.Report.Format
}

// reconcile makes one test of several reports' results.
func reconcile(sightings []*snapshot.Test) *snapshot.Test {
	slices.SortStableFunc(sightings, func(a, b *snapshot.Test) int { return b.When().Compare(a.When()) })
	merger := &snapshot.Merger{Sightings: sightings}
	winner := sightings[0]
	if i := slices.IndexFunc(sightings, func(t *snapshot.Test) bool { return stillCounts(t, sightings[0]) }); i >= 0 {
		winner = sightings[i]
		merger.Dissent = dissent(sightings, winner)
	}
	merged := *winner
	merged.Merged, merger.History, merger.When = merger, winner.Report, winner.When()
	traced := winner // the sighting whose message is shown
	for _, other := range sightings {
		if other == winner || side(other) != side(winner) {
			continue
		}
		merged.Presence = min(merged.Presence, other.Presence)
		oneRun := startedTogether(winner.When(), other.When())
		if len(other.Message) > len(merged.Message) && (oneRun || errorTextOf(other).shares(errorTextOf(winner))) {
			fuller := *merged.Case
			more := merged.More()
			fuller.Message, more.Headline, fuller.Extra = other.Message, other.More().Headline, &more
			merged.Case, traced = &fuller, other
		}
		if oneRun && other.Status == result.XPassed {
			marked := *merged.Case // JUnit has no word for it
			marked.Status, merged.Case = result.XPassed, &marked
		}
		merged.Case = withLabels(merged.Case, other.More())
		// Another run says nothing about which twin this result is of.
		if other.Target.File != "" && (merged.Target.File == "" || other.Target.Certainty > merged.Target.Certainty && (oneRun || !winner.Twin)) {
			merged.Target = other.Target
		}
	}
	if told := longestHistory(sightings, winner, merged.Target); told != nil {
		merged.Trail, merger.History = told.Trail, told.Report
	}
	if from := traced.Target.Clues; from != nil && from.Origin != nil && merged.Target.Clues != nil {
		clues := *merged.Target.Clues
		clues.Frames, clues.At, merged.Target.Clues = from.Frames, cmp.Or(from.At, clues.At), &clues
	}
	merged.Verdict = merged.Reading().Verdict
	return &merged
}

// longestHistory picks among the sightings that ended as the winner did. A twin's
// history is that of the class it was taken for, so one that was mistaken is passed over.
func longestHistory(sightings []*snapshot.Test, winner *snapshot.Test, target locate.Target) (longest *snapshot.Test) {
	for _, test := range slices.Concat([]*snapshot.Test{winner}, sightings) {
		fits := test.Target.Class == target.Class && (test.Target.Certainty == locate.Unknown) == (target.Certainty == locate.Unknown) ||
			!test.Twin && (target.Certainty >= locate.Sole || !winner.Twin)
		if fits && side(test) == side(winner) && (longest == nil || len(test.Trail) > len(longest.Trail)) {
			longest = test
		}
	}
	return longest
}

// stillCounts reports whether a failure stands against the newest result: when
// they are close, they may be of two Python versions or two shards. It does not
// when the newer report had the failing run too, and has moved on.
func stillCounts(failure, newest *snapshot.Test) bool {
	if !failure.Status.Failing() || newest.When().Sub(failure.When()) > time.Hour {
		return false
	}
	return failure == newest || !hadRun(newest, failure)
}

// hadRun reports whether a test's history has the run in which another report saw it fail.
func hadRun(test, failure *snapshot.Test) bool {
	return slices.ContainsFunc(test.Trail, func(entry history.Entry) bool {
		return entry.Outcome.Status().Failing() && startedTogether(test.Timeline()[entry.Build].Start, failure.When())
	})
}

// dissent lists the sightings that say something else than the failure on show:
// the newest, if it did not fail, and failures that still count and have another error.
func dissent(sightings []*snapshot.Test, shown *snapshot.Test) (others []*snapshot.Test) {
	newest := sightings[0]
	if !newest.Status.Failing() {
		others = append(others, newest)
	}
	shownError := sync.OnceValue(func() errorText { return errorTextOf(shown) })
	for _, test := range sightings {
		if test == shown || test.Message == "" || isOneRunInTwoFormats(test, shown) || !stillCounts(test, newest) {
			continue
		}
		if !errorTextOf(test).shares(shownError()) {
			others = append(others, test)
		}
	}
	return others
}

// dropMended removes the collection errors of files in which another report
// has since found tests. A report lists no error that has gone, so they have no namesake to overrule them.
func dropMended(tests []*snapshot.Test) {
	var collected map[string]time.Time // by file and folder
	for i, test := range tests {
		if test == nil || test.Name != result.CollectionError || test.Target.File == "" {
			continue
		}
		if collected == nil {
			collected = lastCollections(tests)
		}
		path := test.Target.File
		if filepath.Base(path) == "conftest.py" {
			path = filepath.Dir(path)
		}
		if collected[path].Sub(test.When()) > sameRun {
			tests[i] = nil
		}
	}
}

func lastCollections(tests []*snapshot.Test) map[string]time.Time {
	collected := map[string]time.Time{}
	for _, test := range tests {
		if test == nil || test.Name == result.CollectionError || test.Target.File == "" {
			continue
		}
		for path := test.Target.File; collected[path].Before(test.When()); path = filepath.Dir(path) {
			collected[path] = test.When()
		}
	}
	return collected
}

// withLabels adds the owner and severity that only one of the formats has.
func withLabels(c *result.Case, from result.Extra) *result.Case {
	if from.Owners == nil && from.Severity == "" {
		return c
	}
	labelled, more := *c, c.More()
	more.Owners, more.Severity = from.Owners, from.Severity
	labelled.Extra = &more
	return &labelled
}
