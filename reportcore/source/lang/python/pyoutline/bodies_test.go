package pyoutline

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

const shop = `import os

class Cart:
    limit = 3

    @property
    def total(
        self, tax=1,
    ):  # a comment
        """Adds up."""
        text = """
def hidden(): pass
"""
        def inner():
            return {1: 2}
        if text: return 0
        return inner()

def short(): return 5
`

func TestAnEditIsOfTheCodeThatMustRunForItToMatter(t *testing.T) {
	const module = "<module>"
	for _, c := range [][3]string{
		{"return inner()", "return 1", "Cart.total"},
		{"hidden", "other", "Cart.total"},
		{"def inner()", "def inner(a)", "Cart.total"},
		{"{1: 2}", "{1: 3}", "Cart.total.inner"},
		{"return {1: 2}", "yield {1: 2}", "Cart.total Cart.total.inner"},
		{"return inner()", "yield inner()", module + " Cart.total"},
		{"Adds", "Sums", module + " Cart.total"},
		{"tax=1", "tax=2", module},
		{"    @property\n", "", module},
		{"limit = 3", "limit = 4", module},
		{"return 5", "return 6", module},
		{"        if text", "        # why\n\n        if text", ""},
		{"        return inner()", "    return inner()", module + " Cart.total"},
	} {
		before, after := BodiesOf(shop), BodiesOf(strings.Replace(shop, c[0], c[1], 1))
		changed := slices.DeleteFunc(slices.Sorted(maps.Keys(before.Digests)), func(name string) bool {
			return before.Digests[name] == after.Digests[name]
		})
		if len(changed) > 0 && changed[0] == "" {
			changed[0] = module
		}
		if got := strings.Join(changed, " "); got != c[2] || before.Broken || after.Broken {
			t.Errorf("%q to %q changes %q, want %q; broken: %v", c[0], c[1], got, c[2], after.Broken)
		}
	}
}

func TestSyntaxErrorsThatBodiesSee(t *testing.T) {
	for _, wrong := range []string{
		"return (1", "return 1)", "return 'a", "return 1 +", "if 1", "if 1:", "  return 1", `return """`,
	} {
		if !BodiesOf(strings.Replace(shop, "return inner()", wrong, 1)).Broken {
			t.Errorf("%q passes", wrong)
		}
	}
}

func TestTheFunctionAtALine(t *testing.T) {
	b := BodiesOf(shop)
	for line, want := range map[int][2]string{
		3: {"", ""}, 7: {"", "Cart.total"}, 11: {"Cart.total", "Cart.total"}, 13: {"Cart.total", "Cart.total.inner"},
		14: {"Cart.total.inner", "Cart.total.inner"}, 16: {"Cart.total", "Cart.total"}, 18: {"", "short"},
	} {
		if got := [2]string{b.At(line), b.Around(line)}; got != want {
			t.Errorf("line %d is of %q, want %q", line, got, want)
		}
	}
}
