package outline

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source/locate"
)

// Catalogue finds tests by name in many files, for the runners that report no path.
type Catalogue struct {
	literal   map[string][]string // paths, by a test's name
	generated patterns
	paths     map[*Declaration]string // of those
}

// minSpelt is how many bytes of a generated name must be written out. With fewer, it could be any test's.
const minSpelt = len("a b")

// CatalogueOf outlines the files below a folder that are this language's and could hold tests.
// It is made once for a state of the sources.
func (l *Language) CatalogueOf(files *locate.Resolver, folder string) *Catalogue {
	made := locate.Remembered(files.Sources, func() map[[2]string]*Catalogue { return map[[2]string]*Catalogue{} })
	c := made[[2]string{l.ID, folder}]
	if c != nil {
		return c
	}
	c = &Catalogue{literal: map[string][]string{}, paths: map[*Declaration]string{}}
	for _, path := range files.Project.Below(folder) {
		if !l.Owns(path) || !mayHoldTests(path[len(folder):]) {
			continue
		}
		for _, d := range Of(files.Sources.File(path), l.Parse).All {
			switch parts, have := strings.Count(d.Name, Any), c.literal[d.Name]; {
			case d.Group:
			case parts == 0 && (have == nil || have[len(have)-1] != path):
				c.literal[d.Name] = append(have, path)
			case parts > 0 && len(d.Name)-parts >= minSpelt:
				c.generated.add(d)
				c.paths[d] = path
			}
		}
	}
	made[[2]string{l.ID, folder}] = c
	return c
}

// mayHoldTests spares the reading of a project's other sources.
func mayHoldTests(path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc([]string{"test", "spec", "e2e", ".cy.", "cmakelists"}, func(word string) bool {
		return strings.Contains(path, word)
	})
}

// Files lists, in order, those whose tests a name fits best. The caller must not change the list.
func (c *Catalogue) Files(name string) (paths []string) {
	if paths = c.literal[name]; len(paths) > 0 {
		return paths
	}
	for _, match := range c.generated.best(name) {
		if match.Weight >= 2*minSpelt {
			paths = append(paths, c.paths[match.Declaration])
		}
	}
	return slices.Compact(paths)
}
