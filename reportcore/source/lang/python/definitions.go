package python

import (
	"cmp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/python/pyoutline"
	"pytest-report-lsp/reportcore/source/locate"
)

// functions are the definitions of one version of a file, by name. A map for each file stays in the processor's cache.
type functions struct {
	byName    map[string]*definitionList
	described described
}

// definitionList has the definitions of one function's name, in collection order.
type definitionList struct {
	all     []locate.Definition
	chosen  []locate.Definition // those that pytest collects; nil until they are needed
	byClass map[string]int      // indexes all, where there are several
	widened []locate.Definition // made when first needed
}

func (l *definitionList) find(class string) (i int, has bool) {
	if len(l.all) == 1 {
		return 0, l.all[0].Class == class
	}
	i, has = l.byClass[class]
	return i, has
}

func (l *definitionList) collected() []locate.Definition {
	if l.chosen == nil {
		l.chosen = slices.DeleteFunc(slices.Clone(l.all), func(d locate.Definition) bool { return !d.IsCollected() })
	}
	return l.chosen
}

// Definitions lists what a function's name could stand for, in collection
// order. Those that pytest would not collect count only when there are fewer
// than atLeast others, and after them, classes whose bases are out of sight.
// The caller must not change the list.
func (f *Names) Definitions(file *source.File, name string, atLeast int) []locate.Definition {
	found := f.allDefinitions(file, name)
	switch {
	case len(found.all) > 1 && len(found.collected()) >= max(atLeast, 1): // With no choice, no configuration is read.
		return found.collected()
	case len(found.all) >= atLeast || atLeast < 2:
		return found.all
	case found.widened == nil:
		found.widened = slices.Clone(found.all)
		for _, c := range f.classesOf(file).all {
			if _, has := found.find(c.path); !has && c.opaque && c.collected() {
				found.widened = append(found.widened,
					locate.Definition{Class: c.path, Order: c.order, Sites: []locate.Site{c.at.site()}, Guess: true})
			}
		}
		slices.SortStableFunc(found.widened, inCollectionOrder)
	}
	return found.widened
}

// Classes lists the classes of Definitions. It is asked for every test of a run,
// so a function that the file has just once, in plain sight, is found with no more work.
func (f *Names) Classes(file *source.File, name string, atLeast int) (classes []string) {
	if atLeast == 1 && len(scopesOf(file).module["*"]) == 0 {
		if len(runnable(scopesOf(file).module[name])) > 0 {
			classes = append(classes, "")
		}
		for _, c := range f.classesWith(file, name) {
			if _, nodes := f.attribute(c, name); len(runnable(nodes)) > 0 {
				classes = append(classes, c.path)
			}
		}
		if len(classes) == 1 {
			return classes
		}
	}
	classes = nil
	for _, definition := range f.Definitions(file, name, atLeast) {
		classes = append(classes, definition.Class)
	}
	return classes
}

func inCollectionOrder(a, b locate.Definition) int { return cmp.Compare(a.Order, b.Order) }

// InClass finds a function's definition in one class.
func (f *Names) InClass(file *source.File, name, class string) (locate.Definition, bool) {
	if only := f.onlyInClass(file, name, class); only != nil {
		return only[0], true
	}
	return locate.Definition{}, false
}

// onlyInClass is InClass as a list of one, or nil. The caller must not change it.
func (f *Names) onlyInClass(file *source.File, name, class string) []locate.Definition {
	found := f.allDefinitions(file, name)
	if i, has := found.find(class); has {
		return found.all[i : i+1 : i+1]
	}
	// A plugin may collect a function's inner defs under its name, as for pytest-describe's shared behaviours.
	if class != "" && len(found.collected()) == 0 {
		for path, more := class, true; more; _, path, more = strings.Cut(path, "::") {
			node := f.spansOf(file).byPath["."+strings.ReplaceAll(path, "::", ".")+"."+name]
			if node != nil && slices.Contains(f.spansOf(file).inner[name], nodeSite(file, node)) {
				return []locate.Definition{{Class: class, Sites: []locate.Site{nodeSite(file, node)}}}
			}
		}
	}
	return nil
}

func (f *Names) allDefinitions(file *source.File, name string) *definitionList {
	known := f.tests[file]
	if known == nil {
		known = &functions{map[string]*definitionList{}, describedIn(file)}
		f.tests[file] = known
	}
	found := known.byName[name]
	if found != nil {
		return found
	}
	found = &definitionList{all: f.named(file, name)}
	found.all = append(found.all, known.described[name]...)
	if len(found.all) == 0 {
		found.all = f.unnamed(file, name)
	}
	if len(found.all) > 1 {
		found.byClass = make(map[string]int, len(found.all))
		for i, definition := range found.all {
			found.byClass[definition.Class] = i
		}
	}
	known.byName[name] = found
	return found
}

