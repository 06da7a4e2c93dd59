package python

import (
	"slices"
	"testing"

	"pytest-report-lsp/reportcore/source"
)

func TestAnOpenDocstringHidesNoTests(t *testing.T) {
	const rest = "    pass\ndef test_b():\n    \"\"\"Done.\"\"\"\ndef test_c(): pass\n"
	buffer := source.NewBuffer("t.py", "def test_a():\n"+rest, Language{}.Mend)
	frozen := buffer.Frozen()
	frozen("")
	for _, typed := range []string{`"`, `""`, `"""`, `"""Half`, `'''`, `r"""Half`, `"""Half""`, `"""Whole."""`} {
		text := "def test_a():\n    " + typed + "\n" + rest
		buffer.Set(text)
		var lines []int
		for _, node := range Outline(buffer.Frozen()("")).Nodes {
			lines = append(lines, node.Line)
		}
		if !slices.Equal(lines, []int{0, 3, 5}) || buffer.Current().Text != text {
			t.Errorf("after %s the defs are on %v", typed, lines)
		}
	}
	if frozen("").Text != "def test_a():\n"+rest {
		t.Error("a frozen text has changed")
	}
}
