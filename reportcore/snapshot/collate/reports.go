package collate

import (
	"slices"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/result"
)

// describeReports gives each run the report that it is shown under, and each report its runs.
func (x *collator) describeReports() {
	x.owners = make([]*Source, len(x.Runs))
	inSeries, latest := map[int]*Source{}, result.Instant(0)
	for run, session := range x.Sessions {
		if !session.Running() {
			latest = session.Order
		}
		if session.Plain() {
			continue
		}
		x.owners[run] = x.byName[session.Records[0].Report]
		for _, record := range session.Records {
			if source := x.byName[record.Report]; source != nil {
				source.addRun(run, session, x.owners[run])
				inSeries[x.Runs[run].Series] = x.owners[run]
			}
		}
	}
	for run, session := range x.Sessions {
		if cache := x.byName[session.Records[0].Report]; session.Plain() {
			x.owners[run] = inSeries[x.Runs[run].Series]
			if x.owners[run] == nil && cache != nil && cache.ShowsOrphans {
				x.owners[run] = cache
			}
		}
	}
	x.adoptEmptied()
	x.keepFailedRuns()
	for _, cache := range x.Unreported {
		latest = max(latest, cache.Order)
	}
	builds := x.Builds()
	for _, source := range x.Reports {
		source.Runs, source.Builds, source.Latest = x.Runs, builds, latest
		source.Omitted = max(source.Omitted, x.CountRuns(source.Name))
		source.Window = source.Window[max(0, len(source.Window)-source.History.MaxBuilds):]
		source.Omitted -= max(len(source.Window), 1)
		if source.Omitted < 0 || !source.History.Enabled || source.Fallback() {
			source.Omitted = 0
		}
		source.RunSince = source.Pytest && source.Running.Runs == 0 && !source.StoppedAtOnce &&
			slices.ContainsFunc(x.Unreported, func(cache *history.Record) bool { return cache.Rootdir == source.Rootdir })
	}
}

// keepFailedRuns lets a run's failure outlast the runs of other series, for as long as the code is the same.
// That of a whole run outlasts partial ones too, as they say nothing of a coverage threshold or an unused snapshot.
func (x *collator) keepFailedRuns() {
	ranSince, ranWholeSince := map[int]bool{}, map[int]bool{}
	for run, session := range slices.Backward(x.Sessions) {
		series, owner, main := x.Runs[run].Series, x.owners[run], session.Records[0]
		ended := ranWholeSince[series] || ranSince[series] && main.Subset
		if main.Failure != "" && !ended && owner != nil && owner.Failure == "" && !x.isStale(run) {
			owner.Failure = main.Failure
		}
		if !session.Plain() {
			ranSince[series], ranWholeSince[series] = true, ranWholeSince[series] || !main.Subset
		}
	}
}

// addRun notes one of the report's runs. They come oldest first, so the last has the last word.
func (s *Source) addRun(run int, session *history.Run, owner *Source) {
	main := session.Records[0]
	s.Window, s.Rootdir, s.Environment = append(s.Window, run), main.Rootdir, main.Environment
	if main.Whole() {
		s.Whole = append(s.Whole, run)
	}
	interrupted := slices.ContainsFunc(session.Records, func(r *history.Record) bool { return r.Interrupted })
	if interrupted {
		s.Unfinished = append(s.Unfinished, run)
	}
	s.Superseded = owner != s || !session.Current
	if session.Running() {
		// It will replace the last run, so how that ended is no longer news.
		for _, report := range append(slices.Clip(s.Companions), s.Report) {
			report.Interrupted = false
		}
		return
	} else if s.StoppedAtOnce {
		return
	}
	s.Interrupted = session.Current && (s.Interrupted || interrupted)
	if owner != s && session.Current {
		owner.Companions = append(owner.Companions, s.Report)
	}
}
