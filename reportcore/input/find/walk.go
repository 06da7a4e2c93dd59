package find

import (
	"context"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"

	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
)

const (
	// maxEntries bounds the files and folders that a walk of the workspace lists.
	maxEntries = 500_000
	// batchSize is how many folders are read between two checks of the bounds.
	batchSize = 128
)

// Walker lists a tree breadth first. Its results come in one order, and a
// bound cuts off the same deep folders each time.
type Walker struct {
	Limit int
	Skip  checkout.FolderKind // this kind of folder and those before it are not entered
	// Project, if set, keeps the walk out of the other projects inside this one.
	Project string
	// Follow, if set, chooses the links to folders that are entered, by their target.
	Follow func(target string) bool
}

// Folder is a folder that a walk has read.
type Folder struct {
	Path    string
	Entries []fs.DirEntry // sorted by name
	Err     error

	archive bool     // it has a report's archive, which is not entered
	via     []string // the real folders whose links led here
}

// Run calls visit for several folders at once. It calls what visit returns for one folder
// after another, until that is false. Run reports whether the whole tree was seen.
func (w Walker) Run(ctx context.Context, top string, visit func(Folder) (collect func() bool)) (complete bool) {
	for queue, seen := []Folder{{Path: top}}, 0; len(queue) > 0; {
		batch := queue[:min(len(queue), batchSize)]
		queue = queue[len(batch):]
		sizes, children := make([]int, len(batch)), make([][]Folder, len(batch))
		collect := make([]func() bool, len(batch))
		err := parallel.Each(ctx, min(runtime.GOMAXPROCS(0), 8), len(batch), func(_ *struct{}, i int) {
			f := batch[i]
			f.Entries, f.Err = disk.ReadDir(f.Path)
			sizes[i] = len(f.Entries)
			if f.Path != top && isSeparate(w.Project, f.Path, f.Entries) {
				f.Entries = nil
			}
			children[i] = w.children(&f)
			collect[i] = visit(f)
		})
		for i := range batch {
			if err != nil || ctx.Err() != nil || seen >= w.Limit || !collect[i]() {
				return false
			}
			queue, seen = append(queue, children[i]...), seen+sizes[i]
		}
	}
	return true
}

func (w Walker) children(f *Folder) (children []Folder) {
	for _, entry := range f.Entries {
		linked := w.Follow != nil && entry.Type() == fs.ModeSymlink
		if !entry.IsDir() && !linked || w.Skip.Covers(entry.Name()) {
			continue
		}
		child := Folder{Path: filepath.Join(f.Path, entry.Name()), via: f.via}
		if linked {
			child.via = append(slices.Clip(f.via), disk.Real(f.Path))
			target := disk.Real(child.Path)
			loops := slices.ContainsFunc(child.via, func(folder string) bool { return disk.Within(target, folder) })
			if loops || !disk.IsFolder(target) || !w.Follow(target) {
				continue
			}
		}
		if w.Skip == checkout.Samples && isArchive(child.Path) {
			f.archive = true
		} else {
			children = append(children, child)
		}
	}
	return children
}

// isSeparate reports whether a folder is a Python environment, or another project than this one.
func isSeparate(project, folder string, entries []fs.DirEntry) bool {
	return has(entries, checkout.EnvironmentMarks...) ||
		project != "" && has(entries, checkout.Marks...) && checkout.IsOtherProject(project, folder)
}

// SourceFiles maps each base name to the absolute paths of the files that have
// it, shallowest first. It has the bound of Walk, but enters folders of test input.
func SourceFiles(ctx context.Context, folder string) map[string][]string {
	files := map[string][]string{}
	walker := Walker{Limit: maxEntries, Skip: checkout.ToolData, Project: checkout.ProjectOf(folder)}
	walker.Run(ctx, filepath.Clean(folder), func(f Folder) func() bool {
		return func() bool {
			for _, entry := range f.Entries {
				path := filepath.Join(f.Path, entry.Name())
				if entry.Type().IsRegular() || !entry.IsDir() && disk.IsFile(path) {
					files[entry.Name()] = append(files[entry.Name()], path)
				}
			}
			return true
		}
	})
	return files
}
