package code

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/result"
)

// Tree is a project's code at one moment. It never changes.
type Tree struct {
	version Version
	// lastWrite also counts a write that left the content as it was. It could have undone an edit that a run saw.
	lastWrite result.Instant
	edits     []result.Instant // sorted

	project   string
	past      *Past
	folders   []string
	lastInput result.Instant  // the latest edit that was surely no run's own
	data      map[string]bool // the inputs that are not source
}

func treeOf(index map[string]*entry) *Tree {
	tree := &Tree{version: 1, edits: make([]result.Instant, 0, len(index)), data: map[string]bool{}}
	for path, e := range index {
		for _, edit := range e.Edits {
			tree.edits = append(tree.edits, edit.At)
		}
		if e.isInput() && !e.IsSource {
			tree.data[path] = true
		}
		tree.add(path, e)
	}
	slices.Sort(tree.edits)
	return tree
}

// add counts a file in the version and in the latest times.
func (t *Tree) add(path string, e *entry) {
	last := latest(e.Edits)
	t.version += shareOf(path, last.Content)
	t.lastWrite = max(t.lastWrite, last.At)
	if e.isInput() && (e.IsSource || len(e.Edits) > 1) {
		t.lastInput = max(t.lastInput, last.At)
	}
	if last.Content != 0 && !e.isOutput() {
		t.lastWrite = max(t.lastWrite, e.Written)
	}
}

// shareOf is what a file adds to the version. A sum does not depend on the order of the files.
func shareOf(path string, content Digest) Version {
	if content == 0 {
		return 0
	}
	var room [256]byte
	return Version(xxhash.Sum64(binary.LittleEndian.AppendUint64(append(room[:0], path...), uint64(content))))
}

// Version is that of the code now, or zero when it is not known.
func (t *Tree) Version() Version { return t.version }

// Size is about how many files there are.
func (t *Tree) Size() int { return len(t.edits) }

// At returns what the files prove about the code that a run saw.
func (t *Tree) At(run Session) Mark {
	mark := Mark{Read: true}
	// A file that a run rewrites with the same content is no change.
	unedited := len(t.edits) == 0 || t.edits[len(t.edits)-1] <= run.Start
	if run.Start != 0 && unedited && t.lastWrite <= max(run.Start, run.End) {
		mark.Version = t.version
	}
	if count, _ := slices.BinarySearch(t.edits, run.End+1); count > 0 {
		mark.LastEdit = t.edits[count-1]
	}
	return mark
}
