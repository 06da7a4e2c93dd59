package python

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/python/pyoutline"
)

// maxClasses bounds one file's classes, as nested classes can inherit their outer ones.
const maxClasses = 20_000

// class is a class as pytest meets it while it collects one file.
type class struct {
	path      string    // as in a node id: "TestA::TestInner"
	at        binding   // the statement in that file which brings it in
	order     int       // the line of the top-level statement that it is under
	mro       []binding // itself, then its bases in the order in which Python searches them
	own       bool      // at is its class statement
	unittest  bool
	opaque    bool // it or a base is out of sight, so it may have any test
	collected func() bool
}

// plainBases bring no tests with them.
var plainBases = []string{"object", "ABC", "Generic", "Protocol", "Exception", "NamedTuple",
	"TypedDict", "Enum", "dict", "list", "str", "int"}

// classIndex is the classes of one file, in collection order.
type classIndex struct {
	all []*class
	// byPath has several under one path when a condition picks between them.
	byPath   map[string][]*class
	byMember map[string][]*class // made when first needed
	derived  map[binding]bool    // the bases of any of them
}

func (f *Names) classesOf(file *source.File) *classIndex {
	index := f.classes[file]
	if index == nil {
		index = &classIndex{all: f.collectClasses(file), byPath: map[string][]*class{}, derived: map[binding]bool{}}
		for _, c := range index.all {
			index.byPath[c.path] = append(index.byPath[c.path], c)
			for _, base := range c.mro[min(1, len(c.mro)):] {
				index.derived[base] = true
			}
		}
		f.classes[file] = index
	}
	return index
}

// fewClasses are quicker to ask in turn than to index.
const fewClasses = 8

// classesWith lists a file's classes that may define or inherit a name.
func (f *Names) classesWith(file *source.File, name string) []*class {
	index := f.classesOf(file)
	if len(index.all) <= fewClasses {
		return index.all
	}
	if index.byMember == nil {
		index.byMember = map[string][]*class{}
		for _, c := range index.all {
			for _, ancestor := range c.mro {
				for member := range f.body(ancestor) {
					if have := index.byMember[member]; len(have) == 0 || have[len(have)-1] != c {
						index.byMember[member] = append(have, c)
					}
				}
			}
		}
	}
	return index.byMember[name]
}

// HasClass reports whether the file has a class of this path. The empty one is the module.
func (f *Names) HasClass(file *source.File, path string) bool {
	return path == "" || f.class(file, path) != nil
}

// IsOpaque reports whether a class may have tests that are out of sight, as from a library's base.
func (f *Names) IsOpaque(file *source.File, path string) bool {
	c := f.class(file, path)
	return c != nil && c.opaque
}

// IsBase reports whether another class of the file derives from this one.
func (f *Names) IsBase(file *source.File, path string) bool {
	c := f.class(file, path)
	return c != nil && len(c.mro) > 0 && f.classesOf(file).derived[c.mro[0]]
}

func (f *Names) class(file *source.File, path string) *class {
	if path == "" {
		return nil
	}
	if classes := f.classesOf(file).byPath[path]; len(classes) > 0 {
		return classes[len(classes)-1]
	}
	return nil
}

func (f *Names) collectClasses(file *source.File) (classes []*class) {
	starred := map[string]bool{}
	for _, node := range Outline(file).Nodes {
		at, name := binding{file, node}, pyoutline.Identifier(node.Name)
		switch {
		case name == "*":
			for _, name := range f.starNames(at, 0) {
				if found, ok := f.resolve(file, name, 0); ok && len(scopesOf(file).module[name]) == 0 &&
					!starred[name] {
					classes, starred[name] = f.addClass(classes, nil, name, at, found), true
				}
			}
		case !slices.Contains(scopesOf(file).module[name], node):
		case node.Kind == pyoutline.Class:
			classes = f.addClass(classes, nil, name, at, at)
		case node.Kind != pyoutline.Function && isCapitalised(name):
			if found, ok := f.follow(at, "", 0); ok && found.node.Kind == pyoutline.Class {
				classes = f.addClass(classes, nil, name, at, found)
			} else {
				classes = append(classes, &class{
					path: name, at: at, order: node.Line, opaque: true,
					collected: func() bool {
						return name != "TestCase" && f.configAbove(file.Path).collectsClass(name)
					},
				})
			}
		}
	}
	return classes
}

