// Package breakage gives each failure of a snapshot the changes since its test last passed, as blame ranks them.
package breakage

import (
	"context"
	"maps"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/fault"
	"pytest-report-lsp/reportcore/verdict/blame"
)

// maxCompared is how many changed files of a pair of versions have their texts compared.
const maxCompared = 300

// versions are the code of a test's last pass and of its first failure since.
type versions struct{ passed, failed code.Version }

type blameKey struct {
	versions
	test   uint64
	series int
}

func keyOf(pair versions, test *snapshot.Test) blameKey {
	return blameKey{pair, test.Key.Hash(), test.Run().Series}
}

type blamed struct {
	grounds  grounds
	breakage *blame.Breakage
}

// grounds are what a ranking was made from, besides the hunks.
type grounds struct {
	message  uint64 // a digest
	run      string // whose record says what the test ran
	running  bool
	failures int // that came with the same hunks
}

func groundsOf(test *snapshot.Test, failures int) grounds {
	g := grounds{message: xxhash.Sum64String(test.Message), running: test.Run().Running, failures: failures}
	if note := test.Run().Witness; note != nil {
		g.run = note.ID
	}
	return g
}

// Memory holds what broke each of a project's failures, so that it is worked out once.
type Memory struct {
	// Revision rises when there is something new to attach.
	Revision int

	known       map[blameKey]blamed
	differences map[versions]*blame.Difference
	pending     map[versions][]*snapshot.Test // all the failures of each pair that is to be ranked
	tests       []*snapshot.Test
	erasures    int  // counts the calls of Erase, so that work begun before one is thrown away
	withText    bool // whether source text was kept when these were made
}

// Erase lets go of all that was made from kept text.
func (b *Memory) Erase() {
	*b = Memory{Revision: b.Revision + 1, erasures: b.erasures + 1, withText: b.withText}
}

// UseText says whether the text of source files may be used.
func (b *Memory) UseText(allowed bool) {
	if b.withText != allowed {
		b.withText = allowed
		b.Erase()
	}
}

// IsPending reports whether Attach met failures that there is Work to do for.
func (b *Memory) IsPending() bool { return len(b.pending) > 0 }

func versionsOf(test *snapshot.Test) (found versions, changed bool) {
	passed, failed, _ := test.Span()
	if passed == nil || failed == nil {
		return found, false
	}
	found = versions{passed.Code.Version, failed.Code.Version}
	return found, found.passed != 0 && found.failed != found.passed
}

// Attach gives newly collated failures what is known of them, and notes the rest as pending.
func (b *Memory) Attach(p *intake.Project, tests []*snapshot.Test) {
	known, failures := map[blameKey]blamed{}, map[versions][]*snapshot.Test{}
	note := func(test *snapshot.Test) {
		if !test.Status.Failing() {
			return
		}
		if pair, changed := versionsOf(test); changed {
			if _, found := p.Code.Past().Changes(pair.passed, pair.failed); found {
				failures[pair] = append(failures[pair], test)
			}
		}
	}
	for _, test := range tests {
		note(test)
		for _, other := range test.Others {
			note(other)
		}
	}
	b.pending, b.tests = map[versions][]*snapshot.Test{}, tests
	for pair, together := range failures {
		for _, test := range together {
			key := keyOf(pair, test)
			was, found := b.known[key]
			if found {
				// An order from other grounds is better than none, until the new one comes.
				known[key], test.Breakage = was, was.breakage
			}
			if was.grounds != groundsOf(test, len(together)) {
				b.pending[pair] = together
			}
		}
	}
	b.known = known
	maps.DeleteFunc(b.differences, func(pair versions, _ *blame.Difference) bool { return failures[pair] == nil })
}

// Work returns the work on the pending failures, which touches nothing else.
// Its result is to be applied on the goroutine of the loads.
func (b *Memory) Work(p *intake.Project) func(context.Context) (apply func()) {
	pending, all, erasures, withText := b.pending, b.tests, b.erasures, b.withText
	differences := map[versions]*blame.Difference{}
	maps.Copy(differences, b.differences)
	return func(ctx context.Context) func() {
		found, files := map[blameKey]blamed{}, source.NewCache()
		for pair, tests := range pending {
			breakages := make([]*blame.Breakage, len(tests))
			_ = fault.Contain(func() {
				if ctx.Err() != nil {
					return
				}
				if differences[pair] == nil {
					differences[pair] = difference(p, pair, withText)
				}
				traces := traces{project: p, failed: pair.failed, runs: map[*timeline.Run]*recorded{}}
				breakages = differences[pair].Rank(failuresOf(tests, traces), traces.ofPasses(all, tests), files.Get)
			})
			for i, test := range tests {
				found[keyOf(pair, test)] = blamed{groundsOf(test, len(tests)), breakages[i]}
			}
		}
		return func() {
			if b.erasures == erasures && ctx.Err() == nil {
				maps.Copy(b.known, found)
				b.differences = differences
			}
			b.Revision++
		}
	}
}

func failuresOf(tests []*snapshot.Test, traces traces) []blame.Failure {
	failures := make([]blame.Failure, len(tests))
	for i, test := range tests {
		_, _, late := test.Span()
		failures[i] = blame.Failure{
			File: test.Target.File, Class: test.Target.Class, Name: test.Name,
			Message: test.Message, Frames: test.Target.Known().Frames, Trace: traces.of(test),
			OtherChanges: len(test.PackageChanges)+len(test.OtherVariables) > 0, Late: late,
		}
	}
	return failures
}

func difference(p *intake.Project, pair versions, withText bool) *blame.Difference {
	changes, _ := p.Code.Past().Changes(pair.passed, pair.failed)
	edits := make([]blame.Edit, len(changes))
	for i, change := range changes {
		path := filepath.Join(p.Root, change.Path)
		edits[i].Path = path
		if !withText || i >= maxCompared {
			continue
		}
		before, hasBefore := p.Code.Text(change.Before)
		if after, hasAfter := p.Code.Text(change.After); hasBefore && hasAfter {
			edits[i].Before, edits[i].After = source.New(path, before), source.New(path, after)
		}
	}
	return blame.Between(p.Root, edits)
}
