package page

import (
	"cmp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// ungrouped labels the cases with no type, where others have one.
const ungrouped = "Other"

func (x *builder) addGroups(entries []entry) {
	cases := x.doc.Cases
	typed := slices.ContainsFunc(entries, func(e entry) bool { return e.Type != "" })
	namesakes := make(map[[2]int]int, len(entries))
	for i, e := range entries {
		if typed {
			cases[i][fieldType] = x.groups.add(group{Kind: byType, Label: x.lines.add(cmp.Or(e.Type, ungrouped))})
		}
		cases[i][fieldSuite] = x.groups.add(x.fileGroup(e.Case, cases[i][fieldType]))
		key := [2]int{cases[i][fieldSuite], cases[i][fieldName]}
		cases[i][fieldNamesakes] = namesakes[key]
		namesakes[key]++
	}

	failureTypes, classified := make([]group, len(entries)), false
	for i, e := range entries {
		if cases[i].is(failing) {
			name := failureTypeOf(e.Case)
			classified = classified || name != ""
			failureTypes[i] = group{Kind: byFailureType, Label: x.lines.add(cmp.Or(name, ungrouped))}
		}
	}
	if classified {
		x.addBySize(failureTypes, fieldFailureType, 1)
	}
	x.addBySize(x.causes(entries), fieldCause, 2)
	for i := range cases {
		if cases[i][fieldCause] != 0 {
			cases[i][fieldFlags] |= 1 << shared
		}
	}
}

// fileGroup is a case's report when that is under a root, else its source file or suite.
func (x *builder) fileGroup(c *tree.Case, parent int) group {
	path := c.ReportPath
	if x.rootOf[path] == nil && c.Test.Target.Language != "" && c.Test.Target.File != "" {
		path = c.Test.Target.File
	}
	g := group{Kind: byFile, Label: x.lines.add(c.FileLabel), Parent: parent, File: x.link(path)}
	g.Source = x.lines.add(x.files[g.File].Label)
	return g
}

func failureTypeOf(c *tree.Case) string {
	return cmp.Or(c.FailureType, view.ExceptionName(c.Snippet))
}

// causes gives each failure the line that it shares with others or, failing that, its error.
func (x *builder) causes(entries []entry) []group {
	atLine := map[*snapshot.Test]group{}
	for _, cause := range x.view.Causes() {
		site, found := x.view.CauseSite(cause)
		if !found {
			continue
		}
		label := x.view.Snippet(cause.Tests[0])
		if slices.ContainsFunc(cause.Tests, func(test *snapshot.Test) bool { return x.view.Snippet(test) != label }) {
			label = "different errors at one line"
		}
		g := group{Kind: byCause, Label: x.lines.add(label), Source: x.lines.add(x.view.Location(site)), File: x.link(site.File.Path), Line: site.Line + 1}
		for _, test := range cause.Tests {
			for _, seen := range append([]*snapshot.Test{test}, test.Others...) {
				atLine[seen] = g
			}
		}
	}
	causes := make([]group, len(entries))
	for i, e := range entries {
		if !x.doc.Cases[i].is(failing) {
			continue
		}
		if g, shared := atLine[e.Test]; shared {
			causes[i] = g
		} else if e.Message != "" {
			causes[i] = group{Kind: byCause, Label: x.lines.add(e.Snippet), whole: wholeError(e.Case)}
		}
	}
	return causes
}

func wholeError(c *tree.Case) string {
	switch {
	case !strings.HasSuffix(c.Snippet, "…"):
		return ""
	case c.Test == nil:
		return c.Message
	}
	return view.Gist(c.Test.Case, c.Test.Target.Language)
}

// addBySize puts each case in its group, if that has at least so many. The largest group comes first.
func (x *builder) addBySize(of []group, field, least int) {
	sizes := map[group]int{}
	var order []group
	for i, g := range of {
		if g.Kind != "" && x.doc.Cases[i].is(inAll) {
			if sizes[g]++; sizes[g] == least {
				order = append(order, g)
			}
		}
	}
	slices.SortStableFunc(order, func(a, b group) int { return sizes[b] - sizes[a] })
	for _, g := range order {
		x.groups.add(g)
	}
	for i, g := range of {
		if sizes[g] >= least || least == 1 {
			x.doc.Cases[i][field] = x.groups.add(g)
		}
	}
}
