// Package identify decides which test each result belongs to: its file and
// class, its own history, whether it is carried, and whether two reports mean
// the same test.
package identify

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/format/lastfailed"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// Input is one report's run and all that is known around it.
type Input struct {
	Run     *result.Run
	Written time.Time // when its file was
	// History has Run as its current build. It is told of classes that evidence names.
	History *history.History
	Project *locate.Project
	Finder  *locate.Finder
	Origins *Origins
	Caches  []string // the lastfailed files that pytest's configuration leads to
	Several bool     // other reports are on show too
}

// Origins remembers each file as it was when a result was first loaded, which
// is what "edited since this run" and anchored lines are measured from.
type Origins struct{ kept, used map[originKey]*source.File }

type originKey struct {
	run  uint64
	path string
}

// identifier holds the state of one call of Tests.
type identifier struct {
	Input
	report   *snapshot.Report
	table    *history.Table
	resolver *locate.Resolver
	slots    []int32 // by history.ID: 1 + the index in report.Tests of a test in the run
	cache    *failedIDs
	absence  absence
	// functions counts the records of each function, in the builds asked about.
	functions map[uint16]map[[2]string]int
}

// Tests fills in a report's tests and timeline. It reports whether every
// failure's file was found, as otherwise a new file could change the answer.
func Tests(report *snapshot.Report, in Input) (complete bool) {
	x := &identifier{Input: in, report: report, table: in.History.Table(report.History.MaxBuilds)}
	x.resolver = locate.NewResolver(in.Project, filepath.Dir(report.Path), in.Run, x.fit)
	report.Rootdir, report.Timeline = x.resolver.Rootdir(), x.table.Timeline
	report.Builds = min(len(report.Timeline), report.History.MaxBuilds)
	in.Origins.kept, in.Origins.used = in.Origins.used, map[originKey]*source.File{}

	x.addRun()
	twins := x.findTwins()
	var absent []snapshot.Test
	for id := range history.ID(in.History.Len()) {
		if trail := x.table.Trail(id); x.slots[id] == 0 && len(trail) > 0 && !twins.has(id) && (in.Several || trail.Troubled()) {
			absent = append(absent, x.pastTest(id, trail))
		}
	}
	absent = append(absent, x.separate(twins)...)

	for i := range report.Tests {
		x.complete(&report.Tests[i])
	}
	if in.Run.Naming == result.Foreign {
		x.placeParents()
	}
	complete = !slices.ContainsFunc(report.Tests, isUnplaced)
	for i := range absent {
		x.addAbsent(&absent[i])
	}
	if in.Run.Format == lastfailed.Name {
		// pytest never forgets the ids of tests that are gone.
		report.Tests = slices.DeleteFunc(report.Tests, func(t snapshot.Test) bool { return !x.exists(&t) })
	}
	in.Origins.kept = nil
	return complete
}

// fit counts the suite's tests whose names a file contains.
func (x *identifier) fit(path, suite string) (score int) {
	file := x.Finder.File(path)
	tried := 0
	for i := 0; file != nil && i < len(x.Run.Cases) && tried < 50; i++ {
		if c := &x.Run.Cases[i]; c.Suite == suite {
			tried++
			if strings.Contains(file.Text, result.Function(c.Name)) {
				score++
			}
		}
	}
	return score
}

func (x *identifier) addRun() {
	x.slots = make([]int32, x.History.Len())
	if len(x.Run.Cases) == 0 {
		return
	}
	tests := make([]snapshot.Test, len(x.Run.Cases), len(x.Run.Cases)+16)
	var target locate.Target
	for i, id := range x.History.CurrentTests() {
		c := &x.Run.Cases[i]
		if i == 0 || c.Suite != x.Run.Cases[i-1].Suite {
			target = x.resolver.Suite(c.Suite)
		}
		tests[i] = snapshot.Test{Case: c, Report: x.report, Target: target, Trail: x.table.Trail(id), Ordinal: x.History.Key(id).Ordinal}
		if x.Run.Format == lastfailed.Name {
			x.fromCache(&tests[i])
		}
		x.slots[id] = int32(i + 1)
	}
	x.report.Tests = tests
}

// fromCache reads the classes of a node id. One that ends in a class is that of its collection error.
func (x *identifier) fromCache(test *snapshot.Test) {
	test.Target.Class, test.Target.Certainty = test.Extra.Class, locate.Named
	class := strings.TrimPrefix(test.Extra.Class+"::"+test.Name, "::")
	if file := x.Finder.File(test.Target.File); file != nil && source.IsPython(file.Path) && x.Finder.HasClass(file, class) {
		test.Target.Class = class
		test.Case = &result.Case{Suite: test.Suite + "::" + class, Name: result.CollectionError, Status: result.Error}
	}
}

// pastTest is a test that was not in the run, with its last result.
func (x *identifier) pastTest(id history.ID, trail history.Trail) snapshot.Test {
	last := trail[len(trail)-1]
	c := x.History.Case(x.table.Builds[last.Build], id, last.Outcome)
	return snapshot.Test{
		Case: &c, Report: x.report, Target: x.resolver.Suite(c.Suite), Trail: trail,
		Presence: snapshot.Absent, Ordinal: x.History.Key(id).Ordinal,
	}
}

// complete judges a test and, if it has had trouble, looks at its source.
func (x *identifier) complete(test *snapshot.Test) {
	if !test.Status.Failing() && !test.Trail.Troubled() {
		return
	}
	since := x.mark(test).History
	if test.Name == result.CollectionError {
		// Reports do not list a file that could be collected, so its errors would read as one streak.
		since = max(since, x.lastCollected(test.Suite, history.At(test.When())))
	}
	for len(test.Trail) > 0 && x.table.Builds[test.Trail[0].Build].Start < since && (len(test.Trail) > 1 || test.Presence != snapshot.InRun) {
		test.Trail = test.Trail[1:]
	}
	test.Verdict = test.Reading().Verdict
	if test.Status.Failing() || test.Verdict != history.NoVerdict {
		x.gatherClues(test)
	}
}

func (x *identifier) mark(test *snapshot.Test) history.Mark {
	if len(x.History.Marks) == 0 {
		return history.Mark{}
	}
	return x.History.Marks[test.Key()]
}

// origin returns a file as it was when a test's result was first loaded.
func (x *identifier) origin(test *snapshot.Test, path string) *source.File {
	key := originKey{path: path}
	if len(test.Trail) > 0 {
		key.run = x.table.Builds[test.Trail[len(test.Trail)-1].Build].Content
	}
	file := x.Origins.used[key]
	if file == nil {
		if file = x.Origins.kept[key]; file == nil {
			file = x.Finder.File(path)
		}
		x.Origins.used[key] = file
	}
	return file
}
