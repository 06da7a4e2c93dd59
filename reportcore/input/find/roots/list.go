package roots

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

// maxEntries is the most files and folders that the search of one root looks at.
const maxEntries = 1_000_000

var errOutside = errors.New("not read, as it leads outside; add its target to test_roots and explore that")

// entry is a file, or something that could not be listed.
type entry struct {
	path, real string
	linked     bool // reached through a symbolic link
	err        error
}

// mayRead keeps a live root, which nobody has to ask for, to the workspace.
func (r Root) mayRead(resolved string) bool { return !r.Live || disk.Within(r.workspace, resolved) }

// list returns the files below a folder, which is walked once however many suites ask for it.
func (s *search) list(ctx context.Context, start string) ([]entry, error) {
	entries, known := s.listed[start]
	if known || !disk.IsFolder(start) {
		return entries, nil
	}
	if !disk.Within(s.root.Path, start) || !s.root.mayRead(disk.Real(start)) {
		return []entry{{path: start, real: start, err: errOutside}}, nil
	}
	walker, top := find.Walker{Limit: s.room, Skip: checkout.Dependencies, Follow: s.root.mayRead}, disk.Real(s.root.Path)
	// Any other root may well be a folder of checkouts.
	if top == s.root.workspace {
		walker.Project = checkout.ProjectOf(top)
	}
	complete := walker.Run(ctx, start, func(folder find.Folder) func() bool {
		found := s.root.entriesOf(folder, top)
		return func() bool {
			entries, s.room = append(entries, found...), s.room-len(folder.Entries)
			return s.room >= 0
		}
	})
	if !complete && ctx.Err() == nil {
		return nil, fmt.Errorf("more than %d files and folders: narrow the search with pre_paths or base_path", maxEntries)
	}
	s.listed[start] = entries
	return entries, ctx.Err()
}

// entriesOf lists one folder below the root, whose real path is top.
func (r Root) entriesOf(folder find.Folder, top string) (entries []entry) {
	resolved := disk.Real(folder.Path)
	if folder.Err != nil && !disk.IsMissing(folder.Err) {
		entries = []entry{{path: folder.Path, real: resolved, err: disk.Cause(folder.Err)}}
	}
	linked := relative(top, resolved) != relative(r.Path, folder.Path)
	for _, child := range folder.Entries {
		name := child.Name()
		e := entry{path: filepath.Join(folder.Path, name), real: filepath.Join(resolved, name), linked: linked}
		isFile := child.Type().IsRegular()
		if child.Type() == fs.ModeSymlink {
			e.real, e.linked, isFile = disk.Real(e.path), true, disk.IsFile(e.path)
		}
		switch {
		case find.IsTemporary(name), checkout.Dependencies.Covers(name):
		case isFile && r.mayRead(e.real):
			entries = append(entries, e)
		case !r.mayRead(e.real) && (format.TakesName(name) || disk.IsFolder(e.real)):
			entries = append(entries, entry{path: e.path, real: e.path, err: errOutside})
		}
	}
	return entries
}
