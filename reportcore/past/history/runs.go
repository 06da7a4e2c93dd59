package history

import (
	"cmp"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/result"
)

// Run is the records of one session.
type Run struct {
	// Records are of its reports, the one that decides first. A plain run has only that of pytest's cache.
	Records []*Record
	// Extra is what only pytest's cache knows.
	Extra []Result
	// Cache is the cache of pytest that it wrote, where a reading of that shows so.
	Cache string
	Order result.Instant
	// Current is set until a later run replaces one of its reports.
	Current bool

	overtaken map[ID]bool // the tests whose results here are in no history, as they were out of date when the run ended
}

// Result is one test's outcome.
type Result struct {
	Test    ID
	Outcome result.Outcome
}

// Plain reports whether the run wrote no report.
func (r *Run) Plain() bool { return r.Records[0].Can().OnlyFailures }

// Running reports whether the run is going on.
func (r *Run) Running() bool { return r.Records[0].Growing != nil }

func runsInOrder(a, b *Run) int {
	return cmp.Or(cmp.Compare(a.Order, b.Order), inOrder(a.Records[0], b.Records[0]))
}

// exactness ranks a run's files: the more a format knows of each test, the higher.
func exactness(r *Record) int {
	rank := 2 * r.Can().Detail
	if !r.toTheSecond() {
		rank++
	}
	return rank
}

// isOneRun reports whether two files are of one session. One pytest process stamps
// its reports together. Two that start together write the same kind of file.
func isOneRun(a, b *Record) bool {
	if a.Start == 0 || b.Start == 0 || a.Report == b.Report || a.Build != b.Build {
		return false
	}
	if a.Start == b.Start && a.Content == b.Content && !a.toTheSecond() {
		return true // a copy
	}
	// A rootdir is inferred, and two files of one run can lead to two. They then have as many tests.
	if differ(a.Environment, b.Environment) || differ(a.Rootdir, b.Rootdir) && a.Total != b.Total {
		return false
	}
	lead := exactness(a) - exactness(b)
	if lead < 0 {
		a, b = b, a
	}
	// The lesser file is set aside, so it must have no failure to lose.
	if lead == 0 || a.Naming == result.Foreign || b.Naming == result.Foreign || b.Failing > a.Failing {
		return false
	}
	if a.Can().Grows {
		return !b.Can().Grows && a.sharesSession(b)
	}
	if b.Start < a.Start {
		a, b = b, a
	}
	if a.toTheSecond() && !b.toTheSecond() {
		return b.Start < a.Start.Add(time.Second+slack) && b.Start <= a.Written &&
			a.Written.Add(-a.Elapsed-slack) <= b.Ended()
	}
	return b.Start <= a.Start.Add(slack) && !a.endedBefore(b)
}

// endedBefore reports whether a file was complete before another's run began. A file's time can lag
// by as long as a very short session takes, so it is believed only if their tests differ too.
func (r *Record) endedBefore(later *Record) bool {
	hasFileTime := r.Dated() && r.Written != r.Start // Version 1 of the store kept none.
	return hasFileTime && r.Written < later.Start && r.List != later.List
}

// differ reports whether two things are both known, and not the same.
func differ(a, b string) bool { return a != "" && b != "" && a != b }

// filePair is two files that could be of one session.
type filePair struct {
	a, b        *Record
	sharedWords int            // of their paths
	gap         result.Instant // between their writing
}

// possiblePairs takes records in the order of their starts, and puts the likeliest pairs first. Environments
// that start together can be paired either way, and then a word such as "py312" in both paths decides.
func possiblePairs(records []*Record) (pairs []filePair) {
	// More files of one project rarely start in a second, and comparing all would cost their square.
	const neighbours = 48
	for i, b := range records {
		for _, a := range records[max(0, i-neighbours):i] {
			if isOneRun(a, b) {
				pairs = append(pairs, filePair{
					a, b, layout.SharedWords(a.Report, b.Report), max(a.Written-b.Written, b.Written-a.Written),
				})
			}
		}
	}
	slices.SortStableFunc(pairs, func(p, q filePair) int {
		return cmp.Or(q.sharedWords-p.sharedWords, cmp.Compare(p.gap, q.gap))
	})
	return pairs
}

