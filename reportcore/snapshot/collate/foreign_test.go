package collate_test

import (
	"testing"

	"pytest-report-lsp/reportcore/source/locate"
)

func TestOtherRunners(t *testing.T) {
	p := newProject(t,
		"go.mod", "module shop\n", "cart/cart_test.go", "package cart\nfunc TestAdd(t *testing.T) {\n\tt.Error()\n}\n",
		"src/test/java/shop/CartTest.java", "package shop; class CartTest {\n void adds() {\n  fail();\n }\n void takes() {}\n}\n",
		"spec/cart_spec.rb", "a\nb\n",
		"junit.xml", `<testsuite name="all">
			<testcase classname="shop/cart" name="TestAdd/one"><failure>    cart_test.go:3: wrong</failure></testcase>
			<testcase classname="shop/cart" name="TestAdd"><failure>--- FAIL: TestAdd</failure></testcase>
			<testcase classname="shop.CartTest" name="adds"><failure>at shop.CartTest.adds(CartTest.java:3)</failure></testcase>
			<testcase classname="shop.CartTest" name="takes"><failure/></testcase>
			<testcase classname="Radio" name="tunes" file="radio.cpp" line="3"><failure/></testcase>
			<testcase classname="Radio" name="hums"><failure/></testcase>
			<testcase classname="Cart" name="by path"><failure>spec/cart_spec.rb:2</failure></testcase>
			<testcase classname="Cart" name="by base name"><failure>cart_spec.rb:2</failure></testcase>
		</testsuite>`)
	p.expect("cart/cart_test.go:2 TestAdd/one", "cart/cart_test.go:2 TestAdd",
		"src/test/java/shop/CartTest.java:2 adds", "src/test/java/shop/CartTest.java:5 takes", ":0 tunes none", ":0 hums none",
		"spec/cart_spec.rb:2 by path", "spec/cart_spec.rb:2 by base name file")
	if shown := p.load(); shown.Place(shown.Notable[4]).Doubt != locate.NoDoubt || shown.Place(shown.Notable[5]).Doubt != locate.NoFile {
		t.Error("a missing file is not told from an unnamed one")
	}
}
