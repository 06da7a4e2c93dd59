package view

import (
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/source/locate"
)

// failureOf wraps the lines that pytest marks with E in a traceback.
func failureOf(explanation string) *snapshot.Test {
	message := "def test():\n>       assert a == b\nE       " + strings.ReplaceAll(explanation, "\n", "\nE         ") + "\n\ntest_a.py:2: AssertionError"
	return &snapshot.Test{
		Case: &result.Case{Status: result.Failed, Message: message}, Target: locate.Target{Language: python.Name},
		Report: &snapshot.Report{Description: snapshot.Description{MaxErrorLength: 100}},
	}
}

// The explanations are pytest's own.
func TestTellingNamesTheDifference(t *testing.T) {
	const alike, usage = "AssertionError: assert ['Usage: cli ...', ...] == ['Usage: cli ...', ...]\n\n", "Usage: cli [OPTIONS] COMMAND [ARGS]... and so on"
	for explanation, want := range map[string]string{
		alike + "At index 2 diff: '" + usage + "x' != '" + usage + "y'":                                                "AssertionError: At index 2 diff: ….. and so onx' != ….. and so ony'",
		alike + "Left contains one more item: 'b'\nUse -v to get more diff":                                            "AssertionError: Left contains one more item: 'b'",
		alike + "Omitting 4 identical items, use -vv to show\nDiffering items:\n{'e': 1} != {'e': 2}":                  "AssertionError: Differing items: {'e': 1} != {'e': 2}",
		alike + "Differing attributes:\n['n']\n\nDrill down into differing attribute n:\n  n: 1 != 2":                  "AssertionError: n: 1 != 2",
		alike + "Extra items in the right set:\n20":                                                                    "AssertionError: Extra items in the right set: 20",
		alike + "Skipping 44 identical leading characters in diff, use -v to show\n  same\n- right\n?  --\n+ left\n x": "AssertionError: 'left' != 'right'",
		alike + "  same\n- right\n  more\n+ later":                                                                     "AssertionError: Only the right has 'right'",
		alike + "-  and two\n?      --\n+  and one":                                                                    "AssertionError: ' and one' != ' and two'",
		"assert ['Usa...on', 'b'] == ['Usa... so on']\n\nLeft contains one more item: 'b'":                             "AssertionError: Left contains one more item: 'b'",
		alike + "+  where [] = f()":                                                                                    strings.TrimSpace(alike),
		"assert [1, 2] == [1, 3]\n\nAt index 1 diff: 2 != 3":                                                           "assert [1, 2] == [1, 3]",
		"assert '" + usage + "1' == '" + usage + "2'\n- 2\n+ 1":                                                        "AssertionError: '1' != '2'",
	} {
		test := failureOf(explanation)
		if got := gistOrDifference(test.Case, python.Name, test.Message, test.Report.MaxErrorLength); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestErrorComesWithoutSource(t *testing.T) {
	test := failureOf("ValueError: no price")
	test.Message = ">       price()\nE       KeyError: 'x'\n\nThe above exception was the direct cause of the following exception:\n\n" + test.Message
	if got, whole := errorOf(test); got != "ValueError: no price\n\nKeyError: 'x'" || whole {
		t.Errorf("got %q, whole: %t", got, whole)
	}
}
