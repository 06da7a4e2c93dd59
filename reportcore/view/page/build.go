package page

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/judge"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// builder holds the state of one call of build.
type builder struct {
	view *view.View
	doc  *document
	*paths

	lines, pieces *table[string]
	groups        *table[group]
	messages      map[string]int // by raw text
	times         map[stamp]int
	origins       map[string]int // by path
	rootOf        map[string]*snapshot.Root
}

// entry is a case, and whether it shows among all reports, under its own, or both.
type entry struct {
	*tree.Case
	inAll, inReport bool
}

type stamp struct {
	unix   int64
	ofFile bool
}

func build(v *view.View, id string) (*document, error) {
	v.Exported = true
	defer func() { v.Exported = false }()
	t := tree.Build(v, tree.Options{})
	var node *tree.Node
	if id != "" {
		if node = t.Find(id); node == nil {
			return nil, errors.New("the tree has no node " + view.Name(id))
		}
	}
	x := builder{
		view: v, paths: newPaths(v), lines: newTable[string](), pieces: newTable[string](), groups: newTable[group](),
		messages: map[string]int{"": 0}, origins: map[string]int{}, rootOf: rootsByReport(v),
		doc: &document{Exported: "Exported " + view.ZonedDate(v.Now), Counters: wordings(), Messages: [][]int{nil}, Partial: node != nil},
	}
	x.name(node)
	entries := x.entries(t, node)
	x.addOrigins(entries, node)
	x.addTimes(entries)
	x.addCases(entries)
	x.addGroups(entries)
	x.addProblems(t, node)
	x.addNotice(entries, node)

	doc := x.doc
	doc.lines, doc.Lines = x.lines.values, strings.Join(x.lines.values, "\n")
	doc.Pieces, doc.Groups, doc.Files = x.pieces.values, x.groups.values, x.files
	doc.Outline = doc.outline()
	return doc, nil
}

func (x *builder) name(node *tree.Node) {
	var names, keys []string
	for _, folder := range x.view.Folders {
		names, keys = append(names, view.Name(filepath.Base(folder.Path))), append(keys, folder.Path)
	}
	x.doc.Title = cmp.Or(strings.Join(names, ", "), "Tests")
	if node != nil {
		x.doc.Title, keys = node.Label, append(keys, node.ID)
	}
	x.doc.ID = disk.FileName(strings.Join(keys, "\x00"))
}

func (x *builder) entries(t *tree.Tree, node *tree.Node) []entry {
	cases := t.Cases(node)
	entries, several := make([]entry, len(cases)), false
	for i := range cases {
		c := &cases[i]
		entries[i] = entry{c, true, true}
		several = several || c.Test != nil && len(c.Test.Others) > 0
	}
	if node != nil {
		return entries
	}
	// A subset run does not make the other tests any less flaky.
	for _, test := range x.view.Notable {
		if test.Presence == snapshot.Absent && test.Verdict == judge.Flaky {
			entries = append(entries, entry{x.absentCase(test), true, true})
		}
	}
	if several {
		return withOtherSeries(t, entries)
	}
	return entries
}

func (x *builder) absentCase(test *snapshot.Test) *tree.Case {
	c := &tree.Case{
		Row: x.view.Row(test), Test: test, ReportPath: test.Report.Path, FileLabel: x.view.SuiteLabel(test),
		Date: test.When(), DateOfFile: !test.Report.Dated,
	}
	c.Label = view.Name(view.Join("::", c.Class, c.Name))
	if sites := x.view.Place(test).Sites; len(sites) > 0 {
		c.Source = x.view.Location(sites[0])
	}
	return c
}

// withOtherSeries follows each test with its results in other series, for when the page is narrowed to one of those.
func withOtherSeries(t *tree.Tree, entries []entry) (all []entry) {
	own := map[*snapshot.Test]*tree.Case{}
	for _, top := range t.Nodes(nil, 1) {
		cases := t.Cases(top)
		for i := range cases {
			own[cases[i].Test] = &cases[i]
		}
	}
	for _, e := range entries {
		if all = append(all, e); e.Test == nil {
			continue
		}
		for _, other := range e.Test.Others {
			if c := own[other]; c != nil {
				all = append(all, entry{c, false, true})
			}
		}
	}
	return all
}

func stampOf(c *tree.Case) stamp { return stamp{c.Date.Unix(), c.DateOfFile} }

func (x *builder) addTimes(entries []entry) {
	x.times = map[stamp]int{}
	var stamps []stamp
	for _, e := range entries {
		if _, known := x.times[stampOf(e.Case)]; !known && !e.Date.IsZero() {
			x.times[stampOf(e.Case)], stamps = 0, append(stamps, stampOf(e.Case))
		}
	}
	slices.SortStableFunc(stamps, func(a, b stamp) int { return cmp.Compare(a.unix, b.unix) })
	x.doc.Times = []moment{{}}
	for _, s := range stamps {
		text := view.ZonedDate(time.Unix(s.unix, 0))
		m := moment{Text: text, Markdown: text, OfFile: s.ofFile}
		if s.ofFile {
			m.Markdown += " (file)"
		}
		x.times[s], x.doc.Times = len(x.doc.Times), append(x.doc.Times, m)
	}
}
