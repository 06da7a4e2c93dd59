package view

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/judge"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/snapshot"
)

// document keeps its links' targets for the end, out of the way of those who read it as text.
type document struct {
	strings.Builder
	folder  string // empty for no links
	targets []string
}

// link is relative, as VS Code's preview refuses file: links.
func (d *document) link(text string, site locate.Site) string {
	path, err := filepath.Rel(d.folder, site.File.Path)
	if d.folder == "" || err != nil {
		return text
	}
	target := url.URL{Path: filepath.ToSlash(path), Fragment: fmt.Sprint("L", site.Line+1)}
	d.targets = append(d.targets, strings.ReplaceAll(target.String(), "&", "%26"))
	return fmt.Sprintf("[%s][%d]", text, len(d.targets))
}

func (d *document) withTargets() string {
	for i, target := range d.targets {
		if i == 0 {
			d.WriteString("\n")
		}
		fmt.Fprintf(d, "[%d]: <%s>\n", i+1, target)
	}
	return d.String()
}

// LinkedSummary is the summary as a file in a folder, with each path:line a link.
func (v *View) LinkedSummary(folder string) string {
	out := document{folder: folder}
	out.WriteString("# Test summary\n\n")
	if v.State() == NoReport {
		out.WriteString(howToReportMarkdown + "\n")
		return out.String()
	}
	out.WriteString(v.Headline() + "\n\n")
	counted := Counted{}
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

func (v *View) reportEntry(report *snapshot.Report, counted Counted) string {
	entry := fmt.Sprintf("- %s: %s\n", Code(report.Label), v.ReportFacts(report))
	if counts := FailuresPerBuild(report); counts != "" && counted.First(report) {
		entry += fmt.Sprintf("  - Failures per build, oldest first: %s\n", counts)
	}
	for _, archive := range report.Unreadable {
		entry += fmt.Sprintf("  - Unreadable: %s\n", Code(archive))
	}
	return entry
}

// Others are the tests that no section lists.
func (v *View) Others() (others []*snapshot.Test) {
	for _, test := range v.Tests {
		if !test.Status.Failing() && test.Verdict != judge.Flaky && test.Verdict != judge.Fixed {
			others = append(others, test)
		}
	}
	return others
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
	entry := "- " + Join(Dot, Join(" ", location, Code(Cut(test.Name, longestName)), status), Badge(test), Ticks(Trend(test)))
	for _, note := range v.Notes(test, placement) {
		entry += Dot + noteMarkdown(note)
	}
	if test.Status.Failing() && test.Report.ShowErrorSnippets && !test.NameOnly() {
		entry += "\n  - " + Code(v.Snippet(test))
	}
	return entry + "\n"
}

// noteMarkdown quotes the few notes that hold a path or a flag.
func noteMarkdown(note string) string {
	if strings.ContainsAny(note, "./\\`<[*_&@#~$") {
		return Code(note)
	}
	return note
}
