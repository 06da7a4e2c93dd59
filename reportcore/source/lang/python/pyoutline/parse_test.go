package pyoutline

import (
	"fmt"
	"strings"
	"testing"
)

// describe writes each node as "kind name(bases)<module>=value first:line:last{children}",
// with "if" before a conditional one.
func describe(nodes []*Node) string {
	var parts []string
	for _, node := range nodes {
		text := [...]string{Function: "def", Class: "class", Import: "import", Assign: "set", Call: "call"}[node.Kind] + " " + node.Name
		if node.Conditional {
			text = "if " + text
		}
		if node.Bases != nil {
			text += "(" + strings.Join(node.Bases, ",") + ")"
		}
		if node.Module != "" {
			text += "<" + node.Module + ">"
		}
		if node.Value != "" {
			text += "=" + node.Value
		}
		text += fmt.Sprintf(" %d:%d:%d", node.FirstLine, node.Line, node.LastLine)
		if node.Children != nil {
			text += "{" + describe(node.Children) + "}"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}

var examples = []struct{ name, source, want string }{
	{"empty", "", ""},
	{"trailing comments are no part of a body", "def a():\n    pass\n\n    # note\ndef b(): pass", "def a 0:0:1; def b 4:4:4"},
	{"async and type parameters", "async  def a[T](x: T): ...\nclass B[T](C[T]): ...", "def a 0:0:0; class B(C) 1:1:1"},
	{"words that start like keywords", "define = 1\nclassy()\nasync_def = 2", "set define 0:0:0; call classy 1:1:1; set async_def 2:2:2"},
	{"decorators", "def a(): pass\n@x(\n  1,\n)\n# note\n@y\ndef b():\n  pass", "def a 0:0:0; def b 1:6:7"},
	{"nested scopes", "class A:\n class B:\n  def c(s):\n   x = 1\n   def d(): pass\n y = 2", "class A 0:0:5{class B 1:1:4{def c 2:2:4{def d 4:4:4}}; set y 5:5:5}"},
	{"class in a function", "def a():\n import b\n class C:\n  d = 1", "def a 0:0:3{class C 2:2:3{set d 3:3:3}}"},
	{"tabs", "class A:\n\tdef b(s):\n\t\tpass\n        def c(s): pass", "class A 0:0:3{def b 1:1:2; def c 3:3:3}"},
	{"form feeds", "class A:\n  pass\n\f\n  \fdef b(): pass", "class A 0:0:1; def b 3:3:3"},
	{"byte order mark", "\uFEFFdef a(): pass", "def a 0:0:0"},
	{"non-ASCII names", "def test_größe(): pass\n价格 = 1", "def test_größe 0:0:0; set 价格 1:1:1"},
	{"continuations", "async \\\ndef \\\n a():\n x = 1 + \\\n2\nb = \\\n c", "def a 0:2:4; set b=c 5:5:6"},
	{"a comment does not continue", "# \\\ndef a(): pass # '''(\nb = 1", "def a 1:1:1; set b 2:2:2"},
	{"one-line bodies", "class A: b = 1; c = d\ndef e(): f = 1\nif g: h = 1; i()\nj = 1", "class A 0:0:0{set b 0:0:0; set c=d 0:0:0}; def e 1:1:1; if set h 2:2:2; if call i 2:2:2; set j 3:3:3"},
	{"conditions", "try:\n import a\nexcept E:\n class B:\n  def c(s): pass\nwhile x := d[1:]: e = 1", "if import a<a> 1:1:1; if class B 3:3:4{def c 4:4:4}; if set e 5:5:5"},
	{"soft keywords", "match (a):\n case [b]: c = 1\n case _:\n  case: int = 1\nmatch(d)\ntype E = F", "if set c 1:1:1; if set case 3:3:3; call match 4:4:4"},
	{"bases", "class A(b.C, D[E, F], g(), *h, (I), j . K, meta=L, **m): pass\nclass N(): pass", "class A(b.C,D,?,?,I,j.K) 0:0:0; class N 1:1:1"},
	{"import", "import a.b, c.d as e", "import a<a> 0:0:0; import e<c.d> 0:0:0"},
	{"from", "from ..a.b import (\n c, # )\n d as e,\n)\nfrom . import f; from .important import *", "import c<..a.b>=c 0:1:3; import e<..a.b>=d 0:2:3; import f<.>=f 4:4:4; import *<.important>=* 4:4:4"},
	{"chained targets", "a = b.c = d = e.f", "set a=e.f 0:0:0; set d=e.f 0:0:0"},
	{"tuple targets", "a, (b, *c), d[e], [f] = g\nh, = i", "set a 0:0:0; set b 0:0:0; set c 0:0:0; set f 0:0:0; set h 1:1:1"},
	{"annotations", "a: B[c] = False\nd: int\ne.f: int = 1", "set a=False 0:0:0"},
	{"values", "a = (\n b.c\n)\nd = e()\nf = g == h\ni = lambda j, k=l: m", "set a=b.c 0:0:2; set d 3:3:3; set f 4:4:4; set i 5:5:5"},
	{"no assignment", "a += 1\nb == c\nd <= e\nlambda f=1: g", ""},
	{"calls", "a.b('x',\n c=1)\nd()()\ne().f()\nassert(g)\nh() + 1", "call a.b 0:0:1"},
	{"strings hide code", "'''\ndef a(): \\''' \n'''\nrb\"\\\"(\"\n'x\\\ndef b():'\ndef c(): pass", "def c 6:6:6"},
	{"only f-strings have fields", "a = '{'; b = x if'{'else'}'\nc = f'{{'; d = Rf'\\{e}'", "set a 0:0:0; set b 0:0:0; set c 1:1:1; set d 1:1:1"},
	{"nested f-strings", `a = f"{b["("]:{f"{c}#"}'>{d}} {t'{"'''"}'}"; e = 1`, "set a 0:0:0; set e 0:0:0"},
	{"lines in a field", "a = f'{\nb # '\n}'\nc = f'''{'''\ndef d(): pass\n'''}'''", "set a 0:0:2; set c 3:3:5"},
	{"half-typed call", "class A:\n def b(s):\n  c(1, [\n\n async def d(s): pass\nclass E: pass", "class A 0:0:4{def b 1:1:2; def d 4:4:4}; class E 5:5:5"},
	{"half-typed headers", "def a(\nclass B(C\n def\n def d", "def a 0:0:0; class B(C) 1:1:3{def d 3:3:3}"},
	{"half-typed strings", "a = 'x\nb = f'{c'\nd = f'''{e'''\ndef f(): pass", "set a 0:0:0; set b 1:1:1; set d 2:2:2; def f 3:3:3"},
	{"stray closers", "a = 1))\ndef b(): pass", "set a 0:0:0; def b 1:1:1"},
}

func TestParse(t *testing.T) {
	for _, example := range examples {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			source := strings.ReplaceAll(example.source, "\n", lineEnd)
			outline := Parse(source)
			if got := describe(outline.Nodes); got != example.want || outline.OpenString {
				t.Errorf("%s: %q, open string %t\n got %s\nwant %s", example.name, source, outline.OpenString, got, example.want)
			}
			checkPlaces(t, source, outline.Nodes, nil)
		}
	}
}

func TestOpenString(t *testing.T) {
	for _, opening := range []string{`"""`, `r'''`, `f"""{`} {
		outline := Parse("def a():\n " + opening + "\ndef b(): pass")
		if got := describe(outline.Nodes); !outline.OpenString || got != "def a 0:0:2" {
			t.Errorf("%s: got %s, open string %t", opening, got, outline.OpenString)
		}
	}
}

func TestDeepOrRepetitiveSourceHidesNothingAfterIt(t *testing.T) {
	const count = 200_000
	for _, unit := range []string{"(", `f"{`, "f'{a:{", "f'{#'\n", "a=", "a .", "if a:", "case a;", "(\n\n", "\\\n", "a:"} {
		nodes := Parse("if x:\n " + strings.Repeat(unit, count) + " = 1\ndef last(): pass").Nodes
		if len(nodes) == 0 || nodes[len(nodes)-1].Name != "last" {
			t.Errorf("the def after many %q is lost", unit)
		}
	}
}

func TestScopesNestNoDeeperThanInPython(t *testing.T) {
	var source strings.Builder
	for indent := range 3 * maxDepth {
		source.WriteString(strings.Repeat(" ", indent) + "class A:\n")
	}
	depth := 0
	for nodes := Parse(source.String()).Nodes; nodes != nil; nodes = nodes[0].Children {
		depth++
	}
	if depth != maxDepth {
		t.Errorf("depth = %d, want %d", depth, maxDepth)
	}
}

// checkPlaces holds for any source: names are where they are said to be, in order, inside their parents.
func checkPlaces(t *testing.T, source string, nodes []*Node, parent *Node) {
	t.Helper()
	previous := -1
	for _, node := range nodes {
		before := source[:node.Offset]
		line := strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
		head, _, _ := strings.Cut(node.Name, ".")
		switch {
		case head == "" || !strings.HasPrefix(source[node.Offset:], head) || node.Line != line:
			t.Errorf("%+v is misplaced in %q", node, source)
		case node.Offset <= previous || node.FirstLine > line || node.LastLine < line:
			t.Errorf("%+v is out of order in %q", node, source)
		case parent != nil && (node.Offset <= parent.Offset || node.LastLine > parent.LastLine):
			t.Errorf("%+v is outside its parent in %q", node, source)
		}
		previous = node.Offset
		checkPlaces(t, source, node.Children, node)
	}
}

func FuzzParse(f *testing.F) {
	for _, example := range examples {
		f.Add(example.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		outline := Parse(source)
		checkPlaces(t, source, outline.Nodes, nil)
		if !strings.Contains(source, "\r") {
			want, got := describe(outline.Nodes), describe(Parse(strings.ReplaceAll(source, "\n", "\r\n")).Nodes)
			if got != want {
				t.Errorf("%q with CRLF gives %s, want %s", source, got, want)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	source := "import pytest\nfrom shop.cart import Cart, Item\n\n\nclass TestCart(Base):\n" + strings.Repeat(`
    @pytest.mark.parametrize("region", ["eu-1", "us-2", "asia-3"])
    def test_order_total_includes_shipping(self, client, region):
        """The total is the sum of the items and the region's shipping."""
        payload = {"id": 1, "items": [1, 2, 3]}  # Three items are over the threshold.
        response = client.post(f"/api/{region}/orders", json=payload)
        assert response.status == 200
`, 50)
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		Parse(source)
	}
}
