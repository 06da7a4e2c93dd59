package code

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/parallel"
)

// The code of a project past these limits is not known. What is left out by name or is ignored does not count.
const (
	MaxFiles = 100_000 // files and folders
	MaxBytes = 1 << 30 // of the files that are read
	// MaxFileBytes is the size above which a file is not read, and goes by its size and time.
	MaxFileBytes = 8 << 20
)

const workers = 4

var errTooLarge = errors.New("the project is too large")

// listedFile is a file that may be code. Its path is within the project, with slashes.
type listedFile struct {
	path   string
	kind   kind
	isLink bool
	stamp  stamp
	// moved is when a folder above it was last seen to be moved, which leaves the file's own times alone.
	moved result.Instant
}

type folder struct {
	prefix string // empty, or ending in a slash
	rules  ignoreRules
	moved  result.Instant
	// What listing it found.
	files   []listedFile
	folders []*folder
}

type walker struct {
	root         string // ends in a separator
	global       ignoreRules
	count, bytes atomic.Int64
}

// listing is what a walk found.
type listing struct {
	began   time.Time
	files   [][]listedFile // by folder
	folders []string       // absolute
	err     error
}

// walk lists a project one depth at a time. It asks about each file only then, as the project may be past the limit on files.
func walk(ctx context.Context, project string) (found listing) {
	found.began = clock.Now()
	w := walker{root: project + string(filepath.Separator), global: globalRules()}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	each := func(folders []*folder, do func(*folder) error) error {
		return parallel.Each(ctx, workers, len(folders), func(_ *struct{}, i int) {
			if err := do(folders[i]); err != nil {
				stop(err)
			}
		})
	}
	all := []*folder{{rules: checkoutRules(w.global, project, "")}}
	for listed := 0; listed < len(all); {
		level := all[listed:]
		if listed, found.err = len(all), each(level, w.list); found.err != nil {
			return found
		}
		for _, f := range level {
			all = append(all, f.folders...)
		}
	}
	found.err = each(all, w.stampFiles)
	for _, f := range all {
		if f.files != nil {
			found.files, found.folders = append(found.files, f.files), append(found.folders, filepath.Clean(w.root+f.prefix))
		}
	}
	return found
}

// stampFiles drops the files that have gone since their folder was listed.
func (w *walker) stampFiles(f *folder) (err error) {
	kept := f.files[:0]
	for _, file := range f.files {
		if file.stamp, err = stampOf(w.root + file.path); err != nil {
			continue
		}
		if file.stamp.Size <= MaxFileBytes && w.bytes.Add(file.stamp.Size) > MaxBytes {
			return errTooLarge
		}
		kept = append(kept, file)
	}
	f.files = kept
	return nil
}

func (w *walker) list(f *folder) error {
	path := filepath.Clean(w.root + f.prefix)
	entries, err := os.ReadDir(path)
	if err != nil && f.prefix == "" {
		return err
	}
	holds := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		return found
	}
	if f.prefix != "" {
		if slices.ContainsFunc(toolMarks, holds) {
			return nil
		}
		if holds(".git") {
			if _, linked := gitFolder(path); linked {
				return nil
			}
			f.rules = checkoutRules(w.global, path, f.prefix)
		}
		if own, err := stampOf(path); err == nil && own.Changed > own.Modified {
			f.moved = max(f.moved, own.time())
		}
	}
	if holds(".gitignore") {
		f.rules = f.rules.with(filepath.Join(path, ".gitignore"), f.prefix)
	}
	f.files = make([]listedFile, 0, len(entries))
	for _, entry := range entries {
		if w.add(f, entry) && w.count.Add(1) > MaxFiles {
			return errTooLarge
		}
	}
	return nil
}

// add puts an entry in its folder's listing, unless it is left out.
func (w *walker) add(f *folder, entry fs.DirEntry) bool {
	path := f.prefix + entry.Name()
	if entry.IsDir() {
		if checkout.ToolData.Covers(entry.Name()) || f.rules.ignores(path, true) {
			return false
		}
		f.folders = append(f.folders, &folder{prefix: path + "/", rules: f.rules, moved: f.moved})
		return true
	}
	file := listedFile{path: path, kind: kindOf(path), isLink: entry.Type() == fs.ModeSymlink, moved: f.moved}
	if !file.isLink && !entry.Type().IsRegular() || file.kind == byproduct || file.kind == scratch || f.rules.ignores(path, false) {
		return false
	}
	f.files = append(f.files, file)
	return true
}
