package collate_test

import (
	"testing"

	"pytest-report-lsp/reportcore/locate"
)

func TestOtherRunners(t *testing.T) {
	p := newProject(t,
		"cart/cart_test.go", "package cart\nfunc TestAdd(t *testing.T) {\n\tt.Error()\n}\n",
		"src/test/java/shop/CartTest.java", "class CartTest {\n void adds() {\n  fail();\n }\n void takes() {}\n}\n",
		"junit.xml", `<testsuite name="all">
			<testcase classname="shop/cart" name="TestAdd/one"><failure>    cart_test.go:3: wrong</failure></testcase>
			<testcase classname="shop/cart" name="TestAdd"><failure>--- FAIL: TestAdd</failure></testcase>
			<testcase classname="shop.CartTest" name="adds"><failure>at shop.CartTest.adds(CartTest.java:3)</failure></testcase>
			<testcase classname="shop.CartTest" name="takes"><failure/></testcase>
			<testcase classname="Radio" name="tunes" file="radio.cpp" line="3"><failure/></testcase>
			<testcase classname="Radio" name="hums"><failure/></testcase>
		</testsuite>`)
	p.expect("cart/cart_test.go:3 TestAdd/one", "cart/cart_test.go:2 TestAdd",
		"src/test/java/shop/CartTest.java:3 adds", "src/test/java/shop/CartTest.java:1 takes file", ":0 tunes none", ":0 hums none")
	if shown := p.load(); shown.Place(shown.Notable[4]).Doubt != locate.NoDoubt || shown.Place(shown.Notable[5]).Doubt != locate.NoFile {
		t.Error("a missing file is not told from an unnamed one")
	}
}
