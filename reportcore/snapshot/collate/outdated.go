package collate

import (
	"slices"

	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/past/ran"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/code"
)

// today compares what runs saw with the code and the packages as they are now.
type today struct {
	project *intake.Project
	// settled is set once the code has been read for every run. Until then, only runs are compared with each other.
	settled  bool
	packages map[string]installed // by interpreter
}

// installed is what an interpreter has now, and the note that says where to look.
type installed struct {
	note *witness.Note
	now  witness.Packages
}

func newToday(project *intake.Project) *today {
	return &today{project, project.Code.Tree != nil && !project.AwaitsCode(), map[string]installed{}}
}

// holds reports whether the packages are still as they were found.
func (t *today) holds() bool {
	for _, found := range t.packages {
		if found.note.PackagesNow() != found.now {
			return false
		}
	}
	return true
}

func (t *today) packagesDiffer(run *timeline.Run) bool {
	if run.Packages == 0 {
		return false
	}
	found, known := t.packages[run.Witness.Interpreter]
	if !known {
		found = installed{run.Witness, run.Witness.PackagesNow()}
		t.packages[run.Witness.Interpreter] = found
	}
	return found.now != 0 && found.now != run.Packages
}

// mayDiffer reports whether a file, by its path within the project, may not be as a run saw it.
func (t *today) mayDiffer(run *timeline.Run, file string) bool {
	past := t.project.Code.Past()
	if _, known := past.Changes(run.Code.Version, past.Latest()); !known || !t.settled {
		return true
	}
	_, changed := past.ChangeSince(run.Code.Version, file)
	return changed
}

// isStale reports whether the code or the packages have changed since a run began.
func (x *collator) isStale(run int) bool {
	if t := x.today; t.settled {
		return t.project.Code.ChangedSince(&x.Runs[run]) || t.packagesDiffer(&x.Runs[run])
	}
	return x.Runs.Changed(timeline.NewEntry(run, 0), timeline.NewEntry(len(x.Runs)-1, 0))
}

// markOutdated says of each result whether it is still one of today's code.
func (x *collator) markOutdated() {
	type since struct {
		stale bool
		reach *ran.Reach
	}
	runs, edits := make([]*since, len(x.Runs)), map[code.Change]ran.Edit{}
	for _, source := range x.Reports {
		source.Records = x.today.project.Ran
		for i := range source.Tests {
			test := &source.Tests[i]
			run := test.Entry.Run()
			if runs[run] == nil {
				if runs[run] = (&since{stale: x.isStale(run)}); runs[run].stale {
					runs[run].reach = x.today.reach(&x.Runs[run], edits)
				}
			}
			if runs[run].stale {
				test.Outdated = runs[run].reach.Reaches(test.Key)
				test.Unaffected = !test.Outdated
				test.Gone = test.Gone || x.wasDeleted(source, test)
			}
		}
	}
}

// wasDeleted reports whether an edit has taken away a test that did not fail. Asking for it would stop its runner.
func (x *collator) wasDeleted(owner *Source, test *snapshot.Test) bool {
	if !x.today.settled || !test.Outdated || test.Presence != snapshot.InRun || test.Status.Failing() {
		return false
	}
	_, edited := x.today.project.Code.Past().ChangeSince(test.Run().Code.Version, test.Key.File)
	return edited && !x.Finder.Place(test.Target, test.Name).Defined() && x.hasLostDeclaration(owner, *test)
}

// reach follows what has changed since a run to its tests. It is nil, which reaches all, when that cannot be done.
// edits remembers the files that have been compared.
func (t *today) reach(run *timeline.Run, edits map[code.Change]ran.Edit) *ran.Reach {
	if !t.settled || run.Witness == nil || run.Running || t.packagesDiffer(run) {
		return nil
	}
	changes, known := t.project.Code.Past().Changes(run.Code.Version, t.project.Code.Tree.Version())
	if !known || slices.ContainsFunc(changes, ran.ReachesAll) {
		return nil
	}
	record := t.project.Ran.Of(run.Witness)
	if record == nil || record.Off != "" {
		return nil
	}
	all := make([]ran.Edit, len(changes))
	for i, change := range changes {
		if _, compared := edits[change]; !compared {
			edits[change] = ran.EditOf(change, t.project.Code.TextOf)
		}
		all[i] = edits[change]
	}
	return record.Reach(all)
}
