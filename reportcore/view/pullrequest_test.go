package view_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/terminal"
)

func TestWhatCIIsGivenIsBoundedAndCounted(t *testing.T) {
	const failures = 2000
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	var report bytes.Buffer
	report.WriteString(`<testsuite name="s">`)
	for i := range failures {
		// Only the last has an error of its own.
		fmt.Fprintf(&report, `<testcase classname="s" name="t%d"><failure message="error %d">%s</failure></testcase>`, i, (i+1)/failures, strings.Repeat("a ##[frame]\n", 500))
	}
	report.WriteString(`</testsuite>`)
	loaded, err := reportcore.Open(reportcore.Config{Folders: []string{t.TempDir()}, Input: report.Bytes(), Unkept: true}).Load(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	printed := func(write func(*terminal.Printer)) string {
		var text strings.Builder
		printer := terminal.NewPrinter(&text)
		if write(printer); printer.Flush() != nil {
			t.Fatal("not written")
		}
		return text.String()
	}
	count := func(text, pattern string) int {
		n, _ := strconv.Atoi(append(regexp.MustCompile(pattern).FindStringSubmatch(text), "", "")[1])
		return n
	}

	markdown := printed(func(p *terminal.Printer) { p.Markdown(view.New(loaded), true) })
	named, folded := strings.Count(markdown, "` failed"), strings.Count(markdown, "</details>")
	if len(markdown) >= 60_000 || folded == 0 || named+count(markdown, `and (\d+) more, left out`) != failures || folded+count(markdown, `(\d+) have their traceback left out`) != named {
		t.Errorf("%d characters name %d failures, with %d tracebacks, and end:\n%s", len(markdown), named, folded, markdown[len(markdown)-400:])
	}
	github := printed(func(p *terminal.Printer) { p.GitHub(view.New(loaded)) })
	if strings.Count(github, "::error ") != 10 || count(github, `(\d+) more failures`) != failures-10 || !strings.Contains(strings.Split(github, "\n")[1], "t1999") {
		t.Errorf("the annotations are %.600s", github)
	}
}
