package python

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/python/pyoutline"
	"pytest-report-lsp/reportcore/source/locate"
)

// spanIndex is a file's statements at any depth, whether or not they bind a test.
type spanIndex struct {
	byPath    map[string]*pyoutline.Node // defs and classes, as enclosing names them
	inner     map[string][]locate.Site   // defs inside functions, by name
	scenarios []locate.Site              // pytest-bdd's calls
}

func (f *Names) spansOf(file *source.File) *spanIndex {
	index := f.spans[file]
	if index == nil {
		index = &spanIndex{byPath: map[string]*pyoutline.Node{}, inner: map[string][]locate.Site{}}
		index.add(file, Outline(file).Nodes, "", false)
		f.spans[file] = index
	}
	return index
}

func (x *spanIndex) add(file *source.File, nodes []*pyoutline.Node, prefix string, inFunction bool) {
	for _, node := range nodes {
		if node.Kind == pyoutline.Call && prefix == "" &&
			(node.Name == "scenarios" || strings.HasSuffix(node.Name, ".scenarios")) {
			x.scenarios = append(x.scenarios, nodeSite(file, node))
		}
		if !hasBody(node) {
			continue
		}
		if inFunction && node.Kind == pyoutline.Function {
			x.inner[node.Name] = append(x.inner[node.Name], nodeSite(file, node))
		}
		path := prefix + "." + node.Name
		x.byPath[path] = node
		x.add(file, node.Children, path, inFunction || node.Kind == pyoutline.Function)
	}
}

// isDescribe reports whether pytest-describe takes a function for a class of tests.
func isDescribe(node *pyoutline.Node) bool {
	return node.Kind == pyoutline.Function && strings.HasPrefix(node.Name, "describe_")
}

// described are pytest-describe's tests, by name.
type described map[string][]locate.Definition

func describedIn(file *source.File) described {
	return source.Parsed(file, func(string) described {
		tests := described{}
		tests.add(file, Outline(file).Nodes, "")
		return tests
	})
}

func (x described) add(file *source.File, nodes []*pyoutline.Node, class string) {
	for _, node := range nodes {
		switch name := pyoutline.Identifier(node.Name); {
		case isDescribe(node):
			x.add(file, node.Children, nodeID(class, name))
		case class != "" && node.Kind == pyoutline.Function:
			isTest := name[0] != '_' && !strings.Contains(file.Span(node.FirstLine, node.Line-1), "fixture")
			x[name] = append(x[name], locate.Definition{Class: class, Order: node.Line,
				Sites: []locate.Site{nodeSite(file, node)}, Collected: func() bool {
					return isTest
				}})
		}
	}
}

func hasBody(node *pyoutline.Node) bool {
	return node.Kind == pyoutline.Function || node.Kind == pyoutline.Class
}

// around lists the defs and classes that hold a line, outermost first.
func around(file *source.File, line int) (chain []*pyoutline.Node) {
	if !IsSource(file.Path) {
		return nil
	}
	for nodes := Outline(file).Nodes; ; {
		next, _ := slices.BinarySearchFunc(nodes, line+1, func(n *pyoutline.Node, line int) int {
			return n.FirstLine - line
		})
		if next == 0 || nodes[next-1].LastLine < line || !hasBody(nodes[next-1]) {
			return chain
		}
		chain, nodes = append(chain, nodes[next-1]), nodes[next-1].Children
	}
}

// enclosing finds the innermost def or class around a line, or nil.
func enclosing(file *source.File, line int) (path string, node *pyoutline.Node) {
	for _, node = range around(file, line) {
		path += "." + node.Name
	}
	return path, node
}

// FunctionAt names the def that a line is in, leaving aside those inside other functions.
func (f *Names) FunctionAt(file *source.File, line int) string {
	for _, node := range around(file, line) {
		if node.Kind == pyoutline.Function && !isDescribe(node) {
			return pyoutline.Identifier(node.Name)
		}
	}
	return ""
}

// Enclosing finds the innermost def or class around a line of one version of a file, and the same in another.
func (Language) Enclosing(
	sources *locate.Sources, before, now *source.File, line int,
) (was, is locate.Site, found bool) {
	if path, node := enclosing(before, line); node != nil {
		if moved := In(sources).spansOf(now).byPath[path]; moved != nil {
			return nodeSite(before, node), nodeSite(now, moved), true
		}
	}
	return was, is, false
}

// MayBeAt picks the tests that are named after the def around a line.
func (Language) MayBeAt(sources *locate.Sources, file *source.File, line int) func(name string) bool {
	function := In(sources).FunctionAt(file, line)
	return func(name string) bool {
		return function != "" && strings.HasPrefix(name, function) && functionOf(name) == function
	}
}
