package python

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/python/pyoutline"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// maxHops bounds chains of imports, aliases and bases, which can be circular.
const maxHops = 16

// binding is a statement that gives a name its meaning.
type binding struct {
	file *source.File
	node *pyoutline.Node
}

func (b binding) site() locate.Site { return nodeSite(b.file, b.node) }

// scope maps each name of a module or class to the statements that may be in
// force when its body ends: the last sure one, and the conditional ones after it.
type scope map[string][]*pyoutline.Node

func newScope(nodes []*pyoutline.Node) scope {
	names := make(scope, len(nodes))
	for i, node := range nodes {
		name := pyoutline.Identifier(node.Name)
		earlier := names[name]
		switch {
		case node.Kind == pyoutline.Call:
		case node.Kind == pyoutline.Assign && node.Value == "" && len(earlier) > 0:
			// "test_x = wrap(test_x)" still runs the def.
		case node.Conditional || node.Name == "*":
			names[name] = append(earlier, node)
		default:
			names[name] = nodes[i : i+1 : i+1]
		}
	}
	return names
}

// scopes are those of a module and of its classes. They depend on no other file, and so last as long as its text.
type scopes struct {
	module  scope
	classes map[*pyoutline.Node]scope
}

func scopesOf(file *source.File) *scopes {
	return source.Parsed(file, func(string) *scopes {
		nodes := Outline(file).Nodes
		all := &scopes{module: newScope(nodes), classes: map[*pyoutline.Node]scope{}}
		for _, node := range nodes {
			if node.Kind == pyoutline.Class {
				all.classes[node] = newScope(node.Children)
			}
		}
		return all
	})
}

func (f *Names) body(of binding) scope {
	names, known := f.bodies[of.node]
	if !known {
		if names = scopesOf(of.file).classes[of.node]; names == nil {
			names = newScope(of.node.Children)
		}
		f.bodies[of.node] = names
	}
	return names
}

// resolve follows a dotted name in a module to the def, class or assignment behind it.
func (f *Names) resolve(file *source.File, dotted string, hops int) (binding, bool) {
	if file == nil || hops > maxHops {
		return binding{}, false
	}
	name, rest, _ := strings.Cut(pyoutline.Identifier(dotted), ".")
	nodes := scopesOf(file).module[name]
	for _, node := range slices.Backward(nodes) {
		// Conditions and star imports branch, so they use up the allowance faster.
		if found, ok := f.follow(binding{file, node}, rest, hops+min(len(nodes), maxHops/2)); ok {
			return found, true
		}
	}
	for _, star := range slices.Backward(scopesOf(file).module["*"]) {
		if found, ok := f.resolve(f.importModule(file, star.Module), dotted, hops+4); ok {
			return found, true
		}
	}
	return binding{}, false
}

// follow goes from a binding through imports and aliases, then down the attributes in rest.
func (f *Names) follow(from binding, rest string, hops int) (binding, bool) {
	switch node := from.node; {
	case node.Kind == pyoutline.Import:
		module, attributes := node.Module, joinDotted(node.Value, rest)
		for attributes != "" {
			if found, ok := f.resolve(f.importModule(from.file, module), attributes, hops+1); ok {
				return found, true
			}
			var submodule string
			submodule, attributes, _ = strings.Cut(attributes, ".")
			module = joinDotted(module, submodule)
		}
		return binding{}, false
	case node.Kind == pyoutline.Assign && node.Value != "":
		if found, ok := f.resolve(from.file, joinDotted(node.Value, rest), hops+1); ok {
			return found, true
		}
	}
	if rest == "" {
		return from, true
	}
	name, rest, _ := strings.Cut(rest, ".")
	if nodes := f.body(from)[name]; len(nodes) > 0 {
		return f.follow(binding{from.file, nodes[len(nodes)-1]}, rest, hops+1)
	}
	return binding{}, false
}

func joinDotted(first, second string) string {
	if first == "" || second == "" || strings.HasSuffix(first, ".") {
		return first + second
	}
	return first + "." + second
}

// neverLocal are imported by most test files, and not worth looking for on disk.
var neverLocal = []string{"abc", "collections", "dataclasses", "datetime", "decimal", "enum",
	"pathlib", "pytest", "typing", "unittest"}

// importModule finds an imported module in the folders around the importer.
func (f *Names) importModule(from *source.File, module string) *source.File {
	dir := filepath.Dir(from.Path)
	key := [2]string{dir, module}
	return plain.Memo(f.imports, key, func() *source.File { return f.searchModule(dir, module) })
}

func (f *Names) searchModule(dir, module string) *source.File {
	name := strings.TrimLeft(module, ".")
	path := filepath.Join(strings.Split(name, ".")...)
	in := func(dir string) *source.File {
		if name != "" {
			if file := f.File(filepath.Join(dir, path+".py")); file != nil {
				return file
			}
		}
		return f.File(filepath.Join(dir, path, "__init__.py"))
	}
	if dots := len(module) - len(name); dots > 0 {
		return in(filepath.Join(dir, strings.Repeat("../", dots-1)))
	}
	if top, _, _ := strings.Cut(name, "."); slices.Contains(neverLocal, top) {
		return nil
	}
	for range 8 {
		if file := in(dir); file != nil {
			return file
		}
		if file := in(filepath.Join(dir, "src")); file != nil {
			return file
		}
		dir = filepath.Dir(dir)
	}
	return nil
}
