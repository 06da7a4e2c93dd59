package locate

import (
	"slices"
	"testing"
)

// Each is pytest's own output.
var pythonTraces = map[string][]Frame{
	"def test_deep():\n>       money.divide(1, 0)\n\ntests/test_a.py:84: \n_ _ _ _ _\n\na = 1, b = 0\n\n    def divide(a, b):\n>       return a / b\n               ^^^^^\nE       ZeroDivisionError: division by zero\n\nsrc/money.py:20: ZeroDivisionError": {
		{"tests/test_a.py", 84, "money.divide(1, 0)"}, {"src/money.py", 20, "return a / b"},
	},
	"\x1b[1m\x1b[31mtests/test_a.py\x1b[0m:84: in test_deep\n    \x1b[0mmoney.divide(\x1b[94m1\x1b[39;49;00m, 0)\nE   OSError: other.py:3: no": {
		{"tests/test_a.py", 84, "money.divide(1, 0)"},
	},
	"Traceback (most recent call last):\n  File \"C:\\ci\\test_a.py\", line 7, in test_a\n    assert 0\nAssertionError": {{`C:\ci\test_a.py`, 7, "assert 0"}},
	"+ Exception Group Traceback (most recent call last):\n  |   File \"/p/t.py\", line 9, in test_group\n  |     raise group\n  | ExceptionGroup: several": {
		{"/p/t.py", 9, "raise group"},
	},
	"E     File \"/p/test_b.py\", line 5\nE       def test_broken(:\nE                       ^\nE   SyntaxError: invalid syntax": {
		{"/p/test_b.py", 5, "def test_broken(:"},
	},
	"file /p/test_a.py, line 36\n  def test_a(db):\nE       fixture 'db' not found\n>       available fixtures: cache\n>       use 'pytest --fixtures [testpath]' for help on them.\n\n/p/test_a.py:36": {
		{"/p/test_a.py", 36, ""},
	},
	"013     >>> add(1, 2)\nExpected:\n    4\nGot:\n    3\n\n/p/money.py:13: DocTestFailure": {{"/p/money.py", 13, ""}},
	"   assert 'a.py:3: x' == 1\n": nil,
}

func TestPythonFrames(t *testing.T) {
	for message, want := range pythonTraces {
		if got := PythonFrames(message); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v", message, got)
		}
	}
}

var foreignTraces = map[string][]Frame{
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
		if got := ForeignFrames(message); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v", message, got)
		}
	}
}

func FuzzFrames(f *testing.F) {
	for _, traces := range []map[string][]Frame{pythonTraces, foreignTraces} {
		for message := range traces {
			f.Add(message)
		}
	}
	f.Fuzz(func(t *testing.T, message string) {
		for _, frames := range [][]Frame{PythonFrames(message), ForeignFrames(message)} {
			if len(frames) > maxFrames || slices.ContainsFunc(frames, func(f Frame) bool { return f.Line <= 0 }) {
				t.Fatalf("%+v", frames)
			}
		}
	})
}
