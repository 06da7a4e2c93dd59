package collate

import (
	"cmp"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// gatherFacts finds what the judge needs to know of the tests that have had trouble, and of those that are slow now.
func (x *collator) gatherFacts(all troubled) {
	x.facts = make(map[history.ID]*judge.Facts, len(all.order))
	suspects := make([]judge.Suspect, len(all.order))
	for i, id := range all.order {
		x.facts[id] = cmp.Or(x.facts[x.firstTwin(id)], &judge.Facts{File: x.Keys[id].File, Differ: x.differ})
		suspects[i] = judge.Suspect{History: all.byTest[id].entries, Facts: x.facts[id]}
	}
	for run, session := range x.Sessions {
		main := session.Records[0]
		for i, cause := range main.Causes.Below(len(main.Tests)) {
			if facts := x.facts[main.Tests[i]]; facts != nil {
				facts.Causes = append(facts.Causes, judge.Caused{Run: run, Cause: result.Cause(cause)})
			}
		}
	}
	judge.FindOutages(x.Runs, suspects)
	x.gatherDurations()
}

func (x *collator) differ(a, b timeline.Entry) (files []string, known bool) {
	changes, known := x.changedFiles(a, b)
	for _, change := range changes {
		files = append(files, change.Path)
	}
	return files, known
}

func (x *collator) gatherDurations() {
	slow := map[history.ID]map[int]time.Duration{}
	for _, session := range x.Sessions {
		if !session.Current {
			continue
		}
		for id, duration := range session.Records[0].Durations() {
			if duration >= judge.MinSlowdown {
				if x.facts[id] == nil {
					x.facts[id] = &judge.Facts{}
				}
				if x.facts[id].Durations == nil {
					x.facts[id].Durations = map[int]time.Duration{}
				}
				slow[id] = x.facts[id].Durations
			}
		}
	}
	for run := 0; run < len(x.Sessions) && len(slow) > 0; run++ {
		for id, duration := range x.Sessions[run].Records[0].Durations() {
			if slow[id] != nil {
				slow[id][run] = duration
			}
		}
	}
}

// compareWithLastPass finds what, besides the code, differs between a failing test's last pass in its series
// and its first failure since.
func (x *collator) compareWithLastPass(test *snapshot.Test) {
	failed := test.Run().Witness
	for _, entry := range slices.Backward(test.History) {
		switch note := x.Runs[entry.Run()].Witness; {
		case entry > test.Entry || x.Runs.Series(entry) != x.Runs.Series(test.Entry):
		case entry.Passing():
			if note != nil && failed != nil {
				test.PackageChanges = x.today.project.History.Notes.PackageChanges(note.Packages, failed.Packages)
				test.OtherVariables = note.Command.Variables.Differences(failed.Command.Variables)
			}
			return
		case entry.Failing() && note != nil:
			failed = note
		}
	}
}
