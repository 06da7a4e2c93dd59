package blame

import (
	"testing"

	"pytest-report-lsp/reportcore/source"
)

func TestTheEffectOfAnEdit(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          effect
	}{
		{"a = f(1,2)", "a = f(1, 2)  # why", cosmetic},
		{"\"\"\"Adds.\n\nif a\n\"\"\"", "\"\"\"Adds.\n\nif not a\n\"\"\"", cosmetic},
		{"/* one\n two */", "/* one\n three */", cosmetic},
		{"n = 1\npass\nf(n)", "size = 1\npass\nf(size)", renamed},
		{"fail('no such file')", `fail("the file is missing")`, reworded},
		{"a = 1", "a = 1\nlog(a)", extended},
		{"if a != b:", "if not a == b:", rearranged},
		{"if (a < b) {", "if (b > a) {", rearranged},
		{"a = 1\nb = 2\nc = 3", "b = 2\nc = 3\na = 1", rearranged},
		{"if a:\n  f()\n  g()", "if a:\n  f()\ng()", rearranged},
		{"f()", "if a: return\nf()", branched},
		{"if a < b:", "if a > b:", altered},
		{"if a < b:", "if b < a:", altered},
		{"if a:", "if not a:", altered},
		{"f(a, b)", "f(b, a)", altered},
		{"x = min(a)", "x = max(a)", altered},
		{"x = a // 2", "x = a // 3", altered},
		{"x = '# a'", "x = '#'", altered},
		{"x = \"\"\"\nabc\n\"\"\"", "x = \"\"\"\nabd\n\"\"\"", altered},
		{"x = \"\"\"\n'\n\"\"\"", "x = \"\"\"\n\"\n\"\"\"", altered},
		{"f()\ng()", "f()", altered},
		{"f()", "", altered},
	} {
		hunks := Edit{"a", source.New("a", c.before), source.New("a", c.after)}.hunks()
		if len(hunks) == 0 {
			t.Errorf("%q to %q has no hunk", c.before, c.after)
		}
		for _, hunk := range hunks {
			if hunk.effect != c.want {
				t.Errorf("%q to %q: got %v, want %v", c.before, c.after, hunk.effect, c.want)
			}
		}
	}
}
