package other

import (
	"slices"
	"testing"

	"pytest-report-lsp/reportcore/source/locate"
)

var foreignTraces = map[string][]locate.Frame{
	"java.lang.AssertionError\n\tat org.shop.Cart.total(Cart.java:9)\n\tat org.shop.CartTest.adds(CartTest.java:21)": {
		{Path: "org/shop/CartTest.java", Line: 21}, {Path: "org/shop/Cart.java", Line: 9},
	},
	"unknown.cpp:0": nil,
	"src/cart_test.cpp:12\nExpected equality":               {{Path: "src/cart_test.cpp", Line: 12}},
	`   at Shop.Tests.Adds() in C:\ci\CartTests.cs:line 14`: {{Path: `C:\ci\CartTests.cs`, Line: 14}},
	"    at Object.<anonymous> (/ci/src/cart.test.js:5:17)": {{Path: "/ci/src/cart.test.js", Line: 5}},
}

func TestForeignFrames(t *testing.T) {
	for message, want := range foreignTraces {
		if got := (Language{}).Frames(message); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v", message, got)
		}
	}
}
