package ran

import (
	"maps"
	"path"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/source/lang"
)

// Edit is what has changed in one file.
type Edit struct {
	Path string // within the project, with slashes
	// Functions are those whose bodies differ. The empty name stands for the rest of the module.
	Functions []string
}

// ReachesAll reports whether a change cannot be put down to code that ran, as one of data or configuration.
// A new module can hide another, or be found by a search for plugins. A new file of tests is only collected.
func ReachesAll(change code.Change) bool {
	name := path.Base(change.Path)
	return path.Ext(name) != ".py" || name == "setup.py" || name == "noxfile.py" ||
		change.Before == 0 && !result.IsPytestFile(name)
}

// EditOf compares the two sides of a change to a Python file. text gives what a file held, if that is known.
func EditOf(change code.Change, text func(path string, content code.Digest) (string, bool)) Edit {
	edit := Edit{Path: change.Path}
	oldText, hasOld := text(change.Path, change.Before)
	newText, hasNew := text(change.Path, change.After)
	before, after := lang.Bodies(source.New(change.Path, oldText)), lang.Bodies(source.New(change.Path, newText))
	if !hasOld || !hasNew || change.After == 0 || before == nil || before.Broken || after.Broken {
		edit.Functions = []string{module}
		return edit
	}
	both := maps.Clone(before.Digests)
	maps.Copy(both, after.Digests)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if before.Digests[name] != after.Digests[name] {
			edit.Functions = append(edit.Functions, name)
		}
	}
	return edit
}

// Reach is how far some edits go among the tests of one run. A nil Reach goes to all.
type Reach struct {
	record *Record
	sets   [][]bool // for each process, the sets that hold a changed point; nil for all
}

// Reach follows edits to the code that the run saw.
func (r *Record) Reach(edits []Edit) *Reach {
	if r == nil {
		return nil
	}
	reach := &Reach{record: r, sets: make([][]bool, len(r.processes))}
	for i, p := range r.processes {
		if slices.ContainsFunc(edits, p.cannotFollow) {
			continue
		}
		changed := p.changedBy(edits)
		reach.sets[i] = make([]bool, len(p.sets))
		for set, members := range p.sets {
			reach.sets[i][set] = slices.ContainsFunc(members, func(point uint32) bool { return changed[point] })
		}
	}
	return reach
}

// Reaches reports whether the edits may change a test's result. They may, if the record lacks the test.
func (r *Reach) Reaches(test *result.TestKey) bool {
	if r == nil {
		return true
	}
	recorded := false
	for i, p := range r.record.processes {
		for _, set := range p.setsOf(test) {
			if recorded = true; r.sets[i] == nil || r.sets[i][set] {
				return true
			}
		}
	}
	return !recorded
}

// cannotFollow reports whether a file was loaded before the recording began, or a copy of it is installed.
func (p *process) cannotFollow(edit Edit) bool {
	_, watched := p.point(edit.Path, module)
	isUnwatched := func(name string) bool { return slices.Contains(p.Unwatched, name) }
	return !watched && slices.ContainsFunc(strings.Split(strings.TrimSuffix(edit.Path, ".py"), "/"), isUnwatched)
}

// changedBy marks the edited points, then whatever keeps a marked point, and everything in a marked module.
func (p *process) changedBy(edits []Edit) []bool {
	changed := make([]bool, len(p.PointNames))
	var queue []uint32
	mark := func(points ...uint32) {
		for _, point := range points {
			if !changed[point] {
				changed[point], queue = true, append(queue, point)
			}
		}
	}
	markNamed := func(path, name string) {
		if point, found := p.point(path, name); found {
			mark(point)
		}
	}
	markNamed("", subprocess)
	for _, edit := range edits {
		markNamed(edit.Path, text)
		for _, name := range edit.Functions {
			markNamed(edit.Path, name)
		}
	}
	for i := 0; i < len(queue); i++ {
		point := queue[i]
		mark(p.keepers[point]...)
		if f := p.files[p.Files[p.PointFiles[point]]]; p.PointNames[point] == module && f != nil {
			markNamed("", anyModule)
			mark(slices.Collect(maps.Values(f.functions))...)
		}
	}
	return changed
}
