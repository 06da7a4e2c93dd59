package history

import (
	"time"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

// slack is how far apart one process stamps two of its files. No runner starts again as quickly.
const slack = 100 * time.Millisecond

// Can is what the record's format can do.
func (r *Record) Can() result.Abilities { return format.Abilities(r.Format) }

// Dated reports whether the report's own date can be believed.
func (r *Record) Dated() bool { return r.Start.IsBelievable(r.Written) }

// Began is the earliest that the run can have started.
func (r *Record) Began() result.Instant {
	if r.Dated() {
		return min(r.Start, r.Written)
	}
	return r.Written.Add(-r.Elapsed)
}

// endOrArrival is when the run ended, or when its report came if that is later.
func (r *Record) endOrArrival() result.Instant { return max(r.session().End, r.Arrived) }

// latestStart is the latest that the run can have started. A report that was copied here, with its old time or a new
// one, is taken to be of the files that it found.
func (r *Record) latestStart() result.Instant {
	const renaming = 2 * time.Second
	switch end := r.endOrArrival(); {
	case !r.Dated() || r.Can().OnlyFailures, r.Elsewhere || r.Arrived > r.Written.Add(renaming):
		return end
	case r.toTheSecond():
		return min(r.Start.Add(time.Second), end)
	}
	return r.Began()
}

// Ended is the latest that the run's process wrote its other files.
func (r *Record) Ended() result.Instant {
	return r.Written.Add(slack + time.Duration(r.Cases)*5*time.Microsecond)
}

// toTheSecond reports whether the date was cut to a whole second.
func (r *Record) toTheSecond() bool { return r.Start%1e6 == 0 }

func (r *Record) session() code.Session {
	start := r.Began()
	switch {
	case r.Can().OnlyFailures:
		return code.Session{Earliest: start.Add(-r.Elapsed), Start: start, End: start}
	case r.Dated() && r.toTheSecond():
		start = max(start, min(start.Add(time.Second), r.Written.Add(-r.Elapsed)))
	}
	return code.Session{Earliest: start, Start: start, End: r.Written}
}

// overhead allows for what durations leave out: collecting the tests, wording their failures and writing the report.
func overhead(run *result.Run) (extra time.Duration) {
	for i := range run.Cases {
		extra += 10 * time.Millisecond
		if run.Cases[i].Status.Failing() {
			extra += 200 * time.Millisecond
		}
	}
	return extra
}

func elapsed(run *result.Run) (sum time.Duration) {
	if run.Elapsed > 0 {
		return run.Elapsed
	}
	for i := range run.Cases {
		sum += run.Cases[i].Duration
	}
	return sum
}

// wasCopied reports whether a file was written long after its run can have ended.
func (r *Record) wasCopied(run *result.Run) bool {
	const startUp = 30 * time.Second
	return r.Dated() && r.Written > r.Start.Add(startUp+2*r.Elapsed+overhead(run))
}

// CameWith reports whether a file of a time was written by the same process as the run's report.
func (r *Record) CameWith(written result.Instant, run *result.Run) bool {
	if written < r.Began().Add(-slack) {
		return false
	}
	// A report from another machine has a new time of its own, unless the other file was copied with it.
	const coverage = 2 * time.Second
	return !r.Elsewhere || r.Written.Time().Sub(written.Time()).Abs() < coverage+overhead(run)
}

// Wrote reports whether the run wrote one of pytest's caches, in which a session last ended at some time.
// pytest writes its cache after its reports, so a report that was imported at once does not name it.
func (r *Record) Wrote(cache, rootdir string, ended result.Instant) bool {
	if r.Cache != "" {
		return r.Cache == cache
	}
	const longestLag = 5 * time.Second
	isLocalPytest := r.Naming != result.Foreign && !r.Elsewhere && !r.Can().OnlyFailures && !r.Unfinished
	return isLocalPytest && r.Rootdir == rootdir && r.Began() <= ended && ended <= r.Ended().Add(longestLag)
}
