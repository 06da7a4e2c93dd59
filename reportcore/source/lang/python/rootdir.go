package python

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
)

// rootdir is one reading of where a report's suites start.
type rootdir struct {
	dir    string
	prefix int // dotted segments that --junit-prefix put first
}

// inferRootdirs returns the rootdirs under which most suites exist, nearest the
// report first. There are several only when nothing tells them apart.
func (r *suites) inferRootdirs(suites []string, search bool) []rootdir {
	votes := map[rootdir]int{}
	for _, dir := range r.Chain {
		root := rootdir{dir: dir}
		for _, suite := range suites {
			if r.under(root, suite).File != "" {
				votes[root]++
			}
		}
		if votes[root] == len(suites) {
			return []rootdir{root}
		}
	}
	if search {
		found := map[rootdir]int{}
		for _, suite := range suites {
			for _, root := range r.rootdirsOf(suite) {
				found[root]++
			}
		}
		for root, count := range found {
			votes[root] = max(votes[root], count)
		}
	}
	rank := func(a, b rootdir) int {
		return cmp.Or(votes[b]-votes[a], a.prefix-b.prefix,
			locate.Distance(r.ReportDir, a.dir)-locate.Distance(r.ReportDir, b.dir))
	}
	roots := slices.SortedFunc(maps.Keys(votes), func(a, b rootdir) int {
		return cmp.Or(rank(a, b), cmp.Compare(a.dir, b.dir))
	})
	if len(roots) == 0 {
		return []rootdir{{dir: r.Home()}}
	}
	best, f := roots[0], In(r.Sources)
	// Where no folder has them all, the one with pytest's configuration is the rootdir, and the others are outside it.
	if votes[best] < len(suites) && f.configIn(best.dir).path == "" && f.configAbove(best.dir).path == "" {
		if i := slices.IndexFunc(roots, func(root rootdir) bool { return f.configIn(root.dir).path != "" }); i >= 0 {
			best = roots[i]
		}
	}
	return slices.DeleteFunc(roots, func(root rootdir) bool { return rank(best, root) != 0 })
}

// rootdirsOf lists every rootdir in the workspace under which a suite exists.
func (r *suites) rootdirsOf(suite string) (roots []rootdir) {
	if r.naming == result.PytestPath {
		path, _, _ := strings.Cut(suite, "::")
		parts, _ := locate.Segments(path)
		if len(parts) == 0 {
			return nil
		}
		for _, file := range r.Project.Index(parts[len(parts)-1]) {
			if shared, dir := locate.SharedSuffix(file, parts); shared == len(parts) {
				roots = append(roots, rootdir{dir: dir})
			}
		}
	} else {
		roots = r.dottedRootdirs(strings.Split(suite, "."))
	}
	// A report inside one project of a monorepo says nothing about the others.
	if home := r.Home(); !slices.Contains(r.Project.Folders, home) {
		roots = slices.DeleteFunc(roots, func(root rootdir) bool {
			return !disk.Within(home, root.dir) && !slices.Contains(r.Chain, root.dir)
		})
	}
	return roots
}

func (r *suites) dottedRootdirs(parts []string) (roots []rootdir) {
	for module, name := range parts {
		for _, file := range r.Project.Index(name + ".py") {
			// Each folder that the dotted name also has is a possible start.
			for dir, prefix := filepath.Dir(file), module; ; dir = filepath.Dir(dir) {
				root := rootdir{dir, prefix}
				if (prefix == 0 || r.Project.LooksLikeRoot(dir)) && !slices.Contains(roots, root) {
					roots = append(roots, root)
				}
				folder := strings.Split(filepath.Base(dir), ".")
				if prefix < len(folder) || !slices.Equal(folder, parts[prefix-len(folder):prefix]) {
					break
				}
				prefix -= len(folder)
			}
		}
	}
	return roots
}

// under finds a suite below one rootdir.
func (r *suites) under(root rootdir, suite string) locate.Target {
	var target locate.Target
	if r.naming == result.PytestPath {
		path, class, _ := strings.Cut(suite, "::")
		parts, _ := locate.Segments(path)
		target = locate.Target{File: filepath.Join(root.dir, filepath.Join(parts...)), Class: class}
		if slices.Contains(parts, "..") && !r.Project.Holds(target.File) {
			return locate.Target{}
		}
	} else if parts := strings.Split(suite, "."); root.prefix < len(parts) && len(parts) <= maxDotted &&
		!strings.ContainsAny(suite, `/\`) {
		target = r.dotted(root.dir, parts[root.prefix:])
	}
	// A folder's collection error comes from its conftest.py.
	if r.Project.IsFolder(target.File) {
		if target.File = filepath.Join(target.File, "conftest.py"); r.naming == result.Foreign {
			return locate.Target{}
		}
	}
	if !r.Project.IsFile(target.File) {
		return locate.Target{}
	}
	target.Language = Name
	return target
}

// maxDotted bounds the search through the ways to split a dotted name.
const maxDotted = 32

// dotted splits module from classes by what is on disk, as folders can hold dots.
func (r *suites) dotted(dir string, parts []string) locate.Target {
	for end := 1; end <= len(parts); end++ {
		name := strings.Join(parts[:end], ".")
		if strings.Trim(name, ".") == "" {
			continue
		}
		path := filepath.Join(dir, name)
		if end < len(parts) && r.Project.IsFolder(path) {
			if target := r.dotted(path, parts[end:]); target.File != "" {
				return target
			}
		}
		if r.Project.IsFile(path + ".py") {
			return locate.Target{File: path + ".py", Class: strings.Join(parts[end:], "::"), Certainty: locate.Named}
		}
		if end == len(parts) && r.naming == result.PytestDotted &&
			(r.Project.IsFile(path) || r.Project.IsFolder(path)) {
			return locate.Target{File: path, Certainty: locate.Named} // a text doctest, or a folder
		}
	}
	return locate.Target{}
}
