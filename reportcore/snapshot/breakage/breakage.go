// Package breakage gives each failure of a snapshot the changes since its test last passed, as package blame ranks them.
package breakage

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/past/intake"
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
	message  uint64 // a digest of the error text that the hunks were ranked by
	breakage *blame.Breakage
}

// Memory holds what broke each of a project's failures, so that it is worked out once.
type Memory struct {
	// Revision rises when there is something new to attach.
	Revision int

	known       map[blameKey]blamed
	differences map[versions]*blame.Difference
	pending     map[versions][]*snapshot.Test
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

// versionsOf finds the code of a test's last pass, and of the first failure since whose code is known.
func versionsOf(test *snapshot.Test) (found versions, changed bool) {
	runs := test.Report.Runs
	for _, entry := range slices.Backward(test.History) {
		version := runs[entry.Run()].Code.Version
		switch {
		case entry.Run() > test.Entry.Run() || runs.Series(entry) != runs.Series(test.Entry):
		case entry.Outcome().Passing():
			found.passed = version
			return found, version != 0 && found.failed != 0 && found.failed != version
		case entry.Outcome().Failing() && version != 0:
			found.failed = version
		}
	}
	return found, false
}

// Attach gives newly collated failures what is known of them, and notes the rest as pending.
func (b *Memory) Attach(p *intake.Project, tests []*snapshot.Test) {
	known, used := map[blameKey]blamed{}, map[versions]bool{}
	b.pending = map[versions][]*snapshot.Test{}
	attach := func(test *snapshot.Test) {
		if !test.Status.Failing() {
			return
		}
		pair, changed := versionsOf(test)
		if !changed {
			return
		}
		if _, found := p.Code.Past().Changes(pair.passed, pair.failed); !found {
			return
		}
		key := keyOf(pair, test)
		was, found := b.known[key]
		used[pair] = true
		if found {
			// An order from another message is better than none, until the new one comes.
			known[key], test.Breakage = was, was.breakage
		}
		if !found || was.message != xxhash.Sum64String(test.Message) {
			b.pending[pair] = append(b.pending[pair], test)
		}
	}
	for _, test := range tests {
		attach(test)
		for _, other := range test.Others {
			attach(other)
		}
	}
	b.known = known
	maps.DeleteFunc(b.differences, func(pair versions, _ *blame.Difference) bool { return !used[pair] })
}

// Work returns the work on the pending failures, which touches nothing else.
// Its result is to be applied on the goroutine of the loads.
func (b *Memory) Work(p *intake.Project) func(context.Context) (apply func()) {
	pending, erasures, withText := b.pending, b.erasures, b.withText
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
				breakages = differences[pair].Rank(failuresOf(tests), files.Get)
			})
			for i, test := range tests {
				found[keyOf(pair, test)] = blamed{xxhash.Sum64String(test.Message), breakages[i]}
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

func failuresOf(tests []*snapshot.Test) []blame.Failure {
	failures := make([]blame.Failure, len(tests))
	for i, test := range tests {
		failures[i] = blame.Failure{
			File: test.Target.File, Class: test.Target.Class, Name: test.Name,
			Message: test.Message, Frames: test.Target.Known().Frames,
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
