package find

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// maxAlternatives bounds the patterns that the braces of one glob stand for, as each is matched apart.
const maxAlternatives = 1024

// globbed is the outcome of matching a pattern, and the bounded file system that it is matched in.
type globbed struct {
	fs.FS
	base    string   // the folder before the first wildcard
	matches []string // by name
	read    []string // the folders that were listed
	bounded bool

	pattern, project string
	forbidden        func(path string) bool
	looked           int
}

// glob matches a slash-separated pattern below a folder. A confined one lists no folder outside the workspace.
func (f *finder) glob(folder, pattern string, confined bool) (*globbed, error) {
	alternatives := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		alternatives *= strings.Count(group, ",") + 1
		if alternatives > maxAlternatives {
			return nil, fmt.Errorf("its braces stand for more than %d patterns", maxAlternatives)
		}
	}
	fixed, pattern := doublestar.SplitPattern(pattern)
	base := filepath.Join(folder, fixed)
	g := &globbed{FS: os.DirFS(base), base: base, pattern: pattern, project: checkout.ProjectOf(base)}
	g.forbidden = func(path string) bool { return confined && f.isOutside(disk.Real(path)) }
	if g.forbidden(base) {
		return nil, errOutside
	}
	var options []doublestar.GlobOption
	if strings.Contains(pattern, "**") {
		options = append(options, doublestar.WithNoFollow())
	}
	matches, err := doublestar.Glob(g, pattern, options...)
	for _, match := range slices.Sorted(slices.Values(matches)) {
		g.matches = append(g.matches, filepath.Join(base, match))
	}
	return g, err
}

func (g *globbed) exhausted() bool {
	g.looked++
	g.bounded = g.looked > maxEntries
	return g.bounded
}

// Stat keeps fs.Stat from opening the file, which on a named pipe would wait.
func (g *globbed) Stat(name string) (fs.FileInfo, error) {
	if g.exhausted() {
		return nil, fs.ErrNotExist
	}
	return fs.Stat(g.FS, name)
}

// ReadDir passes over what a walk does, unless the pattern has that folder's name in it.
func (g *globbed) ReadDir(name string) ([]fs.DirEntry, error) {
	folder := filepath.Join(g.base, name)
	if g.exhausted() || g.forbidden(folder) {
		return nil, nil
	}
	entries, err := disk.ReadDir(folder)
	g.looked += len(entries)
	if err != nil || name != "." && isSeparate(g.project, folder, entries) {
		return nil, err
	}
	g.read = append(g.read, folder)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return e.IsDir() && !strings.Contains(g.pattern, e.Name()) &&
			(checkout.Samples.Covers(e.Name()) || isArchive(filepath.Join(folder, e.Name())))
	}), nil
}

// oldestFirst sorts paths by modification time, then by name.
func oldestFirst(paths []string) []string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	times := make(map[string]time.Time, len(paths))
	for _, path := range paths {
		times[path] = modified(path)
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(times[a].Compare(times[b]), cmp.Compare(a, b)) })
	return paths
}

// modified is zero for a path that does not exist.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return clock.FromSystem(info.ModTime())
}
