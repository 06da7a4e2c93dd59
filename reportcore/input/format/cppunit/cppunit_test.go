package cppunit

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
)

func TestCasesComeInRunOrderWithTheirPlace(t *testing.T) {
	doc, err := xmldoc.Open([]byte(`<TestRun><FailedTests>
		<FailedTest id="2"><Name>F::b</Name><FailureType>Assertion</FailureType>
			<Location><File>f.cpp</File><Line>12</Line></Location><Message>1 &lt; 0
		</Message></FailedTest>
		<FailedTest id="10"><Name>F::a</Name><FailureType>Error</FailureType><Message>thrown</Message></FailedTest>
		</FailedTests><SuccessfulTests><Test id="1"><Name>F::c</Name></Test></SuccessfulTests>
		<Statistics><Tests>99</Tests></Statistics></TestRun>`))
	if err != nil {
		t.Fatal(err)
	}
	got, err := Read(doc)
	want := &result.Run{Format: Name, Cases: []result.Case{
		{Name: "F::c", Status: result.Passed},
		{Name: "F::b", Status: result.Failed, Message: "1 < 0", Extra: &result.Extra{FailureType: "Assertion", File: "f.cpp", Line: 12}},
		{Name: "F::a", Status: result.Error, Message: "thrown", Extra: &result.Extra{FailureType: "Error"}},
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
