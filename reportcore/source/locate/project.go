package locate

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

// Project is the folders in which a report's files are looked for.
type Project struct {
	Folders []string
	// Index lists the files with a base name. It may walk the folders, once.
	Index func(base string) []string
	// seen remembers what is at a path, for one load.
	seen  map[string]entryKind
	below map[string][]string
}

type entryKind uint8

const (
	absent entryKind = iota
	regular
	folder
)

func (p *Project) kind(path string) entryKind {
	kind, known := p.seen[path]
	if known {
		return kind
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		kind = folder
	} else if err == nil && info.Mode().IsRegular() {
		kind = regular
	}
	if p.seen == nil {
		p.seen = map[string]entryKind{}
	}
	p.seen[path] = kind
	return kind
}

// IsFile reports whether a path is a regular file.
func (p *Project) IsFile(path string) bool { return p.kind(path) == regular }

// IsFolder reports whether a path is a folder.
func (p *Project) IsFolder(path string) bool { return p.kind(path) == folder }

// Below lists the files in and under a folder, in order. It walks the folder, once.
func (p *Project) Below(folder string) []string {
	paths, known := p.below[folder]
	if !known && p.Holds(folder) {
		paths = slices.Concat(slices.Collect(maps.Values(find.SourceFiles(context.Background(), folder)))...)
		if slices.Sort(paths); p.below == nil {
			p.below = map[string][]string{}
		}
		p.below[folder] = paths
	}
	return paths
}

// Holds reports whether a path is inside one of the folders.
func (p *Project) Holds(path string) bool {
	return slices.ContainsFunc(p.Folders, func(folder string) bool { return disk.Within(folder, path) })
}

// LooksLikeRoot reports whether pytest could have taken a folder for its rootdir.
func (p *Project) LooksLikeRoot(dir string) bool {
	return slices.Contains(p.Folders, dir) ||
		slices.ContainsFunc(checkout.PytestMarks, func(name string) bool {
			return p.kind(filepath.Join(dir, name)) != absent
		})
}

// chain lists the likeliest rootdirs of a report, nearest first: the folders
// from its own up to the workspace, the other workspace folders, then any
// project that the workspace is a part of.
func (p *Project) chain(reportDir string) (roots []string) {
	for dir := reportDir; p.Holds(dir) && !slices.Contains(roots, dir); dir = filepath.Dir(dir) {
		roots = append(roots, dir)
	}
	for _, folder := range p.Folders {
		if !slices.Contains(roots, folder) {
			roots = append(roots, folder)
		}
	}
	for _, folder := range p.Folders {
		for dir := folder; dir != filepath.Dir(dir) && p.kind(filepath.Join(dir, ".git")) == absent; {
			if dir = filepath.Dir(dir); p.LooksLikeRoot(dir) && !slices.Contains(roots, dir) {
				roots = append(roots, dir)
				break
			}
		}
	}
	return roots
}

// Segments splits a path from any system, and says whether it was absolute.
func Segments(path string) (parts []string, absolute bool) {
	path = strings.ReplaceAll(strings.TrimPrefix(path, "file://"), `\`, "/")
	absolute = strings.HasPrefix(path, "/") || len(path) > 2 && path[1:3] == ":/"
	for part := range strings.SplitSeq(path, "/") {
		switch {
		case part == ".." && len(parts) > 0 && parts[len(parts)-1] != "..":
			parts = parts[:len(parts)-1]
		case part != "" && part != ".":
			parts = append(parts, part)
		}
	}
	return parts, absolute
}

// SharedSuffix counts the trailing segments of a local path that are those of
// parts, and returns the folder above them.
func SharedSuffix(local string, parts []string) (shared int, above string) {
	for shared < len(parts) && filepath.Base(local) == parts[len(parts)-1-shared] {
		shared, local = shared+1, filepath.Dir(local)
	}
	return shared, local
}

// Distance counts the steps from one folder to another.
func Distance(from, to string) int {
	relative, err := filepath.Rel(from, to)
	switch {
	case err != nil:
		return 1 << 20
	case relative == ".":
		return 0
	}
	return 1 + strings.Count(relative, string(filepath.Separator))
}
