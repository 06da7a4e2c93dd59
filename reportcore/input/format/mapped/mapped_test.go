package mapped

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
)

func suite(order string) settings.TestSuite {
	s := settings.TestSuite{XMLPathDate: "run.@_at"}
	for kind, path := range map[string]string{"failing": "run.group.bad", "success": "run.group.good", "skipped": "run.group.not.run"} {
		s.Cases = append(s.Cases, settings.CaseMapping{
			Type: kind, XMLPathCase: path, XMLPathCaseLabel: "@_name", XMLPathCaseOrder: order, XMLPathCaseDate: "when",
			XMLPathCaseSourceFile: "File", XMLPathCaseSourceLine: "Line",
			XMLPathCaseMessageType: "why.@_kind", XMLPathCaseMessageContent: "why.#text",
		})
	}
	return s
}

func summary(t *testing.T, text string, s settings.TestSuite) string {
	t.Helper()
	run, err := Read([]byte(text), s)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, c := range run.Cases {
		words = append(words, c.Name+":"+c.Status.String())
	}
	return strings.Join(words, " ")
}

func TestFields(t *testing.T) {
	got, err := Read([]byte(`<x:run at="1774328767"><group><bad name="t"><when>1774328768000</when>
		<Location><File>f.lua</File><Line>4</Line></Location><why kind="Check">one</why><why>two</why></bad></group></x:run>`), suite(""))
	want := &result.Run{Format: Name, Start: time.Unix(1774328767, 0), Cases: []result.Case{{
		Name: "t", Status: result.Failed, Message: "one\n\ntwo",
		Extra: &result.Extra{FailureType: "Check", File: "f.lua", Line: 4, Time: time.Unix(1774328768, 0)},
	}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestOrder(t *testing.T) {
	const text = `<run><group><bad name="case10" id="2"/><not.run name="Case3"/></group><group><good name="case2" id="10"/></group></run>`
	for order, want := range map[string]string{
		"@_id": "case10:failed case2:passed Case3:skipped",
		"":     "case2:passed Case3:skipped case10:failed",
	} {
		if got := summary(t, text, suite(order)); got != want {
			t.Errorf("by %q: got %s", order, got)
		}
	}
}

func TestAMessageSetsFailuresApartOnASharedPath(t *testing.T) {
	s := settings.TestSuite{Cases: []settings.CaseMapping{
		{Type: "success", XMLPathCase: "run.case", XMLPathCaseLabel: "@_name"},
		{Type: "failing", XMLPathCase: "run.case", XMLPathCaseLabel: "@_name", XMLPathCaseMessageContent: "failure.@_text"},
	}}
	if got := summary(t, `<run><case name="a"/><case name="b"><failure/></case></run>`, s); got != "a:passed b:failed" {
		t.Error(got)
	}
}

func TestAFileThatTheMappingDoesNotFitIsRefused(t *testing.T) {
	for _, text := range []string{`<other><group/></other>`, `<run><tests><bad/></tests></run>`} {
		if _, err := Read([]byte(text), suite("")); !errors.Is(err, result.ErrNotReport) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if got := summary(t, `<run><group/></run>`, suite("")); got != "" {
		t.Errorf("an empty run has %s", got)
	}
}
