package code

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/system/clock"
)

// ReadSaved is Read for a caller that knows which files have been written. It looks at no others, and stores nothing
// until the next Read. It is nil when only Read can tell, as for a file that is new or gone.
func (r *Reader) ReadSaved(paths []string, known Known) *Tree {
	// Each edit leaves its time in the tree, which only Read thins out.
	if r.takeUpKept(); r.tree == nil || len(r.tree.edits) > maxEdits*len(r.index)+1000 {
		return nil
	}
	began := clock.Now()
	var files []listedFile
	for _, path := range paths {
		inside, _ := filepath.Rel(r.project, path)
		file := listedFile{path: filepath.ToSlash(inside)}
		e := r.index[file.path]
		info, err := os.Lstat(path)
		if e == nil || e.Gone || err != nil || !info.Mode().IsRegular() || info.Name() == ".gitignore" {
			return nil
		}
		if file.stamp, err = stampOf(path); err != nil {
			return nil
		}
		file.kind, file.mayBeIgnored = kindOf(file.path), e.MayBeIgnored
		files = append(files, file)
	}
	tree := *r.tree
	var changes []Change
	var buffer []byte
	for _, file := range files {
		e := r.index[file.path]
		r.noteWrite(file, r.digestOf(file, &buffer), began)
		e.undoOutputs(file.path, known.Runs)
		if last := latest(e.Edits); last.Content != e.counted {
			changes = append(changes, Change{file.path, e.counted, last.Content, e.countedSize})
			at, _ := slices.BinarySearch(tree.edits, last.At)
			tree.edits = slices.Insert(slices.Clip(tree.edits), at, last.At)
		}
		tree.version -= shareOf(file.path, e.counted)
		tree.add(file.path, e)
		e.count()
	}
	r.noteVersion(tree.version, changes, known.Versions)
	tree.past, r.tree, r.unkept = r.Past(), &tree, true
	return &tree
}

// LastEdited lists the source files that have been seen to change, as absolute paths: the last hundred at most.
func (r *Reader) LastEdited() (paths []string) {
	for path, e := range r.index {
		if e.IsSource && len(e.Edits) > 1 {
			paths = append(paths, path)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(r.index[b].Written, r.index[a].Written) })
	paths = paths[:min(len(paths), 100)]
	for i, path := range paths {
		paths[i] = filepath.Join(r.project, path)
	}
	return paths
}
