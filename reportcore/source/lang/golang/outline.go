package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/system/plain"
)

// walker outlines one file.
type walker struct {
	*outline.Outline
	base    token.Pos
	methods map[string][]*ast.FuncDecl // those named like tests, by their receiver's type
	tables  map[string][]ast.Expr      // all that is assigned to each name in the file
	local   map[string][]ast.Expr      // the same, in the function being read
}

func parse(_, text string) *outline.Outline {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution|parser.AllErrors)
	w := walker{Outline: &outline.Outline{Broken: err != nil}, base: file.FileStart,
		methods: map[string][]*ast.FuncDecl{}, tables: map[string][]ast.Expr{}}
	var tests []*ast.FuncDecl
	for _, declaration := range file.Decls {
		switch function, _ := declaration.(*ast.FuncDecl); {
		case function == nil:
			noteAssignments(declaration, w.tables)
		case function.Body == nil || !isTest(function.Name.Name):
		case function.Recv == nil:
			tests = append(tests, function)
		case len(function.Recv.List) == 1:
			receiver := strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*")
			w.methods[receiver] = append(w.methods[receiver], function)
		}
	}
	for _, function := range tests {
		test := w.addFunction(function, nil)
		// testify runs the methods of a suite as subtests of the function that names its type.
		seen := map[string]bool{}
		for node := range ast.Preorder(function.Body) {
			if name, _ := node.(*ast.Ident); name != nil && !seen[name.Name] {
				seen[name.Name] = true
				for _, method := range w.methods[name.Name] {
					w.addFunction(method, test)
				}
			}
		}
	}
	for _, d := range w.All {
		d.Start, d.End, d.From, d.To = min(d.Start, len(text)), min(max(d.Start, d.End), len(text)),
			min(d.From, len(text)), min(d.To, len(text))
	}
	return w.Outline
}

func isTest(name string) bool {
	return slices.ContainsFunc([]string{"Test", "Example", "Fuzz", "Benchmark"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

func (w *walker) add(parent *outline.Declaration, name string, marked, whole ast.Node) *outline.Declaration {
	return w.Add(&outline.Declaration{
		Name: parent.Child("/", name), Parent: parent,
		Start: int(marked.Pos() - w.base), End: int(marked.End() - w.base), From: int(whole.Pos() - w.base),
		To: int(whole.End() - w.base),
	})
}

func (w *walker) addFunction(function *ast.FuncDecl, parent *outline.Declaration) *outline.Declaration {
	test := w.add(parent, function.Name.Name, function.Name, function)
	test.Open, w.local = strings.HasPrefix(test.Name, "Fuzz"), map[string][]ast.Expr{}
	noteAssignments(function.Body, w.local)
	w.addSubtests(function.Body, test, nil)
	return test
}

// addSubtests finds the calls of Run. loop is the innermost one around them, or nil.
func (w *walker) addSubtests(body ast.Node, test *outline.Declaration, loop *ast.RangeStmt) {
	ast.Inspect(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.RangeStmt:
			w.addSubtests(node.Body, test, node)
			return false
		case *ast.CallExpr:
			method, _ := node.Fun.(*ast.SelectorExpr)
			if method == nil || method.Sel.Name != "Run" || len(node.Args) != 2 || isTester(node.Args[0]) {
				test.Open = test.Open || slices.ContainsFunc(node.Args, isTester) && !isAssertion(node.Fun)
				return true
			}
			subtest := w.add(test, nameOf(node.Args[0]), node.Fun, node)
			if loop != nil && !strings.Contains(test.Name, outline.Any) {
				subtest.Table = w.rowNames(loop, node.Args[0])
			}
			_, inSight := node.Args[1].(*ast.FuncLit)
			subtest.Open = !inSight
			w.addSubtests(node.Args[1], subtest, nil)
			return false
		}
		return true
	})
}

func isTester(argument ast.Expr) bool {
	name, _ := argument.(*ast.Ident)
	return name != nil && (name.Name == "t" || name.Name == "b")
}

func isAssertion(function ast.Expr) bool {
	name := types.ExprString(function)
	return strings.HasPrefix(name, "assert") || strings.HasPrefix(name, "require") || strings.HasPrefix(name, "must")
}

var verb = plain.Regexp(`%[^a-zA-Z%]*[a-zA-Z%]`)

// nameOf is the name that the testing package makes of an expression.
func nameOf(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		var name strings.Builder
		for _, r := range text {
			switch quoted := strconv.QuoteRune(r); {
			case unicode.IsSpace(r):
				name.WriteByte('_')
			case strconv.IsPrint(r):
				name.WriteRune(r)
			default:
				name.WriteString(quoted[1 : len(quoted)-1])
			}
		}
		return name.String()
	case *ast.BinaryExpr:
		return nameOf(e.X) + nameOf(e.Y)
	case *ast.CallExpr:
		if len(e.Args) > 0 && types.ExprString(e.Fun) == "fmt.Sprintf" {
			return verb().ReplaceAllLiteralString(nameOf(e.Args[0]), outline.Any)
		}
	}
	return outline.Any
}
