package other

import (
	"testing"

	"pytest-report-lsp/reportcore/result"
)

func TestForeignGistDropsWhatSurroundsTheError(t *testing.T) {
	for want, c := range map[string]result.Case{
		"Error: no Expected: 12 at most 3": {
			Message: "Error: no\n\nExpected: 12\n  at most 3\n    at Object.toBe (src/a.test.js:3:19)\n    at src/b.js:1:2",
		},
		"Expected equality": {Extra: &result.Extra{Headline: "tests/cart_test.cc:5\nExpected equality"}},
		"ArithmeticException: / by zero": {
			Status: result.Error, Message: "java.lang.ArithmeticException: / by zero\n\tat shop.Cart.share(Cart.java:4)",
			Extra: &result.Extra{Headline: "/ by zero", FailureType: "java.lang.ArithmeticException"},
		},
	} {
		if got := result.Line(Language{}.Gist(&c, c.Message)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
