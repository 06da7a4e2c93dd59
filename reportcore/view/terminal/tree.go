package terminal

import (
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// Tree writes a line for each node, with the counters in one column.
func (p *Printer) Tree(nodes []*tree.Node) { p.table("", p.appendTree(nil, nodes, "")) }

func (p *Printer) appendTree(rows [][]span, nodes []*tree.Node, indent string) [][]span {
	for _, node := range nodes {
		mark, tone := markOf(node.Status)
		description := node.Description
		if node.Status == tree.Unexplored && node.Root != "" {
			description += "; " + p.howToExplore(node.Root)
		}
		if node.Kind != "case" {
			description = view.Join(view.Dot, description, node.Evolution.String())
		}
		rows = append(rows, []span{{tone, indent + mark + " " + node.Label}, {dim, description}})
		rows = p.appendTree(rows, node.Children, indent+"  ")
	}
	return rows
}

// NotExplored says how to explore a root that only the project's own settings name.
func (p *Printer) NotExplored(root string) {
	p.Complain("the project's settings name a root outside it; to explore it, " + p.howToExplore(root))
}

func (p *Printer) howToExplore(root string) string { return "add --root " + view.Name(p.path(root)) }

func markOf(status string) (string, style) {
	switch status {
	case tree.Passed:
		return "✓", normal
	case tree.Failed:
		return "✗", red
	case tree.Error:
		return "!", red
	case tree.Interrupted, tree.Running:
		return "?", yellow
	case tree.Partial:
		return "~", yellow
	case tree.Carried:
		return "✗", yellow
	case tree.Missing, tree.Unreadable:
		return "?", red
	}
	return "○", dim
}
