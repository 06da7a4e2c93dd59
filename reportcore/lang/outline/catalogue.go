package outline

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/locate"
)

// Catalogue finds tests by name in many files, for the runners that report no path.
type Catalogue struct {
	literal   map[string][]string // paths, by a test's name
	generated map[string]*Outline // by path: those with generated names
}

// CatalogueOf outlines the files below a folder that are this language's and could hold tests. It is made once for a state of the sources.
func (l *Language) CatalogueOf(files *locate.Resolver, folder string) *Catalogue {
	made := locate.Remembered(files.Finder, func() map[[2]string]*Catalogue { return map[[2]string]*Catalogue{} })
	c := made[[2]string{l.ID, folder}]
	if c != nil {
		return c
	}
	c = &Catalogue{literal: map[string][]string{}, generated: map[string]*Outline{}}
	for _, path := range files.Project.Below(folder) {
		if !l.Owns(path) || !mayHoldTests(path[len(folder):]) {
			continue
		}
		o := Of(files.Finder.File(path), l.Parse)
		for name, declarations := range o.literal {
			if slices.ContainsFunc(declarations, func(d *Declaration) bool { return !d.Group }) {
				c.literal[name] = append(c.literal[name], path)
			}
		}
		if len(o.generated) > 0 {
			c.generated[path] = o
		}
	}
	made[[2]string{l.ID, folder}] = c
	return c
}

// mayHoldTests spares the reading of a project's other sources.
func mayHoldTests(path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc([]string{"test", "spec", "e2e", ".cy.", "cmakelists"}, func(word string) bool { return strings.Contains(path, word) })
}

// Files lists those whose tests a name fits best. A name that is all generated could be any test's, so it fits none.
func (c *Catalogue) Files(name string) (paths []string) {
	if paths = c.literal[name]; len(paths) > 0 {
		return paths
	}
	top := len("a b") * 2
	for path, o := range c.generated {
		if matches := o.Tests(name); len(matches) > 0 && matches[0].Weight >= top {
			if matches[0].Weight > top {
				top, paths = matches[0].Weight, nil
			}
			paths = append(paths, path)
		}
	}
	return paths
}
