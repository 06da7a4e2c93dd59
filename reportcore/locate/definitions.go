package locate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/locate/pyoutline"
	"pytest-report-lsp/reportcore/locate/source"
)

// Definition is one test that a name could stand for in a file.
type Definition struct {
	Class string // as in a node id; empty at the top of the module
	// Sites are where the file brings the test in: a def, or a class, import or
	// scenarios line. There are several when a condition picks between them.
	Sites []Site
	Real  Site // the def, when Sites are not; its File is nil when unknown
	Order int  // rises with pytest's order of collection
	// Guess is set when only the name's resemblance links it to the test.
	Guess     bool
	collected bool
}

// Body is where the test's code is.
func (d Definition) Body() Site {
	if d.Real.File != nil {
		return d.Real
	}
	return d.Sites[len(d.Sites)-1]
}

// Definitions lists what a function's name could stand for, in collection
// order. Those that pytest would not collect count only when there are fewer
// than atLeast others.
func (f *Finder) Definitions(file *source.File, function string, atLeast int) []Definition {
	all := f.named(file, function)
	if len(all) == 0 {
		return f.unnamed(file, function)
	}
	collected := slices.DeleteFunc(slices.Clone(all), func(d Definition) bool { return !d.collected })
	if len(collected) >= max(atLeast, 1) {
		return collected
	}
	return all
}

// InClass finds a function's definition in one class.
func (f *Finder) InClass(file *source.File, function, class string) (Definition, bool) {
	inClass := func(d Definition) bool { return d.Class == class }
	all := f.named(file, function)
	if !slices.ContainsFunc(all, inClass) {
		all = f.unnamed(file, function)
	}
	if i := slices.IndexFunc(all, inClass); i >= 0 {
		return all[i], true
	}
	return Definition{}, false
}

// classSite finds the statement that brings a class in.
func (f *Finder) classSite(file *source.File, path string) (site Site, opaque, found bool) {
	for _, c := range slices.Backward(f.classesOf(file)) {
		if c.path == path {
			return c.at.site(), c.opaque, true
		}
	}
	return Site{}, false, false
}

// HasClass reports whether the file has a class of this path. The empty one is the module.
func (f *Finder) HasClass(file *source.File, path string) bool {
	_, _, found := f.classSite(file, path)
	return found || path == ""
}

// named finds the module's and every class's attribute of this name.
func (f *Finder) named(file *source.File, function string) (all []Definition) {
	if top, found := f.inModule(file, function); found {
		all = append(all, top)
	}
	for _, c := range f.classesOf(file) {
		owner, nodes := f.attribute(c, function)
		nodes = runnable(nodes)
		if len(nodes) == 0 {
			continue
		}
		definition := Definition{Class: c.path, Order: c.order, collected: c.collected}
		if c.own && owner == c.mro[0] {
			f.addSites(&definition, file, nodes)
		} else {
			definition.Sites, definition.Real = []Site{c.at.site()}, nodeSite(owner.file, nodes[len(nodes)-1])
		}
		if twin := slices.IndexFunc(all, func(d Definition) bool { return d.Class == c.path }); twin >= 0 {
			all[twin].Sites = append(all[twin].Sites, definition.Sites...) // one class, defined under if and else
		} else {
			all = append(all, definition)
		}
	}
	slices.SortStableFunc(all, func(a, b Definition) int { return cmp.Compare(a.Order, b.Order) })
	return all
}

func (f *Finder) inModule(file *source.File, function string) (Definition, bool) {
	definition := Definition{collected: true}
	if nodes := runnable(f.module(file)[function]); len(nodes) > 0 {
		definition.Order = nodes[0].Line
		f.addSites(&definition, file, nodes)
		return definition, true
	}
	for _, star := range slices.Backward(f.module(file)["*"]) {
		if found, ok := f.resolve(f.importModule(file, star.Module), function, 1); ok {
			definition.Order, definition.Sites, definition.Real = star.Line, []Site{nodeSite(file, star)}, found.site()
			return definition, true
		}
	}
	return definition, false
}

// runnable drops what cannot be a test: classes, and "test_x = None".
func runnable(nodes []*pyoutline.Node) []*pyoutline.Node {
	idle := func(n *pyoutline.Node) bool {
		return n.Kind == pyoutline.Class || n.Kind == pyoutline.Assign && n.Value == "None"
	}
	if !slices.ContainsFunc(nodes, idle) {
		return nodes
	}
	return slices.DeleteFunc(slices.Clone(nodes), idle)
}

func (f *Finder) addSites(definition *Definition, file *source.File, nodes []*pyoutline.Node) {
	for _, node := range nodes {
		definition.Sites = append(definition.Sites, nodeSite(file, node))
		if found, ok := f.follow(binding{file, node}, "", 0); ok && found.node != node {
			definition.Real = found.site()
		}
	}
}

// unnamed finds tests that no attribute of the module or its classes is named after.
func (f *Finder) unnamed(file *source.File, function string) []Definition {
	if site, found := f.doctest(file, function); found {
		return []Definition{{Sites: []Site{site}}}
	}
	var sites []Site
	for _, span := range f.spansOf(file) {
		if span.node.Name == function && span.inFunction && span.node.Kind == pyoutline.Function {
			sites = append(sites, nodeSite(file, span.node))
		}
	}
	if len(sites) == 0 && strings.HasPrefix(function, "test") {
		for _, node := range file.Outline().Nodes {
			if node.Kind == pyoutline.Call && (node.Name == "scenarios" || strings.HasSuffix(node.Name, ".scenarios")) {
				sites = append(sites, nodeSite(file, node))
			}
		}
	}
	if len(sites) > 0 {
		return []Definition{{Sites: sites}}
	}
	return f.expanded(file, function)
}

// expanded finds the decorated def from which parameterized or ddt made "test_x_0_name".
func (f *Finder) expanded(file *source.File, function string) []Definition {
	for i := len(function) - 2; i > 0; i-- {
		if function[i] != '_' || function[i+1] < '0' || function[i+1] > '9' {
			continue
		}
		found := slices.DeleteFunc(f.named(file, function[:i]), func(d Definition) bool { return d.Body().First == d.Body().Line })
		for j := range found {
			found[j].Guess = true
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// doctest finds what "package.module.Class.method" documents.
func (f *Finder) doctest(file *source.File, name string) (Site, bool) {
	module := strings.TrimSuffix(filepath.Base(file.Path), ".py")
	if module == "__init__" {
		module = filepath.Base(filepath.Dir(file.Path))
	}
	if !strings.Contains(name, module) || !strings.Contains(file.Text, ">>>") {
		return Site{}, false
	}
	parts := strings.Split(name, ".")
	for i, part := range parts {
		if part != module && part != "__init__" {
			continue
		}
		if i == len(parts)-1 {
			return LineSite(file, 0), true
		}
		if node := documented(file, file.Outline().Nodes, parts[i+1:]); node != nil {
			return nodeSite(file, node), true
		}
	}
	return Site{}, false
}

// documented prefers the statement with examples, as a property's setter shares its name.
func documented(file *source.File, nodes []*pyoutline.Node, path []string) (found *pyoutline.Node) {
	hasExamples := func(n *pyoutline.Node) bool {
		return n != nil && strings.Contains(file.Span(n.Line, n.LastLine), ">>>")
	}
	for _, node := range nodes {
		if node.Name != path[0] || node.Kind == pyoutline.Call {
			continue
		}
		if len(path) > 1 {
			node = documented(file, node.Children, path[1:])
		}
		if hasExamples(node) || found == nil {
			found = node
		}
	}
	return found
}
