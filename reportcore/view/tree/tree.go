package tree

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

// Options say how a tree is arranged.
type Options struct {
	FailedFirst bool
}

// Tree holds the counted lines down to the files. Cases are placed and worded
// only when they are asked for, in the view's text of that moment. Like its
// view, it is for one goroutine at a time.
type Tree struct {
	view    *view.View
	options Options
	top     []*branch
	byID    map[string]*branch
	// rootedFiles are the lines of the live reports that are under a root.
	rootedFiles map[*snapshot.Report]*file
}

// caseMark parts a case's ID into its file's and its own.
const caseMark = "-"

// Nodes returns the lines below parent, or the top ones for nil, with their
// children to depth levels in all. A depth of 0 means every level.
func (t *Tree) Nodes(parent *Node, depth int) []*Node {
	if parent == nil {
		return t.branchNodes(t.top, depth)
	}
	if b := t.byID[parent.ID]; b != nil {
		return t.childNodes(b, depth)
	}
	return []*Node{}
}

// Interrupted reports whether any run in the tree ended early.
func (t *Tree) Interrupted() bool {
	return slices.ContainsFunc(t.top, func(b *branch) bool { return b.interrupted })
}

// Find returns the line with an ID, without its children, or nil.
func (t *Tree) Find(id string) *Node {
	if b := t.byID[id]; b != nil {
		return t.branchNode(b)
	}
	if f, e, found := t.findCase(id); found {
		return t.caseNode(f, e, id)
	}
	return nil
}

func (t *Tree) findCase(id string) (*file, entry, bool) {
	fileID, _, _ := strings.Cut(id, caseMark)
	if b := t.byID[fileID]; b != nil && b.file != nil {
		if i := slices.Index(b.file.caseIDs(), id); i >= 0 {
			return b.file, b.file.entry(i), true
		}
	}
	return nil, entry{}, false
}

func (t *Tree) branchNodes(branches []*branch, depth int) []*Node {
	nodes := make([]*Node, len(branches))
	for i, b := range branches {
		nodes[i] = t.branchNode(b)
		if depth != 1 {
			nodes[i].Children = t.childNodes(b, max(depth-1, 0))
		}
	}
	return nodes
}

func (t *Tree) childNodes(b *branch, depth int) []*Node {
	if b.file == nil {
		return t.branchNodes(b.children, depth)
	}
	ids, nodes := b.file.caseIDs(), make([]*Node, 0, b.file.size())
	for _, i := range b.file.order(t.options.FailedFirst) {
		nodes = append(nodes, t.caseNode(b.file, b.file.entry(i), ids[i]))
	}
	return nodes
}
