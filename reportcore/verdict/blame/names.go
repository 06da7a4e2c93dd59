package blame

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// The bounds on following a test into the code.
const (
	maxImported = 600      // files, for one test file
	maxCalls    = 5        // in a chain
	maxFollowed = 100      // names at each step of it
	maxMessage  = 16 << 10 // bytes at its end, in which names are looked for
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
	byName   map[string][]definition
	implicit map[*locate.Declaration][]definition // by class
}

// scopeOf also has the changed files, as not every import can be seen.
func (d *Difference) scopeOf(path string) *scope {
	if d.scoped == path && d.scope != nil {
		return d.scope
	}
	s := &scope{byName: map[string][]definition{}, implicit: map[*locate.Declaration][]definition{}}
	var modules []*module
	met := map[*module]bool{nil: true}
	add := func(m *module) {
		if !met[m] {
			modules, met[m] = append(modules, m), true
		}
	}
	add(d.module(path))
	for i := 0; i < len(modules) && len(modules) < maxImported; i++ {
		for _, imported := range d.importsOf(modules[i]) {
			add(imported)
		}
	}
	for _, changed := range slices.Sorted(maps.Keys(d.after)) {
		add(d.module(changed))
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

// unnamed is the weight of a hunk that no name leads to. It is not zero, because names miss some calls.
const unnamed = 0.01

// byNames weighs each hunk by how directly a test and its message name it.
func (d *Difference) byNames(failure Failure) []float64 {
	s, function, names := d.scopeOf(failure.File), result.Function(failure.Name), map[string]float64{}
	use := func(words []string, weight float64) {
		for _, word := range words {
			if s.byName[word] != nil {
				names[word] = max(names[word], weight)
			}
		}
	}
	use(wordsIn(withoutProse(result.Plain(failure.Message[max(0, len(failure.Message)-maxMessage):]))), 1)
	use(wordsIn(failure.Name+" "+failure.Class), 1)
	// A test is often named for what it tests.
	use([]string{strings.TrimPrefix(function, "test_"), strings.TrimPrefix(failure.Class, "Test")}, 1.5)
	own := slices.DeleteFunc(slices.Clone(s.byName[function]), func(found definition) bool {
		otherClass := found.Class != nil && failure.Class != "" && !strings.HasSuffix(failure.Class, found.Class.Name)
		return found.Path != failure.File || otherClass
	})
	for _, found := range own {
		use(found.names(), 1)
		delete(names, function) // Other tests may have its name.
	}
	reached := s.reach(names)
	for _, found := range own {
		reached[found.Declaration] = 2
	}
	weights := make([]float64, len(d.hunks))
	for i, hunk := range d.hunks {
		declaration := d.declarationOf(hunk)
		if weights[i] = unnamed + reached[declaration]; declaration != nil && declaration.Class != nil {
			weights[i] += reached[declaration.Class] / 10
		}
	}
	return weights
}
