package collate

import (
	"slices"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
)

// describeReports gives each run the report that it is shown under, and each report its runs.
func (x *collator) describeReports() {
	x.owners = make([]*Source, len(x.Runs))
	inSeries, latest := map[int]*Source{}, result.Instant(0)
	for run, session := range x.Sessions {
		latest = session.Order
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
	for _, cache := range x.Unreported {
		latest = max(latest, cache.Order)
	}
	builds := x.Builds()
	for _, source := range x.Reports {
		source.Runs, source.Builds, source.Latest = x.Runs, builds, latest
		source.Omitted = max(source.Omitted, x.History.Runs(source.Name))
		source.Window = source.Window[max(0, len(source.Window)-source.History.MaxBuilds):]
		source.Omitted -= max(len(source.Window), 1)
		if source.Omitted < 0 || !source.History.Enabled || source.Fallback() {
			source.Omitted = 0
		}
		source.RunSince = source.Pytest && slices.ContainsFunc(x.Unreported, func(cache *history.Record) bool { return cache.Rootdir == source.Rootdir })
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
	if s.StoppedAtOnce {
		return
	}
	s.Interrupted = session.Current && (s.Interrupted || interrupted)
	if owner != s && session.Current {
		owner.Companions = append(owner.Companions, s.Report)
	}
}

// casesOf lists the cases of a current run's tests: from its file, with what only its other files have.
func (x *collator) casesOf(run *history.Run) []*result.Case {
	main := run.Records[0]
	cases := make([]*result.Case, len(main.Tests))
	source := x.byName[main.Report]
	if source.Record != main {
		for i, id := range main.Tests {
			cases[i] = x.storedCase(main, id, main.Outcomes[i])
		}
		return cases
	}
	labelled := x.labelledCases(run.Records[1:])
	for i, c := range source.Run.Tests(main.Attempts) {
		if outcome := main.Outcomes[i]; outcome&^result.Unsure != result.OutcomeOf(c) {
			c = withOutcome(*c, outcome, source.Run.Attempts(c, main.Attempts))
		}
		if other := labelled[main.Tests[i]]; other != nil {
			c = withLabels(*c, other)
		}
		cases[i] = c
	}
	return cases
}

// labelledCases finds, in a run's lesser files, the cases that have something to add.
func (x *collator) labelledCases(records []*history.Record) map[history.ID]*result.Case {
	labelled := map[history.ID]*result.Case{}
	for _, record := range records {
		if source := x.byName[record.Report]; source != nil && source.Record == record {
			for i, c := range source.Run.Tests(record.Attempts) {
				if c.Status == result.XPassed || c.Extra != nil && (c.Extra.Owners != nil || c.Extra.Severity != "") {
					labelled[record.Tests[i]] = c
				}
			}
		}
	}
	return labelled
}

func withOutcome(c result.Case, outcome result.Outcome, attempts int32) *result.Case {
	c.Status = outcome.Status()
	if outcome&result.Retried != 0 {
		c.Retries = max(c.Retries, attempts, 1)
	}
	return &c
}

func withLabels(c result.Case, from *result.Case) *result.Case {
	if c.Status == result.Passed && from.Status == result.XPassed {
		c.Status = result.XPassed // JUnit has no word for it.
	}
	more := c.More()
	more.Owners, more.Severity, c.Extra = from.More().Owners, from.More().Severity, &more
	return &c
}

// storedCase rebuilds a result whose file has gone, as far as it was kept. record is nil for one from pytest's cache.
func (x *collator) storedCase(record *history.Record, id history.ID, outcome result.Outcome) *result.Case {
	key := &x.Keys[id]
	c := result.Case{Suite: key.File, Name: key.Name}
	if key.File == "" {
		c.Suite = key.Scope
	}
	if record != nil && outcome.Failing() && outcome&result.FromCache == 0 {
		if x.positions[record] == nil {
			x.positions[record] = map[history.ID]int{}
			for i, outcome := range record.Outcomes {
				if outcome.Failing() {
					x.positions[record][record.Tests[i]] = i
				}
			}
		}
		kept := x.History.Failure(record, x.positions[record][id])
		c.Message, c.Duration, c.Retries, c.Extra = kept.Message, kept.Duration, kept.Retries, kept.Extra
		if kept.Suite != "" {
			c.Suite = kept.Suite
		}
	}
	return withOutcome(c, outcome, 0)
}

func (x *collator) newTest(owner *Source, id history.ID, entry timeline.Entry, c *result.Case) snapshot.Test {
	key := &x.Keys[id]
	test := snapshot.Test{Case: c, Key: key, Report: owner.Report, Target: x.targetOf(owner, key, entry), History: x.HistoryOf(id), Entry: entry}
	if key.File == "" && test.Target.Language != "" {
		test.Target = owner.Files().Likeliest(c, test.Target)
	}
	return test
}

// pathOf is quick for a test of the same file as the one before.
func (x *collator) pathOf(key *result.TestKey) string {
	if key.File != x.lastFile {
		x.lastFile, x.lastPath, x.lastLanguage = key.File, x.Path(*key), ""
	}
	return x.lastPath
}

// targetOf is what a result's key says of its place.
func (x *collator) targetOf(owner *Source, key *result.TestKey, entry timeline.Entry) locate.Target {
	if key.File == "" {
		return locate.Target{Language: languageOf(owner, "")}
	}
	path := x.pathOf(key)
	if x.lastLanguage == "" {
		x.lastLanguage = languageOf(owner, key.File)
	}
	target := locate.Target{File: path, Class: key.Scope, Certainty: locate.Named, Language: x.lastLanguage}
	switch outcome := entry.Outcome(); {
	case key.Ambiguous():
		target.Class, target.Certainty, target.SharedName = "", locate.Unknown, true
	case outcome&result.Unsure != 0:
		target.Certainty, target.SharedName = locate.Likely, true
	case outcome&result.FromCache == 0 && x.Sessions[entry.Run()].Records[0].Naming == result.PytestPath:
		target.Certainty = locate.Sole
	}
	return target
}