// RunsOf groups records into runs, oldest first.
func RunsOf(records []*Record) []*Run {
	runs := matchFiles(records)
	slices.SortFunc(runs, runsInOrder)
	return runs
}

// matchFiles is the one place that groups records into runs.
func matchFiles(records []*Record) (runs []*Run) {
	slices.SortFunc(records, func(a, b *Record) int { return cmp.Or(cmp.Compare(a.Start, b.Start), inOrder(a, b)) })
	runOf := make(map[*Record]*Run, len(records))
	for _, record := range records {
		runOf[record] = &Run{Records: []*Record{record}, Order: record.Order}
		runs = append(runs, runOf[record])
	}
	for _, pair := range possiblePairs(records) {
		run, other := runOf[pair.a], runOf[pair.b]
		if run == other || !run.canJoin(other) {
			continue
		}
		for _, record := range other.Records {
			runOf[record] = run
		}
		run.Records, run.Order, other.Records = append(run.Records, other.Records...), min(run.Order, other.Order), nil
		slices.SortStableFunc(run.Records, func(a, b *Record) int { return exactness(b) - exactness(a) })
	}
	return slices.DeleteFunc(runs, func(run *Run) bool { return run.Records == nil })
}

func (r *Run) canJoin(other *Run) bool {
	for _, a := range r.Records {
		for _, b := range other.Records {
			if !isOneRun(a, b) {
				return false
			}
		}
	}
	return true
}

// addCache gives what a reading of pytest's cache adds to the run in whose time it changed.
// It returns the plain run that the rest comes from, if there is any. since is the time of the plain run before.
func (h *History) addCache(cache *Record, runs []*Run, since result.Instant) *Run {
	plain := &Run{Records: []*Record{cache}, Order: cache.Order, Cache: cache.Report}
	var owner, before *Run
	for _, run := range runs {
		for _, record := range run.Records {
			if record.Began() > cache.Start || !record.Wrote(cache.Report, cache.Rootdir, cache.Written) {
				continue
			}
			if run.Cache = cache.Report; cache.Start <= record.Ended() {
				owner = run
			} else if record.Began() > since {
				before = run
			}
		}
	}
	// The cache may have been read before that run's report, or when half written. What both say is then one result.
	reported := sameResults(before, cache)
	if owner != nil {
		plain.Order = owner.Order - 1
		if !h.agree(owner.Records[0], cache) {
			return nil
		}
		for _, id := range owner.Records[0].Tests {
			reported[id] = true
		}
	}
	for i, outcome := range cache.Outcomes {
		switch id := cache.Tests[i]; {
		case outcome == result.StillListed, reported[id]:
		// A log knows of failures that the cache never lists, such as those of a run that was killed.
		case owner != nil && owner.Records[0].Can().Grows && !outcome.Failing():
		case owner != nil && outcome.Failing() && owner.Records[0].Can().LosesResults:
			owner.Extra = append(owner.Extra, Result{id, outcome})
		default:
			plain.Extra = append(plain.Extra, Result{id, outcome})
		}
	}
	if len(plain.Extra) == 0 {
		return nil
	}
	return plain
}

// sameResults has the tests that a reading of the cache gives the result which they had in a run. That may be nil.
func sameResults(run *Run, cache *Record) map[ID]bool {
	same, failing := map[ID]bool{}, map[ID]bool{}
	if run == nil {
		return same
	}
	for i, id := range cache.Tests {
		failing[id] = cache.Outcomes[i].Failing()
	}
	main := run.Records[0]
	for i, id := range main.Tests {
		if fails, isListed := failing[id]; isListed && fails == main.Outcomes[i].Failing() {
			same[id] = true
		}
	}
	return same
}

// agree reports whether a cache names each of a run's failures as the report does.
// If not, its other names may be those again.
func (h *History) agree(run, cache *Record) bool {
	listed := map[result.TestKey]bool{}
	for i, id := range cache.Tests {
		if !cache.Outcomes[i].Passing() {
			listed[h.tests.keys[id].Unscoped()] = true
		}
	}
	for i, id := range run.Tests {
		if run.Outcomes[i].Failing() && !listed[h.tests.keys[id].Unscoped()] {
			return false
		}
	}
	return true
}
