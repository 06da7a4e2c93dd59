package terminal

import (
	"fmt"
	"io"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/verdict/judge"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// statusDocument is a public interface.
type statusDocument struct {
	Summary snapshot.Summary `json:"summary"`
	Reports []reportDocument `json:"reports"`
	Tests   []view.Row       `json:"tests"`
	// FailedRuns says why each run failed whose tests did not.
	FailedRuns []string `json:"failedRuns"`
	Problems   []string `json:"problems"`
}

type reportDocument struct {
	Path       string    `json:"path"`
	Format     string    `json:"format"`
	Build      string    `json:"build"`
	Builds     int       `json:"builds"`
	Omitted    int       `json:"omitted"`
	Unreadable int       `json:"unreadable"`
	Coverage   *float64  `json:"coverage"`
	Date       time.Time `json:"date"`
	DateOfFile bool      `json:"dateOfFile"`
}

// StatusJSON lists the failing, carried and flaky tests or, with all, the whole run too.
func (p *Printer) StatusJSON(v *view.View, all bool) error {
	var tests []*snapshot.Test
	for _, test := range v.Tests {
		if test.Status.Failing() || test.Verdict == judge.Flaky || v.Differences[test] != "" || all {
			tests = append(tests, test)
		}
	}
	return p.statusDocument(v, tests)
}

// FlakyJSON is like StatusJSON, with the tests that Flaky lists.
func (p *Printer) FlakyJSON(v *view.View) error { return p.statusDocument(v, unreliable(v)) }

func (p *Printer) statusDocument(v *view.View, tests []*snapshot.Test) error {
	document := statusDocument{Summary: v.Summary, Tests: v.Rows(tests), Problems: problems(v, false)}
	for _, run := range v.FailedRuns {
		document.FailedRuns = append(document.FailedRuns, result.Plain(run.Reason))
	}
	for _, report := range v.Shown() {
		document.Reports = append(document.Reports, reportDocument{
			Path: v.Relative(report.Path), Format: report.Format, Build: report.Build, Builds: len(report.Window),
			Omitted:    report.Omitted,
			Unreadable: len(report.Unreadable), Coverage: report.Coverage, Date: report.Start.Local(), DateOfFile: !report.Dated,
		})
	}
	return p.json(document)
}

// TreeJSON writes what the pytestReport/tree request answers.
func (p *Printer) TreeJSON(nodes []*tree.Node) error {
	return p.json(map[string]any{"nodes": nodes})
}

func (p *Printer) json(document any) error {
	if err := json.MarshalWrite(inertJSON{p.out}, document, jsontext.WithIndent("  "),
		jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	return p.out.WriteByte('\n')
}

// inertJSON takes whole tokens, and escapes what JSON allows in a string but a terminal or a CI runner would obey.
// No text is lost.
type inertJSON struct{ out io.Writer }

func (p inertJSON) Write(data []byte) (int, error) {
	written := 0
	for i := 0; i < len(data); i++ {
		if b := data[i]; b < 0x7f && (b != '#' || data[i-1] != '#') {
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if r == '#' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			_, _ = p.out.Write(data[written:i])
			_, _ = fmt.Fprintf(p.out, `\u%04x`, r)
			written = i + size
		}
		i += size - 1
	}
	_, _ = p.out.Write(data[written:]) // The printer's Flush tells of a failure.
	return len(data), nil
}
