package view

import (
	"fmt"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
)

const (
	// maxDocument leaves room, under GitHub's limit on a comment, for the headings and counts that always follow.
	maxDocument = 58_000
	// Tracebacks stop at maxFolded, so that many failures are still named.
	maxFolded    = 40_000
	maxTraceback = 4000
	maxProblems  = 20
)

// boundedDocument drops what does not fit.
type boundedDocument struct {
	strings.Builder
	escape func(string) string
}

func (d *boundedDocument) add(text string, limit int) bool {
	text = d.escape(text)
	if d.Len()+len(text) > limit {
		return false
	}
	d.WriteString(text)
	return true
}

// list writes as many of n entries as fit, and counts the others.
func (d *boundedDocument) list(heading string, n int, entry func(int) string) {
	if n > 0 {
		d.WriteString("\n## " + heading + "\n\n")
	}
	for i := range n {
		if !d.add(entry(i), maxDocument) {
			fmt.Fprintf(d, "- and %d more, left out for length\n", n-i)
			return
		}
	}
}

// PullRequestMarkdown is the summary for a comment or a CI page: the verdict, then the failures, the new ones first.
// With all, it lists the other tests too. escape is applied to all report text, and counts towards the length.
func (v *View) PullRequestMarkdown(all bool, escape func(string) string) string {
	v.Exported = true
	defer func() { v.Exported = false }()
	out := &boundedDocument{escape: escape}
	fmt.Fprintf(out, "# %s\n\n%s\n", v.OutcomeLine(), v.Headline())
	for _, note := range v.RunNotes() {
		out.add("\n"+Code(note)+"\n", maxFolded)
	}
	for i, problem := range v.Problems {
		if i == maxProblems {
			fmt.Fprintf(out, "- and %s\n", Count(len(v.Problems)-i, "more problem"))
			break
		} else if i == 0 {
			out.WriteString("\n")
		}
		out.add("- Problem: "+Code(Cut(v.Shorten(problem), 300))+"\n", maxDocument)
	}
	unfolded := 0
	list := func(heading string, tests []*snapshot.Test, folded bool) {
		out.list(heading, len(tests), func(i int) string {
			entry := v.testEntry(&document{}, tests[i])
			if !folded {
				return entry
			}
			traceback := escape(foldedTraceback(tests[i]))
			if out.Len()+len(traceback) <= maxFolded {
				return entry + traceback
			}
			if traceback != "" && out.Len()+len(escape(entry)) <= maxDocument {
				unfolded++
			}
			return entry
		})
	}
	for _, group := range v.Failures().Groups() {
		list(group.Heading, group.Tests, group.Blocks)
	}
	sections := v.Sections()
	flaky := slices.DeleteFunc(sections.Flaky, func(t *snapshot.Test) bool { return t.Status.Failing() })
	list(Count(len(flaky), "flaky test"), flaky, false)
	list(Count(len(sections.Fixed), "fixed test"), sections.Fixed, false)
	counted := SeenSeries{}
	shown := v.Shown()
	out.list(Count(len(shown), "report"), len(shown), func(i int) string { return v.reportEntry(shown[i], counted) })
	if all {
		others := v.Others()
		list(Count(len(others), "other test"), others, false)
	}
	if unfolded > 0 {
		fmt.Fprintf(out, "\nOf the failures named, %d have their traceback left out for length.\n", unfolded)
	}
	return out.String()
}

// foldedTraceback continues a list's entry. A long one keeps its end, where the error is.
func foldedTraceback(test *snapshot.Test) string {
	text := []rune(PlainMessage(test.Message))
	if len(text) == 0 || !test.Report.ShowErrorSnippets {
		return ""
	}
	if len(text) > maxTraceback {
		gap := fmt.Sprintf("\n… %d characters left out …\n", len(text)-maxTraceback)
		text = slices.Concat(text[:maxTraceback/4], []rune(gap), text[len(text)-maxTraceback*3/4:])
	}
	block := "\n<details><summary>Traceback</summary>\n\n" + Fence(string(text)) + "\n</details>\n"
	var indented strings.Builder
	for line := range strings.Lines(block) {
		if line != "\n" {
			indented.WriteString("  ")
		}
		indented.WriteString(line)
	}
	return indented.String() + "\n"
}
