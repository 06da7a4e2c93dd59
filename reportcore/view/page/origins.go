package page

import (
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// origins is the builder's part that knows where each case came from.
type origins struct {
	rootOf   map[string]*snapshot.Root // by the path of a report
	originAt map[string]int32          // by path
	spent    []time.Duration           // by origin
	spentAll time.Duration
	seriesAt map[seriesKey]int32
}

func newOrigins(v *view.View) origins {
	o := origins{rootOf: map[string]*snapshot.Root{}, originAt: map[string]int32{}, seriesAt: map[seriesKey]int32{}}
	for i := range v.Roots {
		root := &v.Roots[i]
		for _, f := range root.Files {
			o.rootOf[f.Path] = root
		}
	}
	return o
}

func (x *builder) addDuration(c *tree.Case, r *record) {
	if !c.InRun {
		return
	}
	x.spent[r[fieldOrigin]] += durationOf(c)
	if r.is(inAll) {
		x.spentAll += durationOf(c)
		if root := x.doc.Sources[r[fieldOrigin]].Root; root != nil {
			x.spent[*root] += durationOf(c)
		}
	}
}

func (x *builder) finishOrigins() {
	x.doc.Duration, x.doc.NoChanges = view.Duration(x.spentAll), strings.TrimSuffix(view.OneRun, ".")
	reports := 0
	for i := range x.doc.Sources {
		source := &x.doc.Sources[i]
		source.Duration = view.Duration(x.spent[i])
		if source.Root != nil {
			x.doc.NoChanges = "None is known"
		} else {
			reports++
		}
	}
	if reports > 1 {
		x.doc.Facts = view.Count(reports, "report")
	}
	x.doc.OnlyFailures = slices.ContainsFunc(x.view.Shown(), (*snapshot.Report).Fallback)
}

func (x *builder) originOf(c *tree.Case) int32 {
	if !c.Explored {
		return x.reportOrigin(c.Test.Report)
	}
	return x.origin(c.ReportPath, func() origin {
		root := x.rootOf[c.ReportPath]
		facts := "explored " + view.ZonedDate(root.ExploredAt)
		index := x.origin(root.Path, func() origin { return origin{Label: x.shortPath(root.Label), Facts: facts} })
		return origin{Label: x.shortPath(c.ReportPath), Facts: facts, Root: &index}
	})
}

func (x *builder) reportOrigin(report *snapshot.Report) int32 {
	return x.origin(report.Path, func() origin {
		x.doc.Interrupted = x.doc.Interrupted || report.Interrupted
		o := origin{Label: x.ownPath(report.Label), Facts: x.view.ReportFacts(report)}
		if len(report.Window) > 0 {
			o.Series = x.seriesOf(report, report.LastSeries())
		}
		if report.HTML != "" && x.links {
			o.HTML, o.Path = new(x.describe(report.HTML)), report.Path
		}
		return o
	})
}

func (x *builder) origin(path string, describe func() origin) int32 {
	index, known := x.originAt[path]
	if !known {
		o := describe()
		index = int32(len(x.doc.Sources))
		x.originAt[path] = index
		x.doc.Sources = append(x.doc.Sources, o)
		x.spent = append(x.spent, 0)
	}
	return index
}
