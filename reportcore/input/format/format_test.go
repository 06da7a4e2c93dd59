package format

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
)

const (
	junitSample = `<?xml version="1.0"?><testsuites><testsuite name="pytest" timestamp="2026-01-02T03:04:05"><testcase classname="m" name="t[a]@g" time="1"/>` +
		`<testcase classname="m" name="t[a]@g" file="m.py" line="1"><failure message="&#233;"><![CDATA[#x1B[0m]]></failure><!-- c --></testcase></testsuite>` +
		`<testsuite name="s"><testcase name="u" status="notrun"><flakyError/><system-out>o</system-out></testcase><error>e</error></testsuite></testsuites>`
	cppunitSample = `<?xml version="1.0" encoding='ISO-8859-1'?><TestRun><FailedTests><FailedTest id="2"><Name>F::a</Name><Location><File>f</File><Line>1</Line></Location>` +
		`<Message>m</Message></FailedTest></FailedTests><SuccessfulTests><Test id="1"><Name>F::b</Name></Test></SuccessfulTests></TestRun>`
	jsonSample = `{"content": {"suites": {"0": {"suite_name": "a.py", "tests": {"0": {"status": "PASS", "test_name": "t"}}}}}}`
)

var sampleMapping = settings.TestSuite{XMLPathDate: "TestRun.@_at", Cases: []settings.CaseMapping{
	{Type: "failing", XMLPathCase: "TestRun.FailedTests.FailedTest", XMLPathCaseLabel: "Name", XMLPathCaseSourceFile: "File", XMLPathCaseMessageContent: "Message"},
	{Type: "success", XMLPathCase: "TestRun.SuccessfulTests.Test", XMLPathCaseLabel: "Name", XMLPathCaseOrder: "@_id"},
}}

func readMapped(data []byte) (*result.Run, error) { return ReadMapped(data, sampleMapping) }

var samples = []struct {
	format, text string
	read         func([]byte) (*result.Run, error)
}{
	{"junit", junitSample, Read}, {"cppunit", cppunitSample, Read}, {"mapped", cppunitSample, readMapped}, {"pytest-html-reporter", jsonSample, Read},
}

func TestARunOutlivesItsBytes(t *testing.T) {
	for _, sample := range samples {
		data := []byte(sample.text)
		got, err := sample.read(data)
		clear(data)
		want, _ := sample.read([]byte(sample.text))
		if err != nil || got.Format != sample.format || !cmp.Equal(want, got) || Recognise([]byte(sample.text)) != nil {
			t.Errorf("%s: %+v, %v", sample.format, got, err)
		}
	}
}

func TestEveryTruncationIsADamagedReport(t *testing.T) {
	for _, sample := range samples[:3] {
		for size := range len(sample.text) {
			if _, err := sample.read([]byte(sample.text[:size])); err == nil || errors.Is(err, result.ErrNotReport) {
				t.Errorf("%q: got %v", sample.text[:size], err)
			}
		}
	}
}

func TestOtherKindsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"/>`: "TRX",
		`<test-run/>`: "NUnit", `<assemblies/>`: "xUnit.net", `<coverage>`: "coverage", `<project/>`: "<project>", `<svg/>`: "<svg>", `plain`: "not XML",
	} {
		_, readErr := Read([]byte(text))
		for _, err := range []error{readErr, Recognise([]byte(text))} {
			if !errors.Is(err, result.ErrNotReport) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", text, err, want)
			}
		}
	}
}

func TestAKnownRootWithUnknownContentIsNoEmptyRun(t *testing.T) {
	for _, text := range []string{`<TestRun><Results/></TestRun>`, `<testsuite><test result="fail"/></testsuite>`} {
		if _, err := Read([]byte(text)); !errors.Is(err, result.ErrNotReport) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestALongPrologDoesNotHideAReport(t *testing.T) {
	if err := Recognise([]byte("<!--" + strings.Repeat("licence ", HeadSize) + "--><testsuite/>")); err != nil {
		t.Error(err)
	}
}

func TestEntitiesAreNeverExpanded(t *testing.T) {
	const doctype = `<!DOCTYPE testsuite [<!ENTITY file SYSTEM "format_test.go"><!ENTITY a "aa"><!ENTITY b "&a;&a;">]>`
	run, err := Read([]byte(doctype + `<testsuite><testcase name="&b;"><failure>&file;</failure></testcase></testsuite>`))
	if err != nil || run.Cases[0].Name != "&b;" || run.Cases[0].Message != "&file;" {
		t.Errorf("got %+v, %v", run, err)
	}
	if _, err := Read([]byte(doctype + `<testsuite>&file;</testsuite>`)); err == nil {
		t.Error("an entity in place of the cases was read as an empty run")
	}
}

func TestTooManyCasesAreRefused(t *testing.T) {
	text := "<testsuite>" + strings.Repeat("<testcase/>", result.MaxCases+1) + "</testsuite>"
	if _, err := Read([]byte(text)); !errors.Is(err, xmldoc.ErrTooManyCases) {
		t.Error(err)
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	saved := xmlReaders
	t.Cleanup(func() { xmlReaders = saved })
	xmlReaders = []reader[*xmldoc.Reader]{{saved[0].files, saved[0].recognise, func(*xmldoc.Reader) (*result.Run, error) { panic("oops") }}}
	if _, err := Read([]byte(junitSample)); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Error(err)
	}
}

func fuzz(f *testing.F, seed string, read func([]byte) (*result.Run, error)) {
	f.Add([]byte(seed))
	f.Add([]byte("\uFEFF<!DOCTYPE a [<!ENTITY e 'x'>]>" + seed))
	f.Fuzz(func(t *testing.T, data []byte) {
		headErr := Recognise(data)
		run, err := read(data)
		if err != nil {
			if strings.HasPrefix(err.Error(), "internal error") || !utf8.ValidString(err.Error()) {
				t.Fatalf("%q", err)
			}
			return
		}
		if headErr != nil && run.Format != "mapped" {
			t.Fatalf("read, but not recognised: %v", headErr)
		}
		for _, c := range run.Cases {
			more := c.More()
			for _, text := range []string{c.Suite, c.Name, c.Message, more.Headline, more.File, more.FailureType} {
				if !utf8.ValidString(text) || c.Duration < 0 || more.Line < 0 {
					t.Fatalf("%+v", c)
				}
			}
		}
	})
}

func FuzzJUnit(f *testing.F)   { fuzz(f, junitSample, Read) }
func FuzzCppUnit(f *testing.F) { fuzz(f, cppunitSample, Read) }
func FuzzMapped(f *testing.F)  { fuzz(f, cppunitSample, readMapped) }
