package locate

import (
	"slices"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/locate/pyoutline"
	"pytest-report-lsp/reportcore/locate/source"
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
	collected bool
}

// plainBases bring no tests with them.
var plainBases = []string{"object", "ABC", "Generic", "Protocol", "Exception", "NamedTuple", "TypedDict", "Enum", "dict", "list", "str", "int"}

func (f *Finder) classesOf(file *source.File) []*class {
	classes, known := f.classes[file]
	if known {
		return classes
	}
	for _, node := range file.Outline().Nodes {
		at := binding{file, node}
		switch {
		case node.Name == "*":
			for _, name := range f.starNames(at, 0) {
				if found, ok := f.resolve(file, name, 0); ok && len(f.module(file)[name]) == 0 && !hasClass(classes, name, at) {
					classes = f.addClass(classes, nil, name, at, found)
				}
			}
		case !slices.Contains(f.module(file)[node.Name], node):
		case node.Kind == pyoutline.Class:
			classes = f.addClass(classes, nil, node.Name, at, at)
		case node.Kind != pyoutline.Function && isCapitalised(node.Name):
			if found, ok := f.follow(at, "", 0); ok && found.node.Kind == pyoutline.Class {
				classes = f.addClass(classes, nil, node.Name, at, found)
			} else {
				classes = append(classes, &class{
					path: node.Name, at: at, order: node.Line, opaque: true,
					collected: strings.HasPrefix(node.Name, "Test") && node.Name != "TestCase",
				})
			}
		}
	}
	f.classes[file] = classes
	return classes
}

func hasClass(classes []*class, name string, besides binding) bool {
	return slices.ContainsFunc(classes, func(c *class) bool { return c.at != besides && c.path == name })
}

func isCapitalised(name string) bool {
	return name != "" && unicode.IsUpper(rune(name[0])) && strings.ToUpper(name) != name
}

// starNames lists the class-like names that a star import may bring.
func (f *Finder) starNames(star binding, hops int) (names []string) {
	file := f.importModule(star.file, star.node.Module)
	if file == nil || hops > 2 {
		return nil
	}
	for _, node := range file.Outline().Nodes {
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
func (f *Finder) addClass(classes []*class, outer *class, name string, at, definition binding) []*class {
	if definition.node.Kind != pyoutline.Class || len(classes) >= maxClasses {
		return classes
	}
	c := &class{path: name, at: at, order: at.node.Line, own: at == definition}
	f.linearise(c, outer, definition, 0)
	c.collected = f.isCollected(c, name)
	if outer != nil {
		c.path, c.order, c.collected = outer.path+"::"+name, outer.order, c.collected && outer.collected && !outer.unittest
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
			if _, inForce := f.attribute(c, node.Name); slices.Contains(inForce, node) {
				inner := binding{ancestor.file, node}
				innerAt := c.at
				if c.own && ancestor == definition {
					innerAt = inner
				}
				classes = f.addClass(classes, c, node.Name, innerAt, inner)
			}
		}
	}
	return classes
}

// linearise fills c.mro depth first, keeping the last visit to a shared base,
// which gives Python's order for all but contrived hierarchies.
func (f *Finder) linearise(c, outer *class, definition binding, hops int) {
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

func (f *Finder) resolveBase(outer *class, definition binding, dotted string) (binding, bool) {
	name, rest, _ := strings.Cut(dotted, ".")
	if outer != nil {
		if owner, nodes := f.attribute(outer, name); len(nodes) > 0 && nodes[0] != definition.node {
			return f.follow(binding{owner.file, nodes[0]}, rest, 0)
		}
	}
	// The name may have been bound again since: "class TestA(TestA)".
	if bound := f.module(definition.file)[name]; len(bound) > 0 && bound[0].Line >= definition.node.Line {
		for _, node := range slices.Backward(definition.file.Outline().Nodes) {
			if node.Name == name && node.Line < definition.node.Line {
				return f.follow(binding{definition.file, node}, rest, 0)
			}
		}
	}
	return f.resolve(definition.file, dotted, 0)
}

// attribute finds the class that gives c a name, and its statements that bind it.
func (f *Finder) attribute(c *class, name string) (binding, []*pyoutline.Node) {
	for _, ancestor := range c.mro {
		if nodes := f.body(ancestor.node)[name]; len(nodes) > 0 {
			return ancestor, nodes
		}
	}
	return binding{}, nil
}

// isCollected applies pytest's default rules. A base out of sight may be a TestCase.
func (f *Finder) isCollected(c *class, name string) bool {
	if _, flag := f.attribute(c, "__test__"); len(flag) > 0 && (flag[0].Value == "False" || flag[0].Value == "True") {
		return flag[0].Value == "True"
	}
	_, constructor := f.attribute(c, "__init__")
	return c.unittest || c.opaque || strings.HasPrefix(name, "Test") && len(constructor) == 0
}
