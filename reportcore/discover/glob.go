package discover

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// globbed is the outcome of matching a pattern.
type globbed struct {
	base    string   // the folder before the first wildcard
	matches []string // by name
	read    []string // the folders that were listed
	bounded bool
}

// glob matches a slash-separated pattern below a folder.
func glob(folder, pattern string) (globbed, error) {
	fixed, pattern := doublestar.SplitPattern(pattern)
	g := globbed{base: filepath.Join(folder, fixed)}
	var options []doublestar.GlobOption
	if strings.Contains(pattern, "**") {
		options = append(options, doublestar.WithNoFollow())
	}
	matches, err := doublestar.Glob(globFS{os.DirFS(g.base), &g, pattern, new(int)}, pattern, options...)
	for _, match := range matches {
		g.matches = append(g.matches, filepath.Join(g.base, match))
	}
	slices.Sort(g.matches)
	return g, err
}

// globFS bounds a match and notes the folders that it lists. Wildcards pass
// over what a walk does, unless the pattern has that folder's name in it.
type globFS struct {
	fs.FS
	outcome *globbed
	pattern string
	listed  *int
}

// Stat keeps fs.Stat from opening the file, which on a named pipe would wait.
func (g globFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(g.FS, name) }

func (g globFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if *g.listed >= maxEntries {
		g.outcome.bounded = true
		return nil, nil
	}
	entries, err := fs.ReadDir(g.FS, name)
	*g.listed += len(entries)
	if err != nil || name != "." && isEnvironment(entries) {
		return nil, err
	}
	folder := filepath.Join(g.outcome.base, name)
	g.outcome.read = append(g.outcome.read, folder)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return e.IsDir() && !strings.Contains(g.pattern, e.Name()) &&
			(holdsNoRuns(e.Name()) || isArchive(filepath.Join(folder, e.Name())))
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
	return info.ModTime()
}
