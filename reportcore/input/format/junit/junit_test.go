package junit

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
)

func read(t testing.TB, text []byte) *result.Run {
	t.Helper()
	doc, err := xmldoc.Open(text)
	if err != nil {
		t.Fatal(err)
	}
	run, err := Read(doc)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

type row struct {
	name, xml string
	want      []result.Case
}

func check(t *testing.T, suite string, rows []row) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			run := read(t, []byte(`<testsuites><testsuite name="`+suite+`" tests="1">`+r.xml+`</testsuite></testsuites>`))
			if diff := cmp.Diff(r.want, run.Cases); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPytest(t *testing.T) {
	const empty, open = `<testcase classname="m" name="t"/>`, `<testcase classname="m" name="t">`
	const failure, teardown = `<failure message="assert 0">  def t():</failure>`, `<error message="torn">down</error>`
	headline := func(text string) *result.Extra { return &result.Extra{Headline: text} }
	check(t, "pytest", []row{
		{"retries apart", empty + `<testcase classname="m" name="u"/>` + empty + empty,
			[]result.Case{{Suite: "m", Name: "t", Status: result.Passed, Retries: 2}, {Suite: "m", Name: "u", Status: result.Passed}}},
		{"retries, failure and teardown error", empty + open + failure + `</testcase>` + open + teardown + `</testcase>`,
			[]result.Case{{Suite: "m", Name: "t", Status: result.Failed, Retries: 1, Message: "  def t():\n\ndown", Extra: headline("assert 0")}}},
		{"a repeat does not hide a failure", open + failure + `</testcase>` + empty,
			[]result.Case{{Suite: "m", Name: "t", Status: result.Failed, Message: "  def t():", Extra: headline("assert 0")}}},
		{"with no classname, a pass after a failure is another test", `<testcase name="t">` + failure + `</testcase><testcase name="t"/>`,
			[]result.Case{{Name: "t", Status: result.Failed, Message: "  def t():", Extra: headline("assert 0")}, {Name: "t", Status: result.Passed}}},
		{"skip and teardown error", open + `<skipped message="no"/>` + teardown + `</testcase>`,
			[]result.Case{{Suite: "m", Name: "t", Status: result.Error, Message: "down", Extra: headline("torn")}}},
		{"collection", `<testcase classname="" name="a.b"><error message="collection failure">E</error></testcase>
			<testcase classname="a.c" name="TestA"><error message="collection failure">E</error></testcase>
			<testcase classname="a.d" name="(module skipped)"><skipped message="collection skipped">S</skipped></testcase>`,
			[]result.Case{
				{Suite: "a.b", Name: result.CollectionError, Status: result.Error, Message: "E", Extra: headline(collectionFailure)},
				{Suite: "a.c.TestA", Name: result.CollectionError, Status: result.Error, Message: "E", Extra: headline(collectionFailure)},
				{Suite: "a.d", Name: result.ModuleSkipped, Status: result.Skipped, Message: "S", Extra: headline(collectionSkipped)},
			}},
		{"groups and interruption", `<testcase name="t[a@b]@g"/><testcase name="u[a@b]"/><testcase time="0"/>`,
			[]result.Case{{Name: "t[a@b]", Status: result.Passed}, {Name: "u[a@b]", Status: result.Passed}}},
		{"xunit1 and colour", `<testcase name="t" file="a.py" line="0"><failure>#x1B[31mE</failure></testcase>`,
			[]result.Case{{Name: "t", Status: result.Failed, Message: "\x1b[31mE", Extra: &result.Extra{File: "a.py", Line: 1}}}},
		{"the plugin's", open + `<properties><property name="owner" value="web"/></properties><system-out>reruns: 2</system-out></testcase>`,
			[]result.Case{{Suite: "m", Name: "t", Status: result.Passed, Retries: 2, Extra: &result.Extra{Owners: []string{"web"}}}}},
		{"printed text is no retry", open + "<system-out>--- Captured Out ---\nreruns: 2</system-out></testcase>",
			[]result.Case{{Suite: "m", Name: "t", Status: result.Passed}}},
	})
}

func TestOtherRunners(t *testing.T) {
	check(t, "s", []row{
		{"repeats are separate, nested suites keep order", `<testcase name="t"/><testsuite name="in"><testcase name="t@1"/></testsuite><testcase name="t" time="0,5"/>`,
			[]result.Case{
				{Suite: "s", Name: "t", Status: result.Passed}, {Suite: "in", Name: "t@1", Status: result.Passed},
				{Suite: "s", Name: "t", Status: result.Passed, Duration: time.Second / 2},
			}},
		{"skips by attribute", `<testcase name="a" status="notrun"/><testcase name="b" status="disabled"/><testcase name="c" status="run" result="skipped"/>`,
			[]result.Case{{Suite: "s", Name: "a", Status: result.Skipped}, {Suite: "s", Name: "b", Status: result.Skipped}, {Suite: "s", Name: "c", Status: result.Skipped}}},
		{"CTest's output", `<testcase name="t" status="fail"><failure message=""/><system-out>boom</system-out></testcase>`,
			[]result.Case{{Suite: "s", Name: "t", Status: result.Failed, Message: "boom"}}},
		{"place on the failure", `<testcase classname="C" name="t" file="a.cc" line="1"><failure message="m" type="T" file="b.cc" line="9">at x</failure><failure message="n">n: y</failure></testcase>`,
			[]result.Case{{Suite: "C", Name: "t", Status: result.Failed, Message: "m\nat x\n\nn: y", Extra: &result.Extra{Headline: "m", FailureType: "T", File: "b.cc", Line: 9}}}},
		{"error under the suite", `<error>no class</error>`,
			[]result.Case{{Suite: "s", Name: result.SuiteError, Status: result.Error, Message: "no class"}}},
		{"Surefire's retries", `<testcase name="a"><flakyFailure/><flakyError><system-out>x</system-out></flakyError></testcase><testcase name="b"><error>e</error><rerunError/></testcase>`,
			[]result.Case{{Suite: "s", Name: "a", Status: result.Passed, Retries: 2}, {Suite: "s", Name: "b", Status: result.Error, Retries: 1, Message: "e"}}},
		{"case date", `<testcase name="" timestamp="2026-01-02T03:04:05Z"/>`,
			[]result.Case{{Suite: "s", Name: result.Unnamed, Status: result.Passed, Extra: &result.Extra{Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}}}},
	})
}

func TestPytestIsKnownUnderAnotherSuiteName(t *testing.T) {
	const header = `<testsuite name="x" errors="0" failures="0" skipped="0" tests="1" time="0.1" hostname="h" timestamp="2026-01-02T03:04:05`
	for start, want := range map[string]result.Naming{
		`<testsuites name="pytest tests"><testsuite name="x">`:                                              result.PytestDotted,
		`<testsuites>` + header + `.123456">`:                                                               result.PytestDotted,
		`<testsuites><testsuite><testcase name="u"><skipped type="pytest.skip"/></testcase>`:                result.PytestDotted,
		`<testsuites><testsuite><properties><property name="pytest-html-reporter" value="1"/></properties>`: result.PytestDotted,
		`<testsuites>` + header + `">`:                                                                      result.Foreign,
	} {
		if got := read(t, []byte(start+`<testcase name="t"/></testsuite></testsuites>`)).Naming; got != want {
			t.Errorf("%s: naming %d, want %d", start, got, want)
		}
	}
}

func TestMergedSuitesAreNotRetriesAndStartWithTheEarliest(t *testing.T) {
	run := read(t, []byte(`<testsuites>
		<testsuite name="pytest" timestamp="2026-01-02T09:00:00"><testcase name="t"/></testsuite>
		<testsuite name="pytest" timestamp="2026-01-02T08:00:00"><testcase name="t"/></testsuite></testsuites>`))
	if len(run.Cases) != 2 || !run.Start.Equal(time.Date(2026, 1, 2, 8, 0, 0, 0, time.Local)) {
		t.Errorf("got %+v", run)
	}
}

func BenchmarkRead100000(b *testing.B) {
	var text bytes.Buffer
	text.WriteString(`<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest">`)
	for i := range 100_000 {
		fmt.Fprintf(&text, `<testcase classname="tests.unit.test_module_%d.TestGroup" name="test_case_%d[eur]" time="0.012">`, i/50, i)
		if i%20 == 0 {
			fmt.Fprintf(&text, `<failure message="assert 1 == 7">%s</failure>`, bytes.Repeat([]byte("&gt;       assert total(cart) == 7\n"), 20))
		}
		text.WriteString(`</testcase>`)
	}
	text.WriteString(`</testsuite></testsuites>`)
	b.SetBytes(int64(text.Len()))
	b.ReportAllocs()
	for b.Loop() {
		read(b, text.Bytes())
	}
}

func TestTheHeaderTellsARetryFromAnotherTestWithNoClassname(t *testing.T) {
	const cases = `<testcase classname="" name="t"/><testcase classname="" name="t"><failure message="no"/></testcase>`
	for tests := 1; tests <= 2; tests++ {
		run := read(t, fmt.Appendf(nil, `<testsuite name="pytest" errors="0" failures="1" skipped="0" tests="%d">%s</testsuite>`, tests, cases))
		if len(run.Cases) != tests || int(run.Cases[tests-1].Retries) != 2-tests {
			t.Errorf("with tests=%d: %+v", tests, run.Cases)
		}
	}
}

func TestSetupOnlyPassesNothing(t *testing.T) {
	const cases = `<testcase classname="m" name="uncalled"/><testcase classname="m" name="t"><error message="no"/></testcase>`
	for tests, want := range map[string]int{"1": 1, "2": 2} {
		run := read(t, []byte(`<testsuite name="pytest" errors="1" failures="0" skipped="0" tests="`+tests+`">`+cases+`</testsuite>`))
		if len(run.Cases) != want || run.Cases[want-1].Status != result.Error {
			t.Errorf("with tests=%s: %+v", tests, run.Cases)
		}
	}
}
