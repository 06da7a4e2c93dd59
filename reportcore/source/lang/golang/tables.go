package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"pytest-report-lsp/reportcore/source/lang/outline"
)

// noteAssignments lists what each variable is given. Setting an element counts, as it may add a row.
func noteAssignments(root ast.Node, values map[string][]ast.Expr) {
	note := func(target ast.Expr, value ast.Expr) {
		if element, _ := target.(*ast.IndexExpr); element != nil {
			target, value = element.X, nil
		}
		if name, _ := target.(*ast.Ident); name != nil {
			values[name.Name] = append(values[name.Name], value)
		}
	}
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for i, value := range node.Rhs[:min(len(node.Lhs), len(node.Rhs))] {
				note(node.Lhs[i], value)
			}
		case *ast.ValueSpec:
			for i, value := range node.Values[:min(len(node.Names), len(node.Values))] {
				note(node.Names[i], value)
			}
		}
	}
}

// rowNames lists the names that a loop over a written-out table may give its subtests. It is nil when any is computed.
func (w *walker) rowNames(loop *ast.RangeStmt, name ast.Expr) *outline.Table {
	source := loop.X
	if variable, _ := source.(*ast.Ident); variable != nil {
		if values := slices.Concat(w.local[variable.Name], w.tables[variable.Name]); len(values) == 1 {
			source = values[0]
		}
	}
	table, _ := source.(*ast.CompositeLit)
	if table == nil {
		return nil
	}
	field := ""
	if selector, _ := name.(*ast.SelectorExpr); selector != nil {
		name, field = selector.X, selector.Sel.Name
	}
	is := func(variable ast.Expr) bool {
		return variable != nil && types.ExprString(variable) == types.ExprString(name)
	}
	var names []string
	for _, row := range table.Elts {
		var key ast.Expr
		if pair, _ := row.(*ast.KeyValueExpr); pair != nil {
			key, row = pair.Key, pair.Value
		}
		switch {
		case is(loop.Key) && field == "":
			row = key
		case !is(loop.Value):
			return nil
		case field != "":
			row = fieldOf(row, field, table.Type)
		}
		literal, _ := row.(*ast.BasicLit)
		if literal == nil || literal.Kind != token.STRING {
			return nil
		}
		names = append(names, nameOf(literal))
	}
	return outline.NewTable(names)
}

// fieldOf finds a field of a row by its key, or by its position in the table's own struct type. It may be nil.
func fieldOf(row ast.Expr, field string, tableType ast.Expr) ast.Expr {
	fields, _ := row.(*ast.CompositeLit)
	if fields == nil {
		return nil
	}
	var order []string
	if list, _ := tableType.(*ast.ArrayType); list != nil {
		if element, _ := list.Elt.(*ast.StructType); element != nil {
			for _, group := range element.Fields.List {
				if len(group.Names) == 0 {
					order = append(order, "")
				}
				for _, name := range group.Names {
					order = append(order, name.Name)
				}
			}
		}
	}
	for i, value := range fields.Elts {
		pair, _ := value.(*ast.KeyValueExpr)
		if pair != nil && types.ExprString(pair.Key) == field {
			return pair.Value
		} else if pair == nil && i < len(order) && order[i] == field {
			return value
		}
	}
	return nil
}
