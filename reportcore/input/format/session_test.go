package format_test

import (
	"slices"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/result"
)

func mustRead(t *testing.T, text string) *result.Run {
	t.Helper()
	run, err := format.Read([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return run
}

func TestJUnitDescribesItsSession(t *testing.T) {
	for text, want := range map[string]result.Run{
		`<testsuite name="pytest" time="1.5" hostname="vm"><testcase name="a"/><testcase time="0"/></testsuite>`: {
			Elapsed: 1500 * time.Millisecond, Interrupted: true,
		},
		`<testsuite name="pytest"><testcase><error message="x"/></testcase></testsuite>`: {},
		`<testsuite name="mocha"><testcase/></testsuite>`:                                {},
		`<testsuites><testsuite timestamp="2026-01-01T00:00:05" time="2"/><testsuite timestamp="2026-01-01T00:00:00" time="3"/></testsuites>`: {
			Elapsed: 7 * time.Second,
		},
	} {
		if got := mustRead(t, text); got.Elapsed != want.Elapsed || got.Interrupted != want.Interrupted {
			t.Errorf("%s: %+v", text, got)
		}
	}
}

func TestAnUnknownStatusIsAProblem(t *testing.T) {
	run := mustRead(t, `{"content": {"suites": {"0": {"tests": {"0": {"status": "PASS", "test_name": "a"}, "1": {"status": "CRASH", "test_name": "b"}}}}}}`)
	if want := `b has the unknown status "CRASH", which is not counted as a pass`; !slices.Equal(run.Problems, []string{want}) {
		t.Error(run.Problems)
	}
}

func TestDeclarationsMayHoldMarkup(t *testing.T) {
	for _, declaration := range []string{`<?style a > b it's ?>`, `<!DOCTYPE a [<!-- ] > it's --><!ENTITY b ']>'><?c ]> ?>]>`} {
		if run := mustRead(t, declaration+`<testsuite><?x <testcase/> ?><testcase name="a"/></testsuite><?y > ?>`); len(run.Cases) != 1 {
			t.Errorf("%s: %+v", declaration, run.Cases)
		}
	}
}

func TestFileNames(t *testing.T) {
	for name, want := range map[string]bool{"output.json": true, "A.XML": true, "package.json": false, "a.xml.bak": false, "xml": false} {
		if format.TakesName(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
