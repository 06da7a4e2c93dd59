package view

import (
	"fmt"

	"pytest-report-lsp/reportcore/snapshot"
)

// LinkedSummary is the summary as a file in a folder, with each path:line a link.
func (v *View) LinkedSummary(folder string) string {
	out := document{folder: folder}
	out.WriteString("# Test summary\n\n")
	if v.State() == NoReport {
		out.WriteString(v.howToReportMarkdown() + "\n")
		return out.String()
	}
	out.WriteString(v.Headline() + "\n\n")
	for _, note := range v.RunNotes() {
		fmt.Fprintf(&out, "- %s\n", Code(note))
	}
	counted := SeenSeries{}
	for _, report := range v.Shown() {
		out.WriteString(v.reportEntry(report, counted))
	}
	for _, problem := range v.Problems {
		fmt.Fprintf(&out, "- Problem: %s\n", Code(problem))
	}

	sections := v.Sections()
	if len(sections.Failing) > 0 {
		fmt.Fprintf(&out, "\n## %s\n", Count(v.Summary.Failing(), "failing test"))
	}
	for _, suite := range sections.Failing {
		v.writeTests(&out, "### "+Code(v.SuiteLabel(suite[0])), suite)
	}
	v.writeTests(&out, "## "+Count(len(sections.Carried), "carried failure"), sections.Carried)
	v.writeTests(&out, "## "+Count(len(sections.Flaky), "flaky test"), sections.Flaky)
	v.writeTests(&out, "## "+Count(len(sections.Fixed), "fixed test"), sections.Fixed)
	return out.withTargets()
}

func (v *View) reportEntry(report *snapshot.Report, counted SeenSeries) string {
	entry := fmt.Sprintf("- %s: %s\n", Code(report.Label), v.ReportFacts(report))
	if counts := FailuresPerBuild(report); counts != "" && counted.First(report) {
		entry += fmt.Sprintf("  - Failures per build, oldest first: %s\n", counts)
	}
	for _, archive := range report.Unreadable {
		entry += fmt.Sprintf("  - Unreadable: %s\n", Code(archive))
	}
	return entry
}

func (v *View) writeTests(out *document, heading string, tests []*snapshot.Test) {
	if len(tests) == 0 {
		return
	}
	out.WriteString("\n" + heading + "\n\n")
	for _, test := range tests {
		out.WriteString(v.testEntry(out, test))
	}
}

func (v *View) testEntry(links *document, test *snapshot.Test) string {
	const longestName = 500
	placement, location := v.Place(test), Code(Cut(test.Suite, longestName))
	if len(placement.Sites) > 0 {
		location = links.link(Code(v.Location(placement.Sites[0])), placement.Sites[0])
	}
	status := test.Status.String()
	if where := v.FailsIn(test); where != "" {
		status += " in " + Code(where)
	}
	entry := "- " + Join(Dot, Join(" ", location, Code(Cut(test.Name, longestName)), status), Badge(test),
		Ticks(Trend(test)))
	for _, note := range v.Notes(test, placement) {
		entry += Dot + noteMarkdown(note)
	}
	if test.Status.Failing() && test.Report.ShowErrorSnippets && !test.NameOnly() {
		entry += "\n  - " + Code(v.Snippet(test))
	}
	return entry + "\n"
}
