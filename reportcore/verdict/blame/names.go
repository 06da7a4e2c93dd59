package blame

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// The bounds on following a test into the code.
const (
	maxImported = 600 // files, for one test file
	maxCalls    = 5   // in a chain
	maxFollowed = 100 // names at each step of it
)

// decay is the share of its weight that a declaration passes to a name in it.
const decay = 0.5

// wordsIn lists the distinct identifiers in a text.
func wordsIn(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	slices.Sort(words)
	return slices.Clone(slices.Compact(words))
}

// withoutProse drops comment lines and triple-quoted text, whose words would pass for names.
// Unlike codeOf, it also drops a text that is a value: that can change behaviour, but it calls nothing.
func withoutProse(text string) string {
	var code strings.Builder
	for i, part := range strings.Split(text, `"""`) {
		for line := range strings.Lines(part) {
			if i%2 == 0 && !isComment(line) {
				code.WriteString(line + " ")
			}
		}
	}
	return code.String()
}

// module is a source file with its outline.
type module struct {
	*source.File
	locate.Outline
	imports []*module // nil until they are needed
	uses    map[*locate.Declaration][]string
}

// definition is a declaration in its module.
type definition struct {
	*module
	*locate.Declaration
}

// module is nil for a file that cannot be read.
func (d *Difference) module(path string) *module {
	m, known := d.modules[path]
	if known {
		return m
	}
	file := d.after[path]
	if file == nil {
		file = d.lookup(path)
	}
	if file != nil {
		m = &module{File: file, Outline: lang.Outline(file, d.root), uses: map[*locate.Declaration][]string{}}
	}
	d.modules[path] = m
	return m
}

func (d *Difference) importsOf(m *module) []*module {
	if m.imports == nil {
		m.imports = []*module{}
		for _, paths := range m.Imports {
			if i := slices.IndexFunc(paths, func(path string) bool { return d.module(path) != nil }); i >= 0 {
				m.imports = append(m.imports, d.module(paths[i]))
			}
		}
	}
	return m.imports
}

// around is the innermost declaration that holds a line, or nil.
func (m *module) around(line int) *locate.Declaration {
	for _, declaration := range slices.Backward(m.Declarations) {
		if declaration.First <= line && line <= declaration.Last {
			return declaration
		}
	}
	return nil
}

// names are those that a declaration uses. A class uses those above its first member, such as its bases.
func (d definition) names() []string {
	names, known := d.uses[d.Declaration]
	if !known {
		last := d.Last
		isMember := func(other *locate.Declaration) bool { return other.Class == d.Declaration }
		if i := slices.IndexFunc(d.Declarations, isMember); i >= 0 {
			last = max(d.First, d.Declarations[i].First-1)
		}
		names = wordsIn(withoutProse(d.Span(d.First, last)))
		names = slices.DeleteFunc(names, func(name string) bool { return name == d.Name })
		d.uses[d.Declaration] = names
	}
	return names
}

// scope is the code that a test file can reach.
type scope struct {
	distance map[string]int // in imports, by path
	byName   map[string][]definition
	implicit map[*locate.Declaration][]definition // by class
}

// scopeOf also has the changed files, as not every import can be seen.
func (d *Difference) scopeOf(path string) *scope {
	if d.scoped == path && d.scope != nil {
		return d.scope
	}
	s := &scope{distance: map[string]int{}, byName: map[string][]definition{},
		implicit: map[*locate.Declaration][]definition{}}
	var modules []*module
	if m := d.module(path); m != nil {
		modules, s.distance[path] = append(modules, m), 0
	}
	for i := 0; i < len(modules) && len(modules) < maxImported; i++ {
		for _, imported := range d.importsOf(modules[i]) {
			if _, met := s.distance[imported.Path]; !met {
				modules, s.distance[imported.Path] = append(modules, imported), s.distance[modules[i].Path]+1
			}
		}
	}
	for _, changed := range slices.Sorted(maps.Keys(d.after)) {
		if _, met := s.distance[changed]; !met {
			modules = append(modules, d.module(changed))
		}
	}
	for _, m := range modules {
		for _, declaration := range m.Declarations {
			if found := (definition{m, declaration}); declaration.Implicit {
				s.implicit[declaration.Class] = append(s.implicit[declaration.Class], found)
			} else {
				s.byName[declaration.Name] = append(s.byName[declaration.Name], found)
			}
		}
	}
	d.scoped, d.scope = path, s
	return s
}

// reach weighs the declarations that some weighted names lead to, by the strongest chain of uses.
// A name that many declarations share says less about each.
func (s *scope) reach(names map[string]float64) map[*locate.Declaration]float64 {
	weights := map[*locate.Declaration]float64{}
	for range maxCalls {
		next := map[string]float64{}
		var raise func(found definition, weight float64)
		raise = func(found definition, weight float64) {
			if weight <= weights[found.Declaration] {
				return
			}
			weights[found.Declaration] = weight
			for _, name := range found.names() {
				if s.byName[name] != nil {
					next[name] = max(next[name], weight*decay)
				}
			}
			for _, member := range s.implicit[found.Declaration] {
				raise(member, weight*math.Sqrt(decay))
			}
		}
		for _, name := range strongest(names) {
			for _, found := range s.byName[name] {
				raise(found, names[name]/math.Sqrt(float64(len(s.byName[name]))))
			}
		}
		names = next
	}
	return weights
}

func strongest(names map[string]float64) []string {
	sorted := slices.SortedFunc(maps.Keys(names), func(a, b string) int {
		return cmp.Or(cmp.Compare(names[b], names[a]), cmp.Compare(a, b))
	})
	return sorted[:min(len(sorted), maxFollowed)]
}
