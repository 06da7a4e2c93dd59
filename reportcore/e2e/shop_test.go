//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const cartTests, payTests, shopModule = "tests/test_cart.py", "tests/test_pay.py", "shop.py"

// def is one test function of the shop.
type def struct {
	file, class, name string
	cases             []string
}

// shop is the source of a day's project. Copies share nothing that is ever changed.
type shop struct {
	defs []def
	// bugs says by node id where a test fails: "always", or in one environment. It can also be "skip".
	bugs    map[string]string
	padding int // comment lines at the top of each test file
}

// shopTest is one test, and where it is in the source.
type shopTest struct {
	def
	id, fullName string
	line         int
}

// newShop can add two methods of one name, which output.json cannot tell apart.
func newShop(sameNamedMethods bool) shop {
	s := shop{bugs: map[string]string{}, defs: []def{
		{file: cartTests, name: "test_empty"},
		{file: cartTests, name: "test_total"},
		{file: cartTests, name: "test_coupon"},
		{file: cartTests, name: "test_price", cases: []string{"eur", "usd"}},
		{file: payTests, name: "test_total"},
		{file: payTests, name: "test_invoice"},
		{file: payTests, class: "TestCard", name: "test_refund"},
	}}
	if sameNamedMethods {
		s.defs = append(s.defs, def{file: payTests, class: "TestCash", name: "test_refund"})
	}
	return s
}

func (s shop) clone() shop { return shop{slices.Clone(s.defs), maps.Clone(s.bugs), s.padding} }

const shopText = `import os

import pytest

BUGS = {
%s}


def work():
    test = os.environ["PYTEST_CURRENT_TEST"].split()[0]
    if test == os.environ["INTERRUPT"]:
        raise KeyboardInterrupt
    if BUGS.get(test) == "skip":
        pytest.skip("not today")
    if BUGS.get(test) in ("always", os.environ["ENVIRONMENT"]):
        raise ValueError("wrong")
`

// render returns the text of each file, and the tests in the order that they run.
func (s shop) render() (files map[string]string, tests []shopTest) {
	bugs := ""
	for _, id := range slices.Sorted(maps.Keys(s.bugs)) {
		bugs += fmt.Sprintf("    %q: %q,\n", id, s.bugs[id])
	}
	header := strings.Repeat("# a note\n", s.padding) + "import pytest\n\nimport shop\n"
	files = map[string]string{shopModule: fmt.Sprintf(shopText, bugs), cartTests: header, payTests: header}
	for _, d := range s.defs {
		text, scope, indent, parameter, names := files[d.file]+"\n\n", d.file+"::", "", "", []string{d.name}
		if d.class != "" {
			text, scope, indent, parameter = text+"class "+d.class+":\n", scope+d.class+"::", "    ", "self"
		}
		if d.cases != nil {
			text += fmt.Sprintf("@pytest.mark.parametrize(\"case\", %q.split())\n", strings.Join(d.cases, " "))
			parameter, names = "case", nil
			for _, c := range d.cases {
				names = append(names, d.name+"["+c+"]")
			}
		}
		for _, name := range names {
			tests = append(tests, shopTest{d, scope + name, name, strings.Count(text, "\n") + 1})
		}
		files[d.file] = text + fmt.Sprintf("%sdef %s(%s):\n%s    shop.work()\n", indent, d.name, parameter, indent)
	}
	return files, tests
}
