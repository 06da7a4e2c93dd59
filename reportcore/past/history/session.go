package history

import (
	"time"

	"pytest-report-lsp/reportcore/input/format/lastfailed"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

// slack is how far apart one process stamps two of its files. No runner starts again as quickly.
const slack = 100 * time.Millisecond

func (r *Record) fromCache() bool { return r.Format == lastfailed.Name }

// Dated reports whether the report's own date can be believed. No run starts after its report is written.
func (r *Record) Dated() bool { return r.Start != 0 && r.Start <= r.Written.Add(time.Minute) }

// began is the earliest that the run can have started.
func (r *Record) began() result.Instant {
	if r.Dated() {
		return min(r.Start, r.Written)
	}
	return r.Written.Add(-r.Elapsed)
}

// ended is the latest that the run's process wrote its other files.
func (r *Record) ended() result.Instant {
	return r.Written.Add(slack + time.Duration(r.Cases)*5*time.Microsecond)
}

// toTheSecond reports whether the date was cut to a whole second.
func (r *Record) toTheSecond() bool { return r.Start%1e6 == 0 }

func (r *Record) session() code.Session {
	start := r.began()
	switch {
	case r.fromCache():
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
