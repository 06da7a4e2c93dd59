package history

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/result"
)

// Runs can overlap, pause or die, so a later run can hold an older result. The newest result of a test stands.

// timesOf keeps when a run's results came: about a thousand times at most, and none that is within 20 ms of the last.
func timesOf(run *result.Run) result.Sparse {
	if len(run.Ends) == 0 {
		return nil
	}
	step := max(20*time.Millisecond, slices.Max(run.Ends)/1000)
	return result.NewSparse(func(yield func(int, uint64) bool) {
		var last time.Duration
		for position, end := range run.Ends {
			if gap := (end - last).Truncate(time.Millisecond); gap >= step {
				if last += gap; !yield(position, uint64(gap.Milliseconds())) {
					return
				}
			}
		}
	})
}

// resultTimes has the time of each of a record's results, a little early.
func (r *Record) resultTimes() []result.Instant {
	times := make([]result.Instant, len(r.Tests))
	for position, gap := range r.Times.Below(len(times)) {
		times[position] = result.Instant(gap) * 1000
	}
	at := r.Start
	for i, gap := range times {
		at += gap
		times[i] = at
	}
	return times
}

// lastResult is when the record's last result came. Without times, that is when its file was written.
func (r *Record) lastResult() result.Instant {
	if r.Times == nil && len(r.Tests) > 0 {
		return r.Written
	}
	at := r.Start
	for _, gap := range r.Times.Below(len(r.Tests)) {
		at += result.Instant(gap) * 1000
	}
	return at
}

// overlaps reports whether a later record's run had begun before this one's ended, and dates its results.
func (r *Record) overlaps(later *Record) bool {
	return r != later && later.Times != nil && !r.Elsewhere && !later.Elsewhere && later.Start < r.Written
}

// Overlaps reports whether a run that ended later had begun before this one ended. It may be of older code.
func (r *Run) Overlaps(later *Run) bool { return r.Records[0].overlaps(later.Records[0]) }

// markOvertaken finds the results that another run of their series had already contradicted when their own run ended.
func (t *Timeline) markOvertaken() {
	const mostAtOnce = 4
	for i, run := range t.Sessions {
		late := run.Records[0]
		for j := max(0, i-mostAtOnce); j < i; j++ {
			other := t.Sessions[j].Records[0]
			if t.Runs[j].Series != t.Runs[i].Series || t.Sessions[j].Plain() || !other.overlaps(late) {
				continue
			}
			positions := make(map[ID]int, len(other.Tests))
			for position, id := range other.Tests {
				positions[id] = position
			}
			lateTimes, otherTimes := late.resultTimes(), other.resultTimes()
			for position, id := range late.Tests {
				at, shared := positions[id]
				if shared && lateTimes[position] < otherTimes[at] &&
					late.Outcomes[position].Failing() != other.Outcomes[at].Failing() {
					put(&run.overtaken, id, true)
				}
			}
		}
	}
}
