package terminal

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
)

const maxReportsListed = 10

// Status writes the summary. Each failure is a quickfix entry, and no other line is.
func (p *Printer) Status(v *view.View, all bool) {
	sections := v.Sections()
	compared := v.HasBaseline || len(v.Allowed) > 0
	p.outcome(v, compared)
	if compared {
		for _, group := range v.Failures().Groups() {
			p.failures(v, group.Heading, group.Tests)
		}
	} else {
		p.failures(v, view.Count(v.Summary.Failing(), "failing test"), slices.Concat(sections.Failing...))
		p.failures(v, view.Count(len(sections.Carried), "carried failure"), sections.Carried)
	}
	p.changes(v)
	flaky := slices.DeleteFunc(sections.Flaky, func(test *snapshot.Test) bool {
		return test.Presence != snapshot.InRun || test.Status.Failing() // A failure has been listed, with its badge.
	})
	p.tests(v, view.Count(len(flaky), "flaky test"), flaky)
	p.tests(v, view.Count(len(sections.Fixed), "fixed test"), sections.Fixed)
	slower := slices.DeleteFunc(slices.Clone(v.Tests), func(test *snapshot.Test) bool {
		return all || test.Presence != snapshot.InRun || test.Slowed() == nil
	})
	p.tests(v, view.Count(len(slower), "slower test"), slower)
	if all {
		others := v.Others()
		p.tests(v, view.Count(len(others), "other test"), others)
	}
	p.gap()
	p.reports(v, all)
}

// outcome comes first, as it is what was asked.
func (p *Printer) outcome(v *view.View, compared bool) {
	tone := yellow
	switch v.Summary.Outcome {
	case snapshot.Failed:
		tone = red
	case snapshot.Passed:
		tone = green
	}
	p.line(span{bold + ";" + tone, v.Headline()})
	if compared {
		p.line(span{bold, v.OutcomeLine()})
	}
	for _, note := range v.RunNotes() {
		p.line(span{red, note})
	}
}

// Markdown writes the summary as a document.
func (p *Printer) Markdown(v *view.View, all bool) {
	_, _ = p.out.WriteString(v.PullRequestMarkdown(all, withoutCommandLines))
}

// reports says where the results are from: in one line, unless all is set.
func (p *Printer) reports(v *view.View, all bool) {
	var rows [][]span
	shown := v.Shown()
	if !all && len(shown) > 0 {
		newest := slices.MaxFunc(shown, func(a, b *snapshot.Report) int { return a.Start.Compare(b.Start) })
		from := p.path(newest.Path)
		if filepath.Ext(from) == ".jsonl" { // A log's path is long, and new with each run.
			from = newest.Label
		}
		from += ", " + v.ReportFacts(newest)
		if len(shown) > 1 {
			from = view.Count(len(shown), "report") + ", the newest " + v.Ago(newest.Start)
		}
		p.line(span{dim, "From " + from})
		return
	}
	counted := view.SeenSeries{}
	for _, report := range shown[:min(len(shown), maxReportsListed)] {
		rows = append(rows, []span{{normal, p.path(report.Path)}, {dim, v.ReportFacts(report)}})
		if counts := view.FailuresPerBuild(report); counts != "" && counted.First(report) {
			rows = append(rows, []span{{}, {dim, "failures per build: " + counts}})
		}
	}
	if len(shown) > maxReportsListed {
		rows = append(rows, []span{{dim, "and " + view.Count(len(shown)-maxReportsListed, "more report")}})
	}
	p.table("", rows)
}

func (p *Printer) failures(v *view.View, heading string, tests []*snapshot.Test) {
	if len(tests) > 0 {
		p.heading(heading)
	}
	for _, test := range tests {
		f := failureOf(v, test)
		path := view.Name(p.path(f.path))
		if strings.HasPrefix(path, ":") || strings.TrimSpace(path) != path {
			path = "./" + path
		}
		message := withoutCommands(f.message)
		if quote := strings.IndexByte(message, '"'); quote >= 0 {
			message = message[:quote] + withoutQuotedEntries(message[quote:])
		}
		p.write(span{toneOf(test), fmt.Sprintf("%s:%d:%d:", withoutCommands(path), f.line, f.column)},
			span{normal, " " + message})
	}
}

// failure is a test's message and where it goes: its def, or else its report.
type failure struct {
	path         string
	line, column int
	message      string
}

func failureOf(v *view.View, test *snapshot.Test) failure {
	placement := v.Place(test)
	f := failure{path: test.Report.Path, line: 1, column: 1, message: v.Message(test, placement)}
	if len(placement.Sites) > 0 {
		site := placement.Sites[0]
		f.path, f.line, f.column = site.File.Path, site.Line+1, site.Start+1
	} else {
		f.message = view.Join(": ", view.Name(test.Suite), f.message)
	}
	return f
}

func toneOf(test *snapshot.Test) style {
	switch {
	case view.SeverityOf(test) == view.Error:
		return red
	case test.Status.Failing():
		return yellow
	case test.Status.Passing():
		return green
	}
	return dim
}

func (p *Printer) tests(v *view.View, heading string, tests []*snapshot.Test) {
	if len(tests) == 0 {
		return
	}
	p.heading(heading)
	rows := make([][]span, len(tests))
	for i, test := range tests {
		rows[i] = p.testCells(v, test)
	}
	p.table("  ", rows)
}

func (p *Printer) testCells(v *view.View, test *snapshot.Test) []span {
	placement, place := v.Place(test), test.Suite
	if len(placement.Sites) > 0 {
		place = fmt.Sprintf("%s:%d", p.path(placement.Sites[0].File.Path), placement.Sites[0].Line+1)
	}
	return []span{
		{toneOf(test), test.Status.String()}, {normal, view.Join("::", placement.Class, test.Name)}, {dim, place},
		{yellow, view.Badge(test)}, {normal, view.Ticks(view.Trend(test))},
		{dim, strings.Join(v.Notes(test, placement), "; ")},
	}
}
