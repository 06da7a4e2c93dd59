package collate

import (
	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/snapshot"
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
	switch t := x.today; {
	case x.Runs[run].Running:
		return false
	case t.settled:
		return t.project.Code.ChangedSince(&x.Runs[run]) || t.packagesDiffer(&x.Runs[run])
	}
	return x.Runs.Changed(timeline.NewEntry(run, 0), timeline.NewEntry(len(x.Runs)-1, 0))
}

// markOutdated says of each result whether it is still one of today's code.
func (x *collator) markOutdated() {
	stale := map[int]bool{}
	last, lastIsStale := -1, false
	for _, source := range x.Reports {
		for i := range source.Tests {
			test := &source.Tests[i]
			if run := test.Entry.Run(); run != last {
				if _, known := stale[run]; !known {
					stale[run] = x.isStale(run)
				}
				last, lastIsStale = run, stale[run]
			}
			if lastIsStale {
				test.Outdated = x.reaches(test)
				test.Unaffected = !test.Outdated
			}
		}
	}
}

// reaches reports whether what has changed since a result may reach its test. With no record of what it ran, it may.
func (x *collator) reaches(*snapshot.Test) bool { return true }
