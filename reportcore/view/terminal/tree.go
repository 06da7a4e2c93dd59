package terminal

import (
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// Tree writes a line for each node, with the counters in one column.
func (p *Printer) Tree(nodes []*tree.Node) { p.table("", appendTree(nil, nodes, "")) }

func appendTree(rows [][]span, nodes []*tree.Node, indent string) [][]span {
	for _, node := range nodes {
		mark, tone := markOf(node.Status)
		description := node.Description
		if node.Kind != "case" {
			description = view.Join(view.Dot, description, node.Evolution.String())
		}
		rows = append(rows, []span{{tone, indent + mark + " " + node.Label}, {dim, description}})
		rows = appendTree(rows, node.Children, indent+"  ")
	}
	return rows
}

func markOf(status string) (string, style) {
	switch status {
	case tree.Passed:
		return "✓", plain
	case tree.Failed:
		return "✗", red
	case tree.Error:
		return "!", red
	case tree.Interrupted:
		return "?", yellow
	case tree.Carried:
		return "✗", yellow
	case tree.Missing, tree.Unreadable:
		return "?", red
	}
	return "○", dim
}
