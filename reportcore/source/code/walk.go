package code

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/fault"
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
	// mayBeIgnored is set where there are ignore rules, and git could not be asked.
	mayBeIgnored bool
	stamp        stamp
	// moved is when a folder above it was last seen to be moved, which leaves the file's own times alone.
	moved result.Instant
}

// rules is what is known of the ignore rules in a folder.
type rules struct {
	git     *checkout.Files // nil where git cannot be asked
	top     string          // the prefix of git's checkout
	unknown bool            // there are rules, and no git to apply them
}

// lists reports whether git lists a path, or was not asked.
func (r rules) lists(path string) bool { return r.git == nil || r.git.Has(path[len(r.top):]) }

type folder struct {
	prefix string // empty, or ending in a slash
	rules  rules
	moved  result.Instant
	// What listing it found.
	files   []listedFile
	folders []*folder
}

type walker struct {
	root         string // ends in a separator
	count, bytes atomic.Int64
}

// listing is what a walk found.
type listing struct {
	began   time.Time
	files   [][]listedFile // by folder
	folders []string       // absolute
	err     error
}

// A Listing is a walk of a project that was begun ahead of the reading that needs it.
type Listing struct {
	done  chan struct{}
	found listing
}

// List begins a walk. It is nil for a project whose code is never read.
func (r *Reader) List(ctx context.Context) *Listing {
	if checkout.HoldsHome(r.project) {
		return nil
	}
	l := &Listing{done: make(chan struct{})}
	go func() {
		defer close(l.done)
		if err := fault.Contain(func() { l.found = walk(ctx, r.project) }); err != nil {
			l.found.err = err
		}
	}()
	return l
}

// IsDone reports whether the walk has ended. The listing may be nil.
func (l *Listing) IsDone() bool {
	if l == nil {
		return false
	}
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// walk lists a project one depth at a time. It asks about each file only then, as there may be too many.
// Git chooses the files. The walk adds what git does not tell: empty folders, and when a folder was moved.
func walk(ctx context.Context, project string) (found listing) {
	found.began = clock.Now()
	w := walker{root: project + string(filepath.Separator)}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	each := func(folders []*folder, do func(*folder) error) error {
		return parallel.Each(ctx, workers, len(folders), func(_ *struct{}, i int) {
			if err := do(folders[i]); err != nil {
				stop(err)
			}
		})
	}
	all := []*folder{{}}
	list := func(f *folder) error { return w.list(ctx, f) }
	for listed := 0; listed < len(all); {
		level := all[listed:]
		if listed, found.err = len(all), each(level, list); found.err != nil {
			return found
		}
		all = append(all, foldersToEnter(ctx, level)...)
	}
	found.err = each(all, w.stampFiles)
	for _, f := range all {
		if f.files != nil {
			found.files = append(found.files, f.files)
			found.folders = append(found.folders, filepath.Clean(w.root+f.prefix))
		}
	}
	return found
}

// foldersToEnter gives the folders in those of one depth, without the ignored ones.
func foldersToEnter(ctx context.Context, level []*folder) (next []*folder) {
	inCheckout := func(f *folder) string { return strings.TrimSuffix(f.prefix[len(f.rules.top):], "/") }
	unlisted := map[*checkout.Files][]string{}
	for _, parent := range level {
		for _, f := range parent.folders {
			next = append(next, f)
			if git := f.rules.git; git != nil && !git.Has(inCheckout(f)) {
				unlisted[git] = append(unlisted[git], inCheckout(f))
			}
		}
	}
	for git, folders := range unlisted {
		ignored := git.Ignored(ctx, folders)
		next = slices.DeleteFunc(next, func(f *folder) bool { return f.rules.git == git && ignored[inCheckout(f)] })
	}
	return next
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

func (w *walker) list(ctx context.Context, f *folder) error {
	path := filepath.Clean(w.root + f.prefix)
	entries, err := disk.ReadDir(path)
	if err != nil && f.prefix == "" {
		return err
	}
	holds := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		return found
	}
	if f.prefix != "" {
		if slices.ContainsFunc(toolMarks, holds) || holds(".git") && checkout.IsLinkedWorktree(path) {
			return nil
		}
		if own, err := stampOf(path); err == nil && own.Changed > own.Modified {
			f.moved = max(f.moved, own.time())
		}
	}
	if !holds(".git") && f.rules.git == nil && slices.ContainsFunc(checkout.ForeignRules, holds) {
		f.rules.unknown = true
	}
	hasRules := holds(".gitignore") && disk.IsFile(filepath.Join(path, ".gitignore"))
	if holds(".git") || hasRules && f.rules.git == nil && !f.rules.unknown {
		git, err := checkout.AskGit(ctx, path)
		f.rules = rules{git: git, top: f.prefix, unknown: f.rules.unknown || err != nil}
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
		if checkout.ToolData.Covers(entry.Name()) {
			return false
		}
		f.folders = append(f.folders, &folder{prefix: path + "/", rules: f.rules, moved: f.moved})
		return true
	}
	file := listedFile{path: path, kind: kindOf(path), isLink: entry.Type() == fs.ModeSymlink, moved: f.moved}
	// A .env file is mostly ignored, and tests read it all the same.
	isListed, isDotenv := f.rules.lists(path), entry.Name() == ".env" || strings.HasPrefix(entry.Name(), ".env.")
	file.mayBeIgnored = f.rules.unknown || !isListed
	isSpecial := !file.isLink && !entry.Type().IsRegular()
	if isSpecial || file.kind == byproduct || file.kind == scratch || !isListed && !isDotenv {
		return false
	}
	f.files = append(f.files, file)
	return true
}
