package discover

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/parallel"
)

const (
	// maxEntries bounds the files and folders that one walk lists.
	maxEntries = 500_000
	// batchSize is how many folders are read between two checks of the bounds.
	batchSize = 128
)

// walker lists a tree breadth first. Its results come in one order, and a
// bound cuts off the same deep folders each time.
type walker[T any] struct {
	limit int
	skip  func(name string) bool
	// visit runs for several folders at once.
	visit func(listed) T
	// collect runs for one folder after another, and returns whether to go on.
	collect func(T) bool
}

// listed is a folder that a walk has read.
type listed struct {
	folder  string
	entries []fs.DirEntry // sorted by name
	err     error
	archive bool // it has a report's archive, which is not entered
}

// run reports whether the whole tree was seen. Links to folders are not followed.
func (w walker[T]) run(ctx context.Context, top string) (complete bool) {
	type outcome struct {
		found    T
		children []string
		size     int
	}
	for queue, seen := []string{top}, 0; len(queue) > 0; {
		batch := queue[:min(len(queue), batchSize)]
		queue = queue[len(batch):]
		outcomes := make([]outcome, len(batch))
		err := parallel.Each(ctx, min(runtime.GOMAXPROCS(0), 8), len(batch), func(_ *struct{}, i int) {
			l := listed{folder: batch[i]}
			l.entries, l.err = os.ReadDir(l.folder)
			outcomes[i].size = len(l.entries)
			if l.folder != top && isEnvironment(l.entries) {
				l.entries = nil
			}
			outcomes[i].children, l.archive = w.children(l)
			outcomes[i].found = w.visit(l)
		})
		for _, o := range outcomes {
			if err != nil || ctx.Err() != nil || seen >= w.limit || !w.collect(o.found) {
				return false
			}
			queue, seen = append(queue, o.children...), seen+o.size
		}
	}
	return true
}

func (w walker[T]) children(l listed) (children []string, archive bool) {
	for _, entry := range l.entries {
		if !entry.IsDir() || w.skip(entry.Name()) {
			continue
		}
		if child := filepath.Join(l.folder, entry.Name()); isArchive(child) {
			archive = true
		} else {
			children = append(children, child)
		}
	}
	return children, archive
}

// SourceFiles maps each base name to the absolute paths of the files that have
// it, shallowest first. It has the bound of Walk, but enters folders of test input.
func SourceFiles(ctx context.Context, folder string) map[string][]string {
	files := map[string][]string{}
	walker[[]string]{
		limit: maxEntries,
		skip:  belongsToTool,
		visit: func(l listed) (paths []string) {
			for _, entry := range l.entries {
				if entry.IsDir() {
					continue
				}
				if path := filepath.Join(l.folder, entry.Name()); entry.Type().IsRegular() || disk.IsFile(path) {
					paths = append(paths, path)
				}
			}
			return paths
		},
		collect: func(paths []string) bool {
			for _, path := range paths {
				name := filepath.Base(path)
				files[name] = append(files[name], path)
			}
			return true
		},
	}.run(ctx, filepath.Clean(folder))
	return files
}
