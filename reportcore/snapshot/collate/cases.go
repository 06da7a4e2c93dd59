package collate

import (
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
)

// casesOf lists the cases of a current run's tests: from its file, with what only its other files have.
func (x *collator) casesOf(run *history.Run) []*result.Case {
	main := run.Records[0]
	cases := make([]*result.Case, len(main.Tests))
	file := main.Growing
	if source := x.byName[main.Report]; source.Record == main {
		file = source.Run
	}
	if file == nil {
		for i, id := range main.Tests {
			cases[i] = x.storedCase(main, id, main.Outcomes[i])
		}
		return cases
	}
	labelled := x.labelledCases(run.Records[1:])
	for i, c := range file.Tests(main.Attempts) {
		if outcome := main.Outcomes[i]; outcome&^result.Unsure != result.OutcomeOf(c) {
			c = withOutcome(*c, outcome, file.Attempts(c, main.Attempts))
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
		kept := x.Failure(record, x.positions[record][id])
		c.Message, c.Duration, c.Retries, c.Extra = kept.Message, kept.Duration, kept.Retries, kept.Extra
		if kept.Suite != "" {
			c.Suite = kept.Suite
		}
	}
	return withOutcome(c, outcome, 0)
}

func (x *collator) newTest(owner *Source, id history.ID, entry timeline.Entry, c *result.Case) snapshot.Test {
	key := &x.Keys[id]
	test := snapshot.Test{Case: c, Key: key, Report: owner.Report, Target: x.targetOf(owner, key, entry),
		History: x.HistoryOf(id), Entry: entry}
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