func isCapitalised(name string) bool {
	return name != "" && unicode.IsUpper(rune(name[0])) && strings.ToUpper(name) != name
}

// starNames lists the class-like names that a star import may bring.
func (f *Names) starNames(star binding, hops int) (names []string) {
	file := f.importModule(star.file, star.node.Module)
	if file == nil || hops > 2 {
		return nil
	}
	for _, node := range Outline(file).Nodes {
		if node.Name == "*" {
			names = append(names, f.starNames(binding{file, node}, hops+1)...)
		} else if isCapitalised(node.Name) {
			names = append(names, node.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// addClass appends the class that name stands for, and the classes inside it.
func (f *Names) addClass(classes []*class, outer *class, name string, at, definition binding) []*class {
	if definition.node.Kind != pyoutline.Class || len(classes) >= maxClasses {
		return classes
	}
	c := &class{path: name, at: at, order: at.node.Line, own: at == definition}
	f.linearise(c, outer, definition, 0)
	c.collected = sync.OnceValue(func() bool {
		return f.isCollected(c, name) && (outer == nil || outer.collected() && !outer.unittest)
	})
	if outer != nil {
		c.path, c.order = outer.path+"::"+name, outer.order
	}
	classes = append(classes, c)
	if strings.Count(c.path, "::") >= 6 {
		return classes
	}
	for _, ancestor := range c.mro {
		for _, node := range ancestor.node.Children {
			if node.Kind != pyoutline.Class {
				continue
			}
			name := pyoutline.Identifier(node.Name)
			if _, inForce := f.attribute(c, name); slices.Contains(inForce, node) {
				inner := binding{ancestor.file, node}
				innerAt := c.at
				if c.own && ancestor == definition {
					innerAt = inner
				}
				classes = f.addClass(classes, c, name, innerAt, inner)
			}
		}
	}
	return classes
}

// linearise fills c.mro depth first, keeping the last visit to a shared base,
// which gives Python's order for all but contrived hierarchies.
func (f *Names) linearise(c, outer *class, definition binding, hops int) {
	if hops > maxHops || len(c.mro) > 64 {
		return
	}
	c.mro = append(slices.DeleteFunc(c.mro, func(b binding) bool { return b == definition }), definition)
	for _, name := range definition.node.Bases {
		base, found := f.resolveBase(outer, definition, name)
		short := name[strings.LastIndexByte(name, '.')+1:]
		switch {
		case found && base.node.Kind == pyoutline.Class && base != c.mro[0]:
			// More bases branch further, so they use up the allowance faster.
			f.linearise(c, nil, base, hops+min(len(definition.node.Bases), 3))
		case strings.HasSuffix(short, "TestCase"):
			c.unittest = true
		case !slices.Contains(plainBases, short):
			c.opaque = true
		}
	}
}

func (f *Names) resolveBase(outer *class, definition binding, dotted string) (binding, bool) {
	name, rest, _ := strings.Cut(dotted, ".")
	if outer != nil {
		if owner, nodes := f.attribute(outer, name); len(nodes) > 0 && nodes[0] != definition.node {
			return f.follow(binding{owner.file, nodes[0]}, rest, 0)
		}
	}
	// The name may have been bound again since: "class TestA(TestA)".
	if bound := scopesOf(definition.file).module[name]; len(bound) > 0 && bound[0].Line >= definition.node.Line {
		for _, node := range slices.Backward(Outline(definition.file).Nodes) {
			if node.Name == name && node.Line < definition.node.Line {
				return f.follow(binding{definition.file, node}, rest, 0)
			}
		}
	}
	return f.resolve(definition.file, dotted, 0)
}

// attribute finds the class that gives c a name, and its statements that bind it.
func (f *Names) attribute(c *class, name string) (binding, []*pyoutline.Node) {
	for _, ancestor := range c.mro {
		if nodes := f.body(ancestor)[name]; len(nodes) > 0 {
			return ancestor, nodes
		}
	}
	return binding{}, nil
}

// isCollected applies pytest's rules. A base out of sight may be a TestCase.
func (f *Names) isCollected(c *class, name string) bool {
	if _, flag := f.attribute(c, "__test__"); len(flag) > 0 && (flag[0].Value == "False" || flag[0].Value == "True") {
		return flag[0].Value == "True"
	}
	_, constructor := f.attribute(c, "__init__")
	return c.unittest || c.opaque || f.configAbove(c.at.file.Path).collectsClass(name) && len(constructor) == 0
}
