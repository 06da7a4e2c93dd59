package breakage

import (
	"path/filepath"

	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/past/ran"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/verdict/blame"
)

// traces tell blame what tests ran, for the hunks that led to one version.
type traces struct {
	project *intake.Project
	failed  code.Version
	runs    map[*timeline.Run]*recorded
}

// recorded is the record of one run.
type recorded struct {
	*ran.Record
	paths map[string]string // as the record spells them, by the hunks' paths
	moved map[string]bool   // the files whose lines are not those of the hunks
}

// of is nil for a test with no record.
func (t traces) of(test *snapshot.Test) blame.Trace {
	run := test.Run()
	r := t.runs[run]
	if r == nil {
		r = &recorded{paths: map[string]string{}, moved: map[string]bool{}}
		changes, known := t.project.Code.Past().Changes(t.failed, run.Code.Version)
		if t.runs[run] = r; known {
			r.Record = t.project.Ran.Of(run.Witness)
		}
		for _, change := range changes {
			r.moved[change.Path] = true
		}
	}
	if !r.Has(test.Key) {
		return nil
	}
	return func(hunk *blame.Hunk, function string) (ran.Answer, bool) {
		path, known := r.paths[hunk.Path]
		if !known {
			path, _ = filepath.Rel(t.project.Root, hunk.Path)
			path = filepath.ToSlash(path)
			r.paths[hunk.Path] = path
		}
		if r.moved[path] {
			return r.Ran(test.Key, path, function), false
		}
		return r.RanLines(test.Key, path, function, hunk.First, hunk.End)
	}
}

// ofPasses leaves out the tests that last ran on other code than the failures, which may have lacked the hunks.
func (t traces) ofPasses(all, failures []*snapshot.Test) (passes []blame.Trace) {
	withHunks := map[code.Version]bool{t.failed: true}
	for _, test := range failures {
		withHunks[test.Run().Code.Version] = true
	}
	for _, test := range all {
		if test.Status.Passing() && withHunks[test.Run().Code.Version] {
			if trace := t.of(test); trace != nil {
				passes = append(passes, trace)
			}
		}
	}
	return passes
}