// named finds the module's and every class's attribute of this name.
func (f *Names) named(file *source.File, function string) (all []locate.Definition) {
	if top, found := f.inModule(file, function); found {
		all = append(all, top)
	}
	places := map[string]int{}
	for _, c := range f.classesWith(file, function) {
		owner, nodes := f.attribute(c, function)
		nodes = runnable(nodes)
		if len(nodes) == 0 {
			continue
		}
		definition := locate.Definition{Class: c.path, Order: c.order, Collected: func() bool {
			return c.collected() && f.isTest(file, function, c.unittest || c.opaque)
		}}
		if c.own && owner == c.mro[0] {
			f.addSites(&definition, file, nodes)
		} else {
			definition.Sites, definition.Real = []locate.Site{c.at.site()}, nodeSite(owner.file, nodes[len(nodes)-1])
		}
		if i, again := places[c.path]; again {
			all[i].Sites = append(all[i].Sites, definition.Sites...) // one class, defined under if and else
		} else {
			places[c.path], all = len(all), append(all, definition)
		}
	}
	slices.SortStableFunc(all, inCollectionOrder)
	return all
}

// isTest applies python_functions, which unittest's classes do not heed.
func (f *Names) isTest(file *source.File, function string, unittest bool) bool {
	return unittest && strings.HasPrefix(function, "test") || f.configAbove(file.Path).collectsFunction(function)
}

func (f *Names) inModule(file *source.File, function string) (locate.Definition, bool) {
	definition := locate.Definition{Collected: func() bool { return f.isTest(file, function, false) }}
	if nodes := runnable(scopesOf(file).module[function]); len(nodes) > 0 {
		definition.Order = nodes[0].Line
		f.addSites(&definition, file, nodes)
		return definition, true
	}
	for _, star := range slices.Backward(scopesOf(file).module["*"]) {
		if found, ok := f.resolve(f.importModule(file, star.Module), function, 1); ok {
			definition.Order = star.Line
			definition.Sites, definition.Real = []locate.Site{nodeSite(file, star)}, found.site()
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

func (f *Names) addSites(definition *locate.Definition, file *source.File, nodes []*pyoutline.Node) {
	for _, node := range nodes {
		definition.Sites = append(definition.Sites, nodeSite(file, node))
		if found, ok := f.follow(binding{file, node}, "", 0); ok && found.node != node {
			definition.Real = found.site()
		}
	}
}

// unnamed finds tests that no attribute of the module or its classes is named after.
func (f *Names) unnamed(file *source.File, function string) []locate.Definition {
	if sites := doctest(file, function); len(sites) > 0 {
		return []locate.Definition{{Sites: sites}}
	}
	sites := f.spansOf(file).inner[function]
	if len(sites) == 0 && strings.HasPrefix(function, "test") {
		sites = f.spansOf(file).scenarios
	}
	if len(sites) > 0 {
		return []locate.Definition{{Sites: sites}}
	}
	return f.expanded(file, function)
}

// expanded finds the decorated def from which parameterized or ddt made "test_x_0_name".
func (f *Names) expanded(file *source.File, function string) []locate.Definition {
	for i := len(function) - 2; i > 0; i-- {
		if function[i] != '_' || function[i+1] < '0' || function[i+1] > '9' {
			continue
		}
		found := slices.DeleteFunc(f.named(file, function[:i]), func(d locate.Definition) bool {
			return d.Body().First == d.Body().Line
		})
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
func doctest(file *source.File, name string) []locate.Site {
	module := moduleName(file.Path)
	// A function can be named after its file too.
	if name == module && !strings.Contains(file.Text, ">>>") {
		return nil
	}
	parts := strings.Split(name, ".")
	for i, part := range parts {
		if part != module && part != "__init__" {
			continue
		}
		if i == len(parts)-1 {
			return []locate.Site{locate.LineSite(file, 0)}
		}
		sites := documented(file, Outline(file).Nodes, parts[i+1:])
		// A property's setter shares its name, but has no examples.
		examples := slices.DeleteFunc(slices.Clone(sites), func(s locate.Site) bool {
			return !strings.Contains(file.Span(s.Line, s.Last), ">>>")
		})
		if len(examples) > 0 {
			return examples
		} else if len(sites) > 0 {
			return sites
		}
	}
	return nil
}

func documented(file *source.File, nodes []*pyoutline.Node, path []string) (sites []locate.Site) {
	for _, node := range nodes {
		switch {
		case node.Name != path[0] || node.Kind == pyoutline.Call:
		case len(path) > 1:
			sites = append(sites, documented(file, node.Children, path[1:])...)
		default:
			sites = append(sites, nodeSite(file, node))
		}
	}
	return sites
}
