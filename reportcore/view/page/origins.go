package page

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// rootsByReport finds the root that holds each report file.
func rootsByReport(v *view.View) map[string]*snapshot.Root {
	rootOf := map[string]*snapshot.Root{}
	for i := range v.Roots {
		root := &v.Roots[i]
		for _, f := range root.Files {
			rootOf[f.Path] = root
		}
		if root.Exploration != nil {
			for _, report := range root.Exploration.Reports {
				rootOf[report.Path] = root
			}
		}
	}
	return rootOf
}

func (x *builder) addOrigins(entries []entry, node *tree.Node) {
	if node == nil {
		for _, report := range x.view.Shown() {
			x.reportOrigin(report)
		}
	}
	var all time.Duration
	each := map[int]time.Duration{}
	for _, e := range entries {
		index := x.originOf(e.Case)
		if e.InRun && e.inAll {
			all += durationOf(e.Case)
		}
		if e.InRun && e.inReport {
			each[index] += durationOf(e.Case)
		}
	}
	x.doc.Duration = view.Duration(all)
	for index, duration := range each {
		x.doc.Sources[index].Duration = view.Duration(duration)
	}
	if n := len(x.doc.Sources); n > 1 {
		x.doc.Facts = view.Count(n, "report")
	}
	x.doc.OnlyFailures = slices.ContainsFunc(x.view.Shown(), (*snapshot.Report).Fallback)
}

func (x *builder) originOf(c *tree.Case) int {
	if c.Test != nil {
		return x.reportOrigin(c.Test.Report)
	}
	root := x.rootOf[c.ReportPath]
	return x.origin(root.Path, func() origin {
		return origin{Label: view.Name(root.Label), Facts: "explored " + view.ZonedDate(root.Exploration.Date)}
	})
}

func (x *builder) reportOrigin(report *snapshot.Report) int {
	return x.origin(report.Path, func() origin {
		o := origin{Label: view.Name(report.Label), Facts: strings.Replace(x.view.ReportFacts(report), view.Date(report.Start)+" ("+x.view.Ago(report.Start)+")", view.ZonedDate(report.Start), 1)}
		if html := report.FindHTML(); html != "" {
			o.HTML, o.Path = new(x.describe(html)), report.Path
		}
		for _, index := range report.Window {
			run := report.Runs[index]
			date := view.ZonedDate(run.Start.Time())
			o.Builds = append(o.Builds, pastRun{date, run.Failing, fmt.Sprintf("%s: %d failing of %s", date, run.Failing, view.Count(run.Total, "test"))})
		}
		return o
	})
}

func (x *builder) origin(path string, describe func() origin) int {
	index, known := x.origins[path]
	if !known {
		index = len(x.doc.Sources)
		x.origins[path], x.doc.Sources = index, append(x.doc.Sources, describe())
	}
	return index
}
