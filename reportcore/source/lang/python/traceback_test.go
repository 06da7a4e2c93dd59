package python

import (
	"slices"
	"testing"

	"pytest-report-lsp/reportcore/source/locate"
)

// Each is pytest's own output.
var pythonTraces = map[string][]locate.Frame{
	"def test_deep():\n>       money.divide(1, 0)\n\ntests/test_a.py:84: \n_ _ _ _ _\n\na = 1, b = 0\n\n    def divide(a, b):\n>       return a / b\n               ^^^^^\nE       ZeroDivisionError: division by zero\n\nsrc/money.py:20: ZeroDivisionError": {
		{Path: "tests/test_a.py", Line: 84, Text: "money.divide(1, 0)"}, {Path: "src/money.py", Line: 20, Text: "return a / b"},
	},
	"\x1b[1m\x1b[31mtests/test_a.py\x1b[0m:84: in test_deep\n    \x1b[0mmoney.divide(\x1b[94m1\x1b[39;49;00m, 0)\nE   OSError: other.py:3: no": {
		{Path: "tests/test_a.py", Line: 84, Text: "money.divide(1, 0)"},
	},
	"Traceback (most recent call last):\n  File \"C:\\ci\\test_a.py\", line 7, in test_a\n    assert 0\nAssertionError": {{Path: `C:\ci\test_a.py`, Line: 7, Text: "assert 0"}},
	"+ Exception Group Traceback (most recent call last):\n  |   File \"/p/t.py\", line 9, in test_group\n  |     raise group\n  | ExceptionGroup: several": {
		{Path: "/p/t.py", Line: 9, Text: "raise group"},
	},
	"E     File \"/p/test_b.py\", line 5\nE       def test_broken(:\nE                       ^\nE   SyntaxError: invalid syntax": {
		{Path: "/p/test_b.py", Line: 5, Text: "def test_broken(:"},
	},
	"file /p/test_a.py, line 36\n  def test_a(db):\nE       fixture 'db' not found\n>       available fixtures: cache\n>       use 'pytest --fixtures [testpath]' for help on them.\n\n/p/test_a.py:36": {
		{Path: "/p/test_a.py", Line: 36, Text: ""},
	},
	"013     >>> add(1, 2)\nExpected:\n    4\nGot:\n    3\n\n/p/money.py:13: DocTestFailure": {{Path: "/p/money.py", Line: 13, Text: ""}},
	"   assert 'a.py:3: x' == 1\n": nil,
}

func TestFrames(t *testing.T) {
	for message, want := range pythonTraces {
		if got := Frames(message); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v", message, got)
		}
	}
}

func FuzzFrames(f *testing.F) {
	for message := range pythonTraces {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		for _, frames := range [][]locate.Frame{Frames(message)} {
			if len(frames) > locate.MaxFrames || slices.ContainsFunc(frames, func(f locate.Frame) bool { return f.Line <= 0 }) {
				t.Fatalf("%+v", frames)
			}
		}
	})
}
